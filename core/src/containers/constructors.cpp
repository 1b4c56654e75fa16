#include "pycore/constructors.h"

#include "pycore/str.h"

namespace pycore {

Result<void> expect_positional(Thread& thread, std::string_view name, Args args, size_t least, size_t most) {
    if (args.count >= least && args.count <= most)
        return {};
    size_t limit = args.count < least ? least : most;
    const char* bound = least == most ? "" : args.count < least ? "at least " : "at most ";
    return thread.raise(Exc::TypeError, "{} expected {}{} argument{}, got {}", name, bound, limit,
                        limit == 1 ? "" : "s", args.count);
}

Result<void> refuse_keywords(Thread& thread, std::string_view name, Args args) {
    if (args.names)
        return thread.raise(Exc::TypeError, "{}() takes no keyword arguments", name);
    return {};
}

Result<void> check_new_arguments(Thread& thread, const Type& base, const Type& cls, Args args, size_t least,
                                 size_t most) {
    if (args.names && !overrides(thread, cls, base, thread.name<"__init__">()))
        return refuse_keywords(thread, base.name->bytes(), args);
    return expect_positional(thread, base.name->bytes(), args, least, most);
}

}  // namespace pycore
