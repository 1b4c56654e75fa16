#include "objects/class_buffers.h"

#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/classes.h"
#include "pycore/dict.h"
#include "pycore/exception.h"
#include "pycore/module.h"

namespace pycore {
namespace {

Result<Owned> memoryview_type(Thread& thread) { return import_attr(thread, "builtins", "memoryview"); }

Result<bool> is_memoryview(Thread& thread, Value value) {
    return Value{type_of(thread, value)} == TRY(memoryview_type(thread));
}

// Lets memoryview() reach one particular slot, where the object's type may have overridden it.
struct SlotExporter : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(exporter); }

    Owned exporter;
    decltype(Slots::get_buffer) slot = nullptr;
    int requested_flags = 0;
};

constinit const TypeSpec SlotExporter::spec{
    .name = "_buffer_exporter", .layout = &layout_of<SlotExporter>, .slots = [](Slots& slots) {
        slots.get_buffer = [](Thread& thread, Value self, Buffer& view, int) {
            auto& stand_in = self.as<SlotExporter>();
            return stand_in.slot(thread, stand_in.exporter, view, stand_in.requested_flags);
        };
    }};

// Owns the Buffer that a class exported, and tells the class when that is released.
struct ExportedView : Object {
    static const TypeSpec spec;
    // `inner` is left out: clearing it would lose its release.
    void trace(Tracer& tracer) { tracer(exporter, memoryview); }

    Owned exporter;
    Owned memoryview;
    Buffer inner;
};

void release_exported_view(Value self, Buffer&) {
    auto& exported = self.as<ExportedView>();
    exported.inner.release();
    Owned exporter = std::move(exported.exporter);
    Owned memoryview = std::move(exported.memoryview);
    if (!exporter || !memoryview)
        return;
    Thread& thread = Thread::current();
    Owned method = type_of(thread, exporter).lookup(thread, thread.name<"__release_buffer__">());
    if (!method || method.is<SlotWrapper>())
        return;
    Ref<Exception> pending = std::move(thread.exception);
    if (call_unbound(thread, method, exporter, Args{&memoryview, 1}).failed())
        report_unraisable(thread, {},
                          "Exception ignored in __release_buffer__ of " + type_of(thread, exporter).display_name);
    thread.exception = std::move(pending);
}

constinit const TypeSpec ExportedView::spec{
    .name = "_buffer_wrapper", .layout = &layout_of<ExportedView>, .slots = [](Slots& slots) {
        slots.release_buffer = release_exported_view;
    }};

}  // namespace

Result<void> get_buffer_of_class(Thread& thread, Value self, Buffer& view, int flags) {
    Owned method = TRY(find_special(thread, self, thread.name<"__buffer__">()));
    Owned memoryview = TRY(call(thread, method.or_none(), Value::small_int(flags)));
    if (!TRY(is_memoryview(thread, memoryview)))
        return thread.raise(Exc::TypeError, "__buffer__ returned non-memoryview object");
    Ref<ExportedView> exported = make<ExportedView>(thread);
    exported->inner = TRY(Buffer::of(thread, memoryview, flags));
    exported->exporter = self;
    exported->memoryview = std::move(memoryview);
    const Buffer& inner = exported->inner;
    view.data = inner.data;
    view.size = inner.size;
    view.read_only = inner.read_only;
    view.item_size = inner.item_size;
    view.format = inner.format;
    view.dimensions = inner.dimensions;
    view.shape = inner.shape;
    view.strides = inner.strides;
    view.owner = std::move(exported);
    return {};
}

Result<Owned> view_through_slot(Thread& thread, Value self, decltype(Slots::get_buffer) slot, int flags) {
    Ref<SlotExporter> stand_in = make<SlotExporter>(thread);
    stand_in->exporter = self;
    stand_in->slot = slot;
    stand_in->requested_flags = flags;
    return call(thread, TRY(memoryview_type(thread)), stand_in);
}

Result<void> release_view(Thread& thread, Value self, Value view) {
    if (!TRY(is_memoryview(thread, view)))
        return thread.raise(Exc::TypeError, "expected a memoryview object");
    if (TRY(get_attr(thread, view, "obj")) != self)
        return thread.raise(Exc::ValueError, "memoryview's buffer is not this object");
    TRY(call_method(thread, view, "release"));
    return {};
}

}  // namespace pycore
