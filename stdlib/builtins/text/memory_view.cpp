#include "memory_view.h"

#include <algorithm>

#include "pycore/classes.h"
#include "pycore/hex.h"
#include "pycore/operations.h"

namespace pycore::builtins {
namespace {

// The rest of inspect.BufferFlags.
enum Request : int {
    WantsFormat = 0x4,
    WantsShape = 0x8,
    WantsStrides = 0x10,
    WantsCOrder = 0x20,
    WantsFortranOrder = 0x40,
    WantsEitherOrder = 0x80,
};

bool is_in_either_order(const Buffer& buffer) {
    return is_contiguous(buffer, Order::C) || is_contiguous(buffer, Order::Fortran);
}

Result<void> export_view(Thread& thread, Value value, Buffer& out, int flags) {
    auto& self = value.as<MemoryView>();
    TRY(self.check_unreleased(thread));
    const Buffer& view = self.view;
    auto refuse = [&](const char* lack) {
        return thread.raise(Exc::BufferError, "memoryview: underlying buffer is not {}", lack);
    };
    if ((flags & WritableBuffer) && view.read_only)
        return refuse("writable");
    if ((flags & WantsFortranOrder) && !is_contiguous(view, Order::Fortran))
        return refuse("Fortran contiguous");
    if ((flags & WantsEitherOrder) && !is_in_either_order(view))
        return refuse("contiguous");
    if (((flags & WantsCOrder) || !(flags & WantsStrides)) && !is_contiguous(view, Order::C))
        return refuse("C-contiguous");
    if ((flags & WantsFormat) && !(flags & WantsShape))
        return thread.raise(Exc::BufferError,
                            "memoryview: cannot cast to unsigned bytes if the format flag is present");
    ++self.exports;
    out.owner = value;
    out.data = view.data;
    out.size = view.size;
    out.read_only = view.read_only;
    out.item_size = view.item_size;
    if (flags & WantsFormat)
        out.format = view.format;
    if (flags & WantsShape) {
        out.dimensions = view.dimensions;
        out.shape = view.shape;
        out.strides = view.strides;
    }
    return {};
}

Result<Ref<MemoryView>> create(Thread& thread, Type&, Value exporter) { return MemoryView::of(thread, exporter); }

Result<Ref<MemoryView>> create_with_flags(Thread& thread, Type&, Value exporter, int flags) {
    return MemoryView::of(thread, exporter, flags);
}

Result<void> release(Thread& thread, MemoryView& self) {
    if (self.exports > 0)
        return thread.raise(Exc::BufferError, "memoryview has {} exported buffer{}", self.exports,
                            self.exports == 1 ? "" : "s");
    self.source = nullptr;
    return {};
}

Result<Owned> enter(Thread& thread, MemoryView& self) {
    TRY(self.check_unreleased(thread));
    return self;
}

Result<void> leave(Thread& thread, MemoryView& self, Args) { return release(thread, self); }

Result<Ref<Bytes>> to_bytes(Thread& thread, MemoryView& self, const Str* order) {
    TRY(self.check_unreleased(thread));
    CodePoint letter = !order ? 'C' : order->length() == 1 ? (*order)[0] : 0;
    if (letter != 'C' && letter != 'F' && letter != 'A')
        return thread.raise(Exc::ValueError, "order must be 'C', 'F' or 'A'");
    bool is_fortran = letter == 'F' || (letter == 'A' && is_contiguous(self.view, Order::Fortran));
    return gather(thread, self.view, is_fortran ? Order::Fortran : Order::C);
}

Result<Ref<Str>> view_to_hex(Thread& thread, MemoryView& self, Value separator, int group_size) {
    HexGrouping grouping = TRY(HexGrouping::of(thread, separator, group_size));
    TRY(self.check_unreleased(thread));
    if (is_contiguous(self.view, Order::C))
        return to_hex(thread, self.view.view(), grouping);
    return to_hex(thread, TRY(to_bytes(thread, self, {}))->view(), grouping);
}

Result<Ref<MemoryView>> to_read_only(Thread& thread, MemoryView& self) {
    TRY(self.check_unreleased(thread));
    Ref<MemoryView> copy = self.copy(thread);
    copy->view.read_only = true;
    return copy;
}

Result<void> reshape(Thread& thread, MemoryView& view, Values shape) {
    std::vector<Index> lengths;
    Index size = view.view.item_size;
    for (Value extent : shape) {
        if (!is_int(extent))
            return thread.raise(Exc::TypeError, "memoryview.cast(): elements of shape must be integers");
        lengths.push_back(TRY(convert_signed(thread, extent, INT64_MIN, INT64_MAX)));
        if (lengths.back() <= 0)
            return thread.raise(Exc::ValueError, "memoryview.cast(): elements of shape must be integers > 0");
        if (__builtin_mul_overflow(size, lengths.back(), &size))
            return thread.raise(Exc::ValueError, "memoryview.cast(): product(shape) > SSIZE_MAX");
    }
    if (size != view.view.size)
        return thread.raise(Exc::TypeError, "memoryview: product(shape) * itemsize != buffer size");
    view.set_contiguous_shape(lengths);
    return {};
}

Result<void> check_new_shape(Thread& thread, const Buffer& view, Value shape) {
    if ((shape || view.dimensions != 1) && view.size == 0)
        return thread.raise(Exc::TypeError, "memoryview: cannot cast view with zeros in shape or strides");
    if (!shape)
        return {};
    if (!shape.is<List>() && !shape.is<Tuple>())
        return thread.raise(Exc::TypeError, "shape must be a list or a tuple");
    if (items_of(shape).size() > max_dimensions)
        return thread.raise(Exc::ValueError, "memoryview: number of dimensions must not exceed {}", max_dimensions);
    if (view.dimensions != 1 && items_of(shape).size() != 1)
        return thread.raise(Exc::TypeError, "memoryview: cast must be 1D -> ND or ND -> 1D");
    return {};
}

Result<Ref<MemoryView>> cast(Thread& thread, MemoryView& self, const Str& format, Value shape) {
    TRY(self.check_unreleased(thread));
    if (!is_contiguous(self.view, Order::C))
        return thread.raise(Exc::TypeError, "memoryview: casts are restricted to C-contiguous views");
    TRY(check_new_shape(thread, self.view, shape));
    Ref<MemoryView> recast = self.copy(thread);
    if (format.is_ascii())
        recast->set_format(format.bytes());
    else
        recast->set_format(format.utf8());
    if (!recast->item.is_known())
        return thread.raise(Exc::ValueError, "memoryview: destination format must be a native single character "
                                             "format prefixed with an optional '@'");
    if (!self.item.is_byte() && !recast->item.is_byte())
        return thread.raise(Exc::TypeError, "memoryview: cannot cast between two non-byte formats");
    recast->view.item_size = recast->item.size;
    if (self.view.size % recast->item.size != 0)
        return thread.raise(Exc::TypeError, "memoryview: length is not a multiple of itemsize");
    Index length = self.view.size / recast->item.size;
    recast->set_contiguous_shape({&length, 1});
    if (shape)
        TRY(reshape(thread, *recast, items_of(shape)));
    return recast;
}

Result<Index> length_of(Thread& thread, Value value) {
    auto& self = value.as<MemoryView>();
    TRY(self.check_unreleased(thread));
    if (self.view.dimensions == 0)
        return thread.raise(Exc::TypeError, "0-dim memory has no length");
    return self.view.shape[0];
}

Result<Hash> hash_of(Thread& thread, Value value) {
    auto& self = value.as<MemoryView>();
    if (self.cached_hash != -1)
        return self.cached_hash;
    TRY(self.check_unreleased(thread));
    if (!self.view.read_only)
        return thread.raise(Exc::ValueError, "cannot hash writable memoryview object");
    if (!self.item.is_byte())
        return thread.raise(Exc::ValueError, "memoryview: hashing is restricted to formats 'B', 'b' or 'c'");
    if (Owned exporter = self.source->buffer.owner)
        TRY(hash(thread, exporter));
    return self.cached_hash = hash_bytes(TRY(to_bytes(thread, self, {}))->view());
}

Result<Ref<Str>> repr_of(Thread& thread, Value self) {
    return format_str(thread, "<{}memory at {}>", self.as<MemoryView>().source ? "" : "released ", address_of(self));
}

Result<Ref<Tuple>> tuple_of(Thread& thread, const Index* numbers, int count) {
    Ref<Tuple> tuple = TRY(Tuple::with_length(thread, count));
    for (int position = 0; position < count; ++position)
        tuple->items()[position] = make_int(thread, numbers[position]);
    return tuple;
}

enum class Fact : uint8_t {
    Exporter,
    Size,
    ReadOnly,
    ItemSize,
    Format,
    Dimensions,
    Shape,
    Strides,
    Suboffsets,
    InCOrder,
    InFortranOrder,
    InEitherOrder
};

Result<Owned> describe(Thread& thread, MemoryView& self, Fact fact) {
    TRY(self.check_unreleased(thread));
    const Buffer& view = self.view;
    switch (fact) {
    case Fact::Exporter:
        return self.source->buffer.owner.or_none();
    case Fact::Size:
        return make_int(thread, view.size);
    case Fact::ReadOnly:
        return Value::boolean(view.read_only);
    case Fact::ItemSize:
        return make_int(thread, view.item_size);
    case Fact::Format:
        return Str::from(thread, view.format);
    case Fact::Dimensions:
        return make_int(thread, view.dimensions);
    case Fact::Shape:
        return tuple_of(thread, view.shape, view.dimensions);
    case Fact::Strides:
        return tuple_of(thread, view.strides, view.dimensions);
    case Fact::Suboffsets:
        return Tuple::empty(thread);
    case Fact::InCOrder:
        return Value::boolean(is_contiguous(view, Order::C));
    case Fact::InFortranOrder:
        return Value::boolean(is_contiguous(view, Order::Fortran));
    case Fact::InEitherOrder:
        return Value::boolean(is_in_either_order(view));
    }
    __builtin_unreachable();
}

template <Fact Which>
Result<Owned> fact(Thread& thread, MemoryView& self) {
    return describe(thread, self, Which);
}

constexpr PropertyDef properties[] = {
    property<fact<Fact::Exporter>>("obj", "The object whose memory this is."),
    property<fact<Fact::Size>>("nbytes", "The size of the items together."),
    property<fact<Fact::ReadOnly>>("readonly", "Whether the memory may only be read."),
    property<fact<Fact::ItemSize>>("itemsize", "The size of one item."),
    property<fact<Fact::Format>>("format", "The format of one item, as the struct module writes it."),
    property<fact<Fact::Dimensions>>("ndim", "The number of dimensions."),
    property<fact<Fact::Shape>>("shape", "The length of each dimension."),
    property<fact<Fact::Strides>>("strides", "The distance between neighbours in each dimension, in bytes."),
    property<fact<Fact::Suboffsets>>("suboffsets", "Always empty: no exporter has indirect items."),
    property<fact<Fact::InCOrder>>("c_contiguous", "Whether the items lie side by side, row by row."),
    property<fact<Fact::InFortranOrder>>("f_contiguous", "Whether the items lie side by side, column by column."),
    property<fact<Fact::InEitherOrder>>("contiguous", "Whether the items lie side by side."),
};

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, object)", create>("Makes a view of an object's memory."),
    class_method<"_from_flags(cls, /, object, flags)", create_with_flags>("Makes a view with these buffer flags."),
    method<"__enter__(self, /)", enter>("Gives the view itself."),
    method<"__exit__(self, /, *exc_info)", leave>("Releases the view."),
    method<"release(self, /)", release>("Lets go of the memory."),
    method<"tobytes(self, /, order='C')", to_bytes>("Copies the items into bytes, in order 'C', 'F' or 'A'."),
    method<"tolist(self, /)", view_to_list>("Lists the items."),
    method<"hex(self, /, sep=<unset>, bytes_per_sep=1)", view_to_hex>("Gives two hexadecimal digits for each byte.\n\n"
                                                                      ">>> memoryview(b'AZ').hex(' ')\n'41 5a'"),
    method<"toreadonly(self, /)", to_read_only>("Gives a view of the same memory that cannot write to it."),
    method<"cast(self, /, format, shape=<unset>)", cast>("Gives a view of the same memory in another format or shape."),
};

void fill_slots(Slots& slots) {
    slots.repr = repr_of;
    slots.hash = hash_of;
    slots.compare = compare_views;
    slots.length = length_of;
    slots.get_item = get_view_item;
    slots.set_item = set_view_item;
    slots.iter = iterate_view;
    slots.construct = [](Thread& thread, Type& type, Args args) -> Result<Owned> {
        if (args.names || args.count != 1)
            return Owned{};
        return create(thread, type, args[0]);
    };
    slots.get_buffer = export_view;
    slots.release_buffer = [](Value self, Buffer&) { --self.as<MemoryView>().exports; };
}

}  // namespace

constinit const TypeSpec SharedExport::spec{.name = "managedbuffer", .layout = &layout_of<SharedExport>};

constinit const TypeSpec MemoryView::spec{
    .name = "memoryview",
    .doc = "A view of an object's memory, which copies nothing.",
    .layout = &layout_of<MemoryView>,
    .flags = WeaklyReferenceable | MatchesAsSequence,
    .methods = methods,
    .properties = properties,
    .slots = fill_slots,
};

Result<Ref<MemoryView>> MemoryView::of(Thread& thread, Value exporter, int flags) {
    if (const auto* other = exporter.as_if<MemoryView>()) {
        TRY(other->check_unreleased(thread));
        return other->copy(thread);
    }
    if (!has_buffer(thread, exporter))
        return thread.raise(Exc::TypeError, "memoryview: a bytes-like object is required, not '{}'",
                            TypeName{exporter});
    Ref<SharedExport> shared = make<SharedExport>(thread, TRY(Buffer::of(thread, exporter, flags)));
    if (shared->buffer.dimensions > max_dimensions)
        return thread.raise(Exc::ValueError, "memoryview: number of dimensions must not exceed {}", max_dimensions);
    return make<MemoryView>(thread, shared, shared->buffer);
}

MemoryView::MemoryView(Ref<SharedExport> shared, const Buffer& description) : source{std::move(shared)} {
    view.data = description.data;
    view.size = description.size;
    view.read_only = description.read_only;
    view.item_size = description.item_size;
    set_format(description.format);
    Index length = view.size / view.item_size;
    set_contiguous_shape(
        {description.shape ? description.shape : &length, static_cast<size_t>(description.dimensions)});
    if (description.strides)
        std::copy_n(description.strides, description.dimensions, strides());
}

void MemoryView::set_format(std::string_view text) {
    format_ = text;
    view.format = format_.c_str();
    item = ItemFormat::parse(text);
}

void MemoryView::set_contiguous_shape(std::span<const Index> shape) {
    view.dimensions = static_cast<int>(shape.size());
    if (shape.size() > 1)
        extents_.resize(2 * shape.size());
    view.shape = shape.size() > 1 ? extents_.data() : flat_extents_;
    view.strides = view.shape + shape.size();
    Index stride = view.item_size;
    for (size_t dimension = shape.size(); dimension-- > 0; stride *= shape[dimension]) {
        lengths()[dimension] = shape[dimension];
        strides()[dimension] = stride;
    }
}

Result<void> MemoryView::check_unreleased(Thread& thread) const {
    if (!source) [[unlikely]]
        return thread.raise(Exc::ValueError, "operation forbidden on released memoryview object");
    return {};
}

Result<void> MemoryView::check_format(Thread& thread) const {
    if (item.is_known()) [[likely]]
        return {};
    if (format_.size() == 1)
        return thread.raise(Exc::NotImplementedError, "memoryview: format {} not supported", format_);
    return thread.raise(Exc::NotImplementedError, "memoryview: unsupported format {}", format_);
}

}  // namespace pycore::builtins
