#include "objects/class_buffers.h"

#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/classes.h"
#include "pycore/collector.h"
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

void describe_like(Buffer& view, const Buffer& original) {
    view.data = original.data;
    view.size = original.size;
    view.read_only = original.read_only;
    view.item_size = original.item_size;
    view.format = original.format;
    view.dimensions = original.dimensions;
    view.shape = original.shape;
    view.strides = original.strides;
}

// Calls the class's own __release_buffer__, if it has one.
void announce_release(Thread& thread, Value exporter, Value memoryview) {
    Owned method = type_of(thread, exporter).lookup(thread, thread.name<"__release_buffer__">());
    if (!method || method.is<SlotWrapper>())
        return;
    Ref<Exception> pending = std::move(thread.exception);
    if (call_unbound(thread, method, exporter, Args{&memoryview, 1}).failed())
        report_unraisable(thread, {},
                          "Exception ignored in __release_buffer__ of " + type_of(thread, exporter).display_name);
    thread.exception = std::move(pending);
}

// Owns the Buffer that a class exported, and tells the class when that is released.
struct ExportedView : Object {
    static const TypeSpec spec;
    // `inner` is left out: clearing it would lose its release.
    void trace(Tracer& tracer) { tracer(exporter, memoryview); }

    Owned exporter;  // Empty if the memory is its own, since it then hears of the release as a native export.
    Owned memoryview;
    Buffer inner;
};

Result<void> end_exported_view(Thread& thread, Value self) {
    auto& exported = self.as<ExportedView>();
    exported.inner.release();
    Owned exporter = std::move(exported.exporter);
    Owned memoryview = std::move(exported.memoryview);
    if (exporter && memoryview)
        announce_release(thread, exporter, memoryview);
    return {};
}

constinit const TypeSpec ExportedView::spec{
    .name = "_buffer_wrapper", .layout = &layout_of<ExportedView>, .slots = [](Slots& slots) {
        slots.finalize = end_exported_view;
        slots.release_buffer = [](Value self, Buffer&) {
            if (Thread& thread = Thread::current(); !thread.postpones_finalizers)
                finalize_once(thread, self.object());
        };
    }};

// Keeps a native base's export open while __release_buffer__, or any view that it made, can reach the memory.
struct EndingExport : Object {
    static const TypeSpec spec;
    ~EndingExport() {
        if (native_release)
            native_release(exporter, buffer);
    }

    Owned exporter;
    Buffer buffer;  // Has no owner.
    decltype(Slots::release_buffer) native_release = nullptr;
};

Result<void> end_export(Thread& thread, Value self);

constinit const TypeSpec EndingExport::spec{
    .name = "_ending_export", .layout = &layout_of<EndingExport>, .slots = [](Slots& slots) {
        slots.finalize = end_export;
        slots.get_buffer = [](Thread&, Value self, Buffer& view, int) -> Result<void> {
            describe_like(view, self.as<EndingExport>().buffer);
            view.owner = self;
            return {};
        };
    }};

Result<void> announce_ending(Thread& thread, EndingExport& ending) {
    Owned memoryview = TRY(call(thread, TRY(memoryview_type(thread)), ending));
    announce_release(thread, ending.exporter, memoryview);
    TRY(call_method(thread, memoryview, "release"));
    return {};
}

Result<void> end_export(Thread& thread, Value self) {
    auto& ending = self.as<EndingExport>();
    if (announce_ending(thread, ending).failed())
        report_unraisable(thread, {},
                          "Exception ignored in bf_releasebuffer of " + type_of(thread, ending.exporter).display_name);
    return {};
}

}  // namespace

void release_buffer_of_class(Value self, Buffer& view) {
    Thread& thread = Thread::current();
    Ref<EndingExport> ending = make<EndingExport>(thread);
    ending->exporter = self;
    ending->buffer = std::move(view);
    ending->native_release = native_ancestor(type_of(thread, self)).slots.release_buffer;
    if (!thread.postpones_finalizers)
        finalize_once(thread, *ending);
}

Result<void> get_buffer_of_class(Thread& thread, Value self, Buffer& view, int flags) {
    Owned method = TRY(find_special(thread, self, thread.name<"__buffer__">()));
    Owned memoryview = TRY(call(thread, method.or_none(), Value::small_int(flags)));
    if (!TRY(is_memoryview(thread, memoryview)))
        return thread.raise(Exc::TypeError, "__buffer__ returned non-memoryview object");
    Ref<ExportedView> exported = make<ExportedView>(thread);
    exported->inner = TRY(Buffer::of(thread, memoryview, flags));
    if (TRY(get_attr(thread, memoryview, "obj")) != self)
        exported->exporter = self;
    exported->memoryview = std::move(memoryview);
    describe_like(view, exported->inner);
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
    Owned exporter = TRY(get_attr(thread, view, "obj"));
    if (&type_of(thread, exporter) == &thread.type(EndingExport::spec))
        return {};
    if (exporter != self)
        return thread.raise(Exc::ValueError, "memoryview's buffer is not this object");
    TRY(call_method(thread, view, "release"));
    return {};
}

}  // namespace pycore
