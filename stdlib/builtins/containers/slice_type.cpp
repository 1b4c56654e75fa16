#include "containers.h"

namespace pycore::builtins {
namespace {

constexpr Value zero = Value::small_int(0);

Ref<Tuple> parts_of(Thread& thread, Value self) {
    const Slice& slice = self.as<Slice>();
    return Tuple::of(thread, {slice.start, slice.stop, slice.step});
}

Result<Owned> slice_new(Thread& thread, Type&, Args args) {
    TRY(refuse_keywords(thread, "slice", args));
    TRY(expect_positional(thread, "slice", args, 1, 3));
    if (args.count == 1)
        return make<Slice>(thread, None, args[0], None);
    return make<Slice>(thread, args[0], args[1], args.count == 3 ? args[2] : None);
}

Result<Owned> exact_index(Thread& thread, Value bound) {
    if (!has_index(thread, bound))
        return thread.raise(Exc::TypeError, "slice indices must be integers or None or have an __index__ method");
    return to_exact_int(thread, bound);
}

Result<Owned> slice_indices(Thread& thread, const Slice& self, Value length_like) {
    Owned length = TRY(to_exact_int(thread, length_like));
    if (int_sign(length) < 0)
        return thread.raise(Exc::ValueError, "length should not be negative");
    ExactBounds bounds = TRY(exact_bounds(thread, self, length));
    return pack(thread, bounds.start, bounds.stop, bounds.step);
}

Owned slice_reduce(Thread& thread, Value self) { return pack(thread, thread.type<Slice>(), parts_of(thread, self)); }

Result<Ref<Str>> slice_repr(Thread& thread, Value self) {
    return format_str(thread, "slice{}", Repr{parts_of(thread, self)});
}

Result<Owned> slice_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Slice>())
        return NotImplemented;
    return compare_tuples(thread, *parts_of(thread, self), *parts_of(thread, other), op);
}

constexpr MethodDef slice_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", slice_new>("Makes a slice."),
    method<"__reduce__(self, /)", slice_reduce>(reduce_doc),
    method<"indices(self, length, /)", slice_indices>(
        "Gives (start, stop, step), fitted to a sequence of that length."),
};

constexpr PropertyDef slice_properties[] = {field<&Slice::start>("start"), field<&Slice::stop>("stop"),
                                            field<&Slice::step>("step")};

void slice_slots(Slots& slots) {
    slots.repr = slice_repr;
    slots.compare = slice_compare;
    slots.hash = [](Thread& thread, Value self) { return hash_items(thread, parts_of(thread, self)->values()); };
    slots.construct = slice_new;
}

}  // namespace

Result<ExactBounds> exact_bounds(Thread& thread, const Slice& slice, Value length) {
    Owned step = slice.step.is_none() ? Owned{Value::small_int(1)} : TRY(exact_index(thread, slice.step));
    if (step == zero)
        return thread.raise(Exc::ValueError, "slice step cannot be zero");
    bool descends = int_sign(step) < 0;
    Owned lowest = Value::small_int(descends ? -1 : 0);
    Owned highest = TRY(int_binary(thread, BinaryOp::Add, length, lowest));
    auto fit = [&](Value bound, Value if_none) -> Result<Owned> {
        if (bound.is_none())
            return if_none;
        Owned index = TRY(exact_index(thread, bound));
        if (int_sign(index) < 0)
            index = TRY(int_binary(thread, BinaryOp::Add, index, length));
        return int_compare(index, lowest) < 0 ? lowest : int_compare(index, highest) > 0 ? highest : index;
    };
    Owned start = TRY(fit(slice.start, descends ? highest : lowest));
    Owned stop = TRY(fit(slice.stop, descends ? lowest : highest));
    return ExactBounds{start, stop, step};
}

constinit const TypeSpec slice_spec{
    .name = "slice",
    .doc = "slice(stop)\nslice(start, stop[, step])\n\nWhat a subscript such as a[1:10:2] passes as its key.",
    .methods = slice_methods,
    .properties = slice_properties,
    .slots = slice_slots,
};

}  // namespace pycore::builtins
