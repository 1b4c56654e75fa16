// The _pickle module, and PickleBuffer.
#include "pickle.h"

namespace pycore::pickle {
namespace {

Result<Owned> buffer_new(Thread& thread, Type& cls, Value exporter) {
    Buffer view = TRY(Buffer::of(thread, exporter, FullBuffer));
    Ref<PickleBuffer> buffer = make_as<PickleBuffer>(thread, cls);
    buffer->view = std::move(view);
    return buffer;
}

Result<void> buffer_export(Thread& thread, Value self, Buffer& view, int flags) {
    Owned exporter = self.as<PickleBuffer>().view.owner;
    if (!exporter)
        return thread.raise(Exc::ValueError, "operation forbidden on released PickleBuffer object");
    view = TRY(Buffer::of(thread, exporter, flags));
    return {};
}

Result<Owned> buffer_raw(Thread& thread, Value self) {
    Owned view = TRY(make_memoryview(thread, self));
    if (TRY(get_attr(thread, view, "c_contiguous")) != True)
        return thread.raise(Exc::BufferError, "cannot extract raw buffer from non-contiguous buffer");
    return call_method(thread, view, "cast", Str::from(thread, "B"));
}

void buffer_release(Thread&, PickleBuffer& self) { self.view.release(); }

constexpr MethodDef buffer_methods[] = {
    method<"__new__(cls, buffer, /)", buffer_new>("Wraps a buffer."),
    method<"raw(self, /)", buffer_raw>("Gives a memoryview of the plain bytes."),
    method<"release(self, /)", buffer_release>("Lets go of the buffer."),
};

Result<void> initialize(Thread& thread, Module& module) {
    PickleState& state = thread.state<PickleState>();
    if (!state.unpickling_error) {
        state.pickle_error = TRY(make_class(thread, "_pickle.PickleError", thread.type(Exc::Exception)));
        state.pickling_error = TRY(make_class(thread, "_pickle.PicklingError", state.pickle_error));
        state.unpickling_error = TRY(make_class(thread, "_pickle.UnpicklingError", state.pickle_error));
    }
    state.dispatch_table = TRY(import_attr(thread, "copyreg", "dispatch_table"));
    state.extension_codes = TRY(import_attr(thread, "copyreg", "_extension_registry"));
    state.extension_names = TRY(import_attr(thread, "copyreg", "_inverted_registry"));
    state.extension_cache = TRY(import_attr(thread, "copyreg", "_extension_cache"));
    for (Type* type : {state.pickle_error.get(), state.pickling_error.get(), state.unpickling_error.get(),
                       &thread.type<PickleBuffer>()})
        TRY(module.add_type(thread, *type));
    TRY(add_pickler(thread, module));
    return add_unpickler(thread, module);
}

constexpr ModuleSpec pickle_module{.name = "_pickle", .doc = "The native parts of pickle.", .initialize = initialize};

}  // namespace

void PickleBuffer::trace(Tracer& tracer) {
    if (!tracer.clearing)
        return tracer(view.owner);
    Owned exporter = view.owner;
    view.release();
    tracer(exporter);
}

constinit const TypeSpec PickleBuffer::spec{
    .name = "pickle.PickleBuffer",
    .doc = "Marks a buffer as one that may travel apart from the pickle.",
    .layout = &layout_of<PickleBuffer>,
    .flags = WeaklyReferenceable,
    .methods = buffer_methods,
    .slots = [](Slots& slots) { slots.get_buffer = buffer_export; },
};

Result<Owned> make_memoryview(Thread& thread, Value exporter) {
    return call(thread, TRY(import_attr(thread, "builtins", "memoryview")), exporter);
}

PYCORE_MODULE(pickle_module)

}  // namespace pycore::pickle
