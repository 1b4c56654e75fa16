// memoryview. Any Python code may release a view, so each use checks for that after converting its arguments.
#pragma once

#include <vector>

#include "item_formats.h"
#include "pycore/api.h"
#include "strided.h"

namespace pycore::builtins {

// One export, shared by a view and all that are derived from it, and released with the last of them.
// The collector may not take it away from them, since its memory would go too. Every cycle has some other link.
struct SharedExport : Object {
    static const TypeSpec spec;

    explicit SharedExport(Buffer exported) : buffer{std::move(exported)} {}
    void trace(Tracer& tracer) {
        if (!tracer.clearing)
            tracer(buffer.owner);
    }

    Buffer buffer;
};

struct MemoryView : Object {
    static const TypeSpec spec;

    static Result<Ref<MemoryView>> of(Thread& thread, Value exporter, int flags = FullBuffer);
    MemoryView(Ref<SharedExport> shared, const Buffer& description);
    void trace(Tracer& tracer) {
        if (!tracer.clearing)
            tracer(source);
    }

    Result<void> check_unreleased(Thread& thread) const;
    Result<void> check_format(Thread& thread) const;  // Raises unless items can be packed and unpacked.
    Ref<MemoryView> copy(Thread& thread) const { return make<MemoryView>(thread, source, view); }
    void set_format(std::string_view text);
    void set_contiguous_shape(std::span<const Index> lengths);
    Index* lengths() { return const_cast<Index*>(view.shape); }
    Index* strides() { return const_cast<Index*>(view.strides); }

    Ref<SharedExport> source;  // Null once released.
    Buffer view;               // Has no owner, and always has a shape and strides.
    ItemFormat item;
    Index exports = 0;
    Hash cached_hash = -1;

private:
    std::string format_;
    Index flat_extents_[2];  // The shape and then the strides are in one of these two.
    std::vector<Index> extents_;
};

// memory_view_items.cpp
Result<Owned> get_view_item(Thread& thread, Value self, Value key);
Result<void> set_view_item(Thread& thread, Value self, Value key, Value value);
Result<Owned> compare_views(Thread& thread, Value self, Value other, CompareOp op);
Result<Owned> iterate_view(Thread& thread, Value self);
Result<Owned> view_to_list(Thread& thread, MemoryView& self);

}  // namespace pycore::builtins
