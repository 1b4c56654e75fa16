// The sys module. The core has already given it `modules` and `path`.
#include "parts.h"
#include "pycore/collector.h"
#include "pycore/interpreter.h"

namespace pycore::sys {
namespace {

Result<Ref<Str>> intern_text(Thread& thread, const Str& text) {
    if (!Value{text}.is_exact<Str>())
        return thread.raise(Exc::TypeError, "can't intern {}", TypeName{text});
    return intern(thread, text);
}

// Unboxed values have no count, and answer as CPython's immortal objects do.
uint32_t reference_count(Thread&, Value value) { return value.is_object() ? value.object().refcount : UINT32_MAX; }

Result<Index> ask_size(Thread& thread, Value value) {
    Owned method = TRY(find_special(thread, value, thread.name<"__sizeof__">()));
    if (!method)
        return thread.raise(Exc::TypeError, "Type {} doesn't define __sizeof__", TypeName{value});
    Owned answer = TRY(call(thread, method));
    if (!is_int(answer))
        return thread.raise(Exc::TypeError, "an integer is required");
    Index size = TRY(convert<Index>(thread, answer, {}));
    if (size < 0)
        return thread.raise(Exc::ValueError, "__sizeof__() should return >= 0");
    return size;
}

Result<Owned> size_of(Thread& thread, Value value, Value fallback) {
    Result<Index> size = ask_size(thread, value);
    if (size.failed() && fallback && thread.catch_exception(Exc::TypeError))
        return fallback;
    return make_int(thread, TRY(size));
}

Result<void> set_digit_limit(Thread& thread, int limit) {
    if (limit != 0 && limit < 640)
        return thread.raise(Exc::ValueError, "maxdigits must be 0 or larger than 640");
    int_max_str_digits(thread) = limit;
    return {};
}

int cpu_count_override(Thread& thread) {
    const Options& options = thread.interpreter.options();
    const char* variable = options.ignore_environment ? nullptr : std::getenv("PYTHON_CPU_COUNT");
    int count = std::atoi(std::string{options.extra("cpu_count").value_or(variable ? variable : "")}.c_str());
    return count > 0 ? count : -1;
}

int digit_limit(Thread& thread) { return int_max_str_digits(thread); }
bool is_interned(Thread&, const Str& text) { return text.is_interned(); }
const char* path_errors(Thread&) { return "surrogateescape"; }
const char* utf8_name(Thread&) { return "utf-8"; }

constexpr MethodDef functions[] = {
    method<"intern(string, /)", intern_text>("Gives the one shared string with this text."),
    method<"_is_interned(string, /)", is_interned>("Whether this is the shared string with its text."),
    method<"getrefcount(object, /)", reference_count>("Gives the number of references to an object."),
    method<"getsizeof(object, default=<unset>)", size_of>("Gives the size of an object in bytes."),
    method<"getallocatedblocks()", allocated_block_count>("Gives the number of memory blocks in use."),
    method<"_get_cpu_count_config()", cpu_count_override>("Gives the number that -X cpu_count sets, or -1."),
    method<"getdefaultencoding()", utf8_name>("Gives the encoding that str.encode() uses by default."),
    method<"getfilesystemencoding()", utf8_name>("Gives the encoding of file names."),
    method<"getfilesystemencodeerrors()", path_errors>("Gives the error handler for file names."),
    method<"get_int_max_str_digits()", digit_limit>("Gives the most digits that int and str convert between."),
    method<"set_int_max_str_digits(maxdigits)", set_digit_limit>(
        "Sets the most digits that int and str convert between."),
};

Result<void> initialize(Thread& thread, Module& module) {
    for (auto add :
         {add_build_facts, add_options, add_hooks, add_execution_functions, add_monitoring, add_standard_streams})
        TRY(add(thread, module));
    return {};
}

constexpr ModuleSpec sys_module{.name = "sys",
                                .doc = "The interpreter's own state, options and streams.",
                                .functions = functions,
                                .initialize = initialize};

}  // namespace

PYCORE_MODULE(sys_module)

}  // namespace pycore::sys
