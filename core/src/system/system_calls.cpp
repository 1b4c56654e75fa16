#include "pycore/system_calls.h"

#include <fcntl.h>
#include <langinfo.h>
#include <unistd.h>

#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/sequence.h"

namespace pycore {

Result<void> warn_if_bool_descriptor(Thread& thread, Value descriptor) {
    return descriptor.is_bool() ? warn(thread, Exc::RuntimeWarning, "bool is used as a file descriptor")
                                : Result<void>{};
}

Result<Descriptor> Descriptor::of(Thread& thread, Value file) {
    TRY(warn_if_bool_descriptor(thread, file));
    Owned given = file;
    if (!is_int(file)) {
        Owned method = TRY(find_attr(thread, file, thread.name<"fileno">()));
        if (!method)
            return thread.raise(Exc::TypeError, "argument must be an int, or have a fileno() method.");
        given = TRY(call(thread, method));
        if (!is_int(given))
            return thread.raise(Exc::TypeError, "fileno() returned a non-integer");
    }
    int number = TRY(convert<int>(thread, given, {}));
    if (number < 0)
        return thread.raise(Exc::ValueError, "file descriptor cannot be a negative integer ({})", number);
    return Descriptor{number};
}

Result<void> set_inheritable(Thread& thread, int descriptor, bool inheritable) {
    return check_status(thread, fcntl(descriptor, F_SETFD, inheritable ? 0 : FD_CLOEXEC));
}

Result<WritableBytes> WritableBytes::from_argument(Thread& thread, Value exporter, Parameter parameter) {
    Result<Buffer> view = Buffer::of(thread, exporter, WritableBuffer);
    if (view.ok())
        return WritableBytes{std::move(view).take()};
    thread.take_exception();
    return parameter.reject(thread, "read-write bytes-like object", exporter);
}

Result<void> set_blocking(Thread& thread, int descriptor, bool blocking) {
    int flags = TRY(check_errno(thread, fcntl(descriptor, F_GETFL)));
    return check_status(thread, fcntl(descriptor, F_SETFL, blocking ? flags & ~O_NONBLOCK : flags | O_NONBLOCK));
}

void close_descriptors(int first, int stop) {
    first = std::max(first, 0);
    if (first >= stop || close_range(first, stop - 1, 0) == 0)
        return;
    for (long descriptor = std::min<long>(stop, sysconf(_SC_OPEN_MAX)); descriptor-- > first;)
        close(static_cast<int>(descriptor));
}

Raised raise_numbered(Thread& thread, Type& type, int number, std::string_view message) {
    Owned error = TRY(call(thread, type, Value::small_int(number), Str::from(thread, message)));
    return thread.raise_exception(TRY(to_exception(thread, error)));
}

Result<void> BufferList::add_all(Thread& thread, Value iterable, int flags) {
    Ref<Tuple> exporters = TRY(Tuple::from_iterable(thread, iterable));
    for (Value exporter : *exporters) {
        const Buffer& view = views.emplace_back(TRY(Buffer::of(thread, exporter, flags)));
        parts.push_back({view.data, static_cast<size_t>(view.size)});
    }
    return {};
}

std::string_view locale_encoding() {
    std::string_view name = nl_langinfo(CODESET);
    return name.empty() || name == "ANSI_X3.4-1968" ? "UTF-8" : name;
}

}  // namespace pycore
