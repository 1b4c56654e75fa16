// range and its two iterators: one on machine words, and one on ints of any size.
#include <algorithm>

#include "containers.h"
#include "pycore/slicing.h"

namespace pycore::builtins {
namespace {

constexpr Value zero = Value::small_int(0);
constexpr Value one = Value::small_int(1);

bool are_small(Value start, Value stop, Value step) {
    return start.is_small_int() && stop.is_small_int() && step.is_small_int();
}
bool is_small(const Range& range) { return are_small(range.start, range.stop, range.step); }

// Small ints have 63 bits, so the distance between two fits a word.
int64_t count_small(int64_t start, int64_t stop, int64_t step) {
    if (step == 1)
        return std::max<int64_t>(stop - start, 0);
    int64_t distance = step > 0 ? stop - start : start - stop;
    return distance > 0 ? (distance - 1) / std::abs(step) + 1 : 0;
}

Result<Owned> count_items(Thread& thread, Value start, Value stop, Value step) {
    if (are_small(start, stop, step)) [[likely]]
        return make_int(thread, count_small(start.as_small_int(), stop.as_small_int(), step.as_small_int()));
    // Rounding down the negated quotient rounds the count up.
    Owned distance = TRY(int_binary(thread, BinaryOp::Subtract, start, stop));
    Owned negated = TRY(int_binary(thread, BinaryOp::FloorDivide, distance, step));
    return int_sign(negated) < 0 ? int_unary(thread, UnaryOp::Negative, negated) : zero;
}

// start + count * step
Result<Owned> advanced(Thread& thread, Value start, Value step, Value count) {
    if (are_small(start, step, count))
        return make_int(thread, __int128{step.as_small_int()} * count.as_small_int() + start.as_small_int());
    return int_binary(thread, BinaryOp::Add, start, TRY(int_binary(thread, BinaryOp::Multiply, step, count)));
}

Result<Owned> make_range(Thread& thread, Owned start, Owned stop, Owned step) {
    Ref<Range> range = make<Range>(thread);
    range->length = TRY(count_items(thread, start, stop, step));
    range->start = std::move(start);
    range->stop = std::move(stop);
    range->step = std::move(step);
    return range;
}

Result<Owned> range_new(Thread& thread, Type&, Args args) {
    if (args.names || args.count < 1 || args.count > 3) [[unlikely]] {
        TRY(refuse_keywords(thread, "range", args));
        TRY(expect_positional(thread, "range", args, 1, 3));
    }
    auto exact = [&](Value value) { return value.is_small_int() ? Result<Owned>{value} : to_exact_int(thread, value); };
    Owned first = TRY(exact(args[0]));
    if (args.count == 1)
        return make_range(thread, zero, std::move(first), one);
    Owned stop = TRY(exact(args[1]));
    Owned step = args.count == 3 ? TRY(exact(args[2])) : Owned{one};
    if (step == zero)
        return thread.raise(Exc::ValueError, "range() arg 3 must not be zero");
    return make_range(thread, std::move(first), std::move(stop), std::move(step));
}

Result<Owned> range_slice(Thread& thread, const Range& range, const Slice& slice) {
    auto is_plain = [](Value bound) { return bound.is_small_int() || bound.is_none(); };
    if (is_small(range) && range.length.is_small_int() && is_plain(slice.start) && is_plain(slice.stop) &&
        is_plain(slice.step) && slice.step != zero) {
        SliceBounds bounds = TRY(bounds_of(thread, slice));
        bounds.clip(range.length.as_small_int());
        int64_t start = range.start.as_small_int();
        __int128 step = range.step.as_small_int();
        return make_range(thread, make_int(thread, start + step * bounds.start),
                          make_int(thread, start + step * bounds.stop), make_int(thread, step * bounds.step));
    }
    ExactBounds bounds = TRY(exact_bounds(thread, slice, range.length));
    Owned start = TRY(advanced(thread, range.start, range.step, bounds.start));
    Owned stop = TRY(advanced(thread, range.start, range.step, bounds.stop));
    return make_range(thread, start, stop, TRY(int_binary(thread, BinaryOp::Multiply, range.step, bounds.step)));
}

Result<Owned> range_get_item(Thread& thread, Value self, Value key) {
    const Range& range = self.as<Range>();
    if (key.is<Slice>())
        return range_slice(thread, range, key.as<Slice>());
    if (!has_index(thread, key))
        return thread.raise(Exc::TypeError, "range indices must be integers or slices, not {}", TypeName{key});
    Owned position = TRY(to_exact_int(thread, key));
    if (int_sign(position) < 0)
        position = TRY(int_binary(thread, BinaryOp::Add, position, range.length));
    if (int_sign(position) < 0 || int_compare(position, range.length) >= 0)
        return thread.raise(Exc::IndexError, "range object index out of range");
    return advanced(thread, range.start, range.step, position);
}

Result<Index> range_length(Thread& thread, Value self) {
    if (Index length = 0; int_fits(self.as<Range>().length, length))
        return length;
    return thread.raise(Exc::OverflowError, "Python int too large to convert to C ssize_t");
}

// Subclasses of int may compare in their own way, so only these are found by arithmetic.
bool is_plain_int(Value value) { return is_exact_int(value) || value.is_bool(); }

// Empty if the range does not have it.
Result<Owned> position_of_int(Thread& thread, const Range& range, Value number) {
    if (is_small(range) && number.is_small_int()) {
        int64_t offset = number.as_small_int() - range.start.as_small_int();
        int64_t step = range.step.as_small_int();
        Owned position = make_int(thread, offset / step);
        return offset % step == 0 && offset / step >= 0 && int_compare(position, range.length) < 0 ? position : Owned{};
    }
    Owned offset = TRY(int_binary(thread, BinaryOp::Subtract, number, range.start));
    Owned position = TRY(int_binary(thread, BinaryOp::FloorDivide, offset, range.step));
    bool is_on_step = int_sign(TRY(int_binary(thread, BinaryOp::Modulo, offset, range.step))) == 0;
    return is_on_step && int_sign(position) >= 0 && int_compare(position, range.length) < 0 ? position : Owned{};
}

// Steps the iterator past the next item equal to `value`, and gives how many it skipped. Empty if there is none.
Result<Owned> skip_to_equal(Thread& thread, Value iterator, Value value) {
    for (Index skipped = 0; Owned item = TRY(next_item(thread, iterator)); ++skipped) {
        if (TRY(items_equal(thread, item, value)))
            return make_int(thread, skipped);
        TRY(thread.poll());
    }
    return Owned{};
}

Result<Owned> position_of(Thread& thread, const Range& range, Value value) {
    return is_plain_int(value) ? position_of_int(thread, range, value)
                               : skip_to_equal(thread, TRY(get_iterator(thread, range)), value);
}

Result<bool> range_contains(Thread& thread, Value self, Value value) {
    return !TRY(position_of(thread, self.as<Range>(), value)).is_empty();
}

Result<Owned> range_index(Thread& thread, const Range& self, Value value) {
    if (Owned position = TRY(position_of(thread, self, value)))
        return position;
    if (is_plain_int(value))
        return thread.raise(Exc::ValueError, "{} is not in range", Repr{value});
    return thread.raise(Exc::ValueError, "sequence.index(x): x not in sequence");
}

Result<Index> range_count(Thread& thread, const Range& self, Value value) {
    if (is_plain_int(value))
        return Index{TRY(range_contains(thread, self, value))};
    Index count = 0;
    for (Owned iterator = TRY(get_iterator(thread, self)); TRY(skip_to_equal(thread, iterator, value));)
        ++count;
    return count;
}

// Ranges are equal if their items are, so only what affects the items counts.
Ref<Tuple> identity_of(Thread& thread, const Range& range) {
    bool has_items = range.length != zero;
    return Tuple::of(thread, {range.length, has_items ? range.start.get() : None,
                              has_items && range.length != one ? range.step.get() : None});
}

Result<Owned> range_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Range>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
        return NotImplemented;
    return compare_tuples(thread, *identity_of(thread, self.as<Range>()), *identity_of(thread, other.as<Range>()), op);
}

Result<Ref<Str>> range_repr(Thread& thread, Value self) {
    const Range& range = self.as<Range>();
    if (range.step == one)
        return format_str(thread, "range({}, {})", Repr{range.start}, Repr{range.stop});
    return format_str(thread, "range({}, {}, {})", Repr{range.start}, Repr{range.stop}, Repr{range.step});
}

Owned range_reduce(Thread& thread, const Range& self) {
    return pack(thread, thread.type<Range>(), pack(thread, self.start, self.stop, self.step));
}

Result<Owned> reduce_iterator(Thread& thread, Value next, Value step, Value remaining) {
    Owned rest = TRY(make_range(thread, next, TRY(advanced(thread, next, step, remaining)), step));
    return reduce_to_call(thread, TRY(find_builtin(thread, thread.name<"iter">())), rest, None);
}

Result<Owned> small_next(Thread&, Value self) {
    auto& iterator = self.as<RangeIterator>();
    if (iterator.remaining <= 0)
        return Owned{};
    --iterator.remaining;
    return Value::small_int(std::exchange(iterator.next, iterator.next + iterator.step));
}

Index small_length_hint(Thread&, const RangeIterator& self) { return std::max<Index>(self.remaining, 0); }

Result<Owned> small_reduce(Thread& thread, const RangeIterator& self) {
    return reduce_iterator(thread, make_int(thread, self.next), make_int(thread, self.step),
                           make_int(thread, small_length_hint(thread, self)));
}

void small_setstate(Thread& thread, RangeIterator& self, Index position) {
    position = std::clamp<Index>(position, 0, small_length_hint(thread, self));
    self.next = static_cast<int64_t>(self.next + __int128{position} * self.step);
    self.remaining -= position;
}

constexpr MethodDef small_iterator_methods[] = {
    method<"__length_hint__(self, /)", small_length_hint>(length_hint_doc),
    method<"__reduce__(self, /)", small_reduce>(reduce_doc),
    method<"__setstate__(self, state, /)", small_setstate>(setstate_doc),
};

struct LongRangeIterator : Object {
    static const TypeSpec spec;

    LongRangeIterator(Owned first, Owned stride, Owned count)
        : next{std::move(first)}, step{std::move(stride)}, remaining{std::move(count)} {}

    Result<void> skip(Thread& thread, Value count) {
        Owned left = TRY(int_binary(thread, BinaryOp::Subtract, remaining, count));
        next = TRY(advanced(thread, next, step, count));
        remaining = std::move(left);
        return {};
    }

    Owned next;
    Owned step;
    Owned remaining;
};

Result<Owned> long_next(Thread& thread, Value self) {
    auto& iterator = self.as<LongRangeIterator>();
    if (iterator.remaining == zero)
        return Owned{};
    Owned item = iterator.next;
    TRY(iterator.skip(thread, one));
    return item;
}

Owned long_length_hint(Thread&, const LongRangeIterator& self) { return self.remaining; }

Result<Owned> long_reduce(Thread& thread, const LongRangeIterator& self) {
    return reduce_iterator(thread, self.next, self.step, self.remaining);
}

Result<void> long_setstate(Thread& thread, LongRangeIterator& self, Value position) {
    if (!is_exact_int(position))
        return thread.raise(Exc::TypeError, "state must be an int, not {}", TypeName{position});
    if (int_sign(position) < 0)
        return {};
    return self.skip(thread, int_compare(position, self.remaining) < 0 ? position : self.remaining.get());
}

constexpr MethodDef long_iterator_methods[] = {
    method<"__length_hint__(self, /)", long_length_hint>(length_hint_doc),
    method<"__reduce__(self, /)", long_reduce>(reduce_doc),
    method<"__setstate__(self, state, /)", long_setstate>(setstate_doc),
};

constinit const TypeSpec LongRangeIterator::spec{
    .name = "longrange_iterator",
    .layout = &layout_of<LongRangeIterator>,
    .methods = long_iterator_methods,
    .slots = iterator_slots<long_next>,
};

bool fits_small_iterator(const Range& range) { return is_small(range) && range.length.is_small_int(); }

Result<Owned> range_iter(Thread& thread, Value self) {
    const Range& range = self.as<Range>();
    if (fits_small_iterator(range)) [[likely]]
        return make<RangeIterator>(thread, range.start.as_small_int(), range.step.as_small_int(),
                                   range.length.as_small_int());
    return make<LongRangeIterator>(thread, range.start, range.step, range.length);
}

Result<Owned> range_reversed(Thread& thread, const Range& self) {
    if (fits_small_iterator(self)) {
        int64_t step = self.step.as_small_int();
        int64_t count = self.length.as_small_int();
        return make<RangeIterator>(thread, self.start.as_small_int() + (count - 1) * step, -step, count);
    }
    Owned last =
        TRY(advanced(thread, self.start, self.step, TRY(int_binary(thread, BinaryOp::Subtract, self.length, one))));
    return make<LongRangeIterator>(thread, last, TRY(int_unary(thread, UnaryOp::Negative, self.step)), self.length);
}

constexpr MethodDef range_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", range_new>("Makes a range."),
    method<"__reduce__(self, /)", range_reduce>(reduce_doc),
    method<"__reversed__(self, /)", range_reversed>("Gives an iterator from the last item to the first."),
    method<"count(self, value, /)", range_count>("Gives the number of items equal to the value."),
    method<"index(self, value, /)", range_index>("Gives the position of the value, or raises ValueError."),
};

constexpr PropertyDef range_properties[] = {field<&Range::start>("start"), field<&Range::stop>("stop"),
                                            field<&Range::step>("step")};

void range_slots(Slots& slots) {
    slots.repr = range_repr;
    slots.hash = [](Thread& thread, Value self) {
        return hash_items(thread, identity_of(thread, self.as<Range>())->values());
    };
    slots.compare = range_compare;
    slots.truth = [](Thread&, Value self) -> Result<bool> { return self.as<Range>().length != zero; };
    slots.length = range_length;
    slots.get_item = range_get_item;
    slots.contains = range_contains;
    slots.iter = range_iter;
    slots.construct = range_new;
}

}  // namespace

constinit const TypeSpec range_spec{
    .name = "range",
    .doc = "range(stop)\nrange(start, stop[, step])\n\nThe ints from start, a step apart, that come before stop.",
    .flags = MatchesAsSequence,
    .methods = range_methods,
    .properties = range_properties,
    .slots = range_slots,
};

constinit const TypeSpec range_iterator_spec{
    .name = "range_iterator",
    .methods = small_iterator_methods,
    .slots = iterator_slots<small_next>,
};

}  // namespace pycore::builtins
