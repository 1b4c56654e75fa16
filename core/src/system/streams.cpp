#include "pycore/streams.h"

#include "pycore/call.h"
#include "pycore/module.h"

namespace pycore {

StreamHooks& stream_hooks(Thread& thread) { return thread.state<StreamHooks>(); }

Result<Owned> open_standard_stream(Thread& thread, const StandardStream& stream) {
    const StreamHooks& hooks = stream_hooks(thread);
    if (!hooks.open_standard)
        TRY(import_module(thread, "_io"));
    if (!hooks.open_standard)
        return thread.raise(Exc::ImportError, "the _io module does not provide standard streams");
    return hooks.open_standard(thread, stream);
}

Result<void> write_text(Thread& thread, Value file, const Str& text) {
    auto write_directly = stream_hooks(thread).write;
    if (!write_directly || !TRY(write_directly(thread, file, text)))
        TRY(call_method(thread, file, thread.name<"write">(), text));
    return {};
}

}  // namespace pycore
