// `for` loops. The iterator stays in its register, which is cleared when it runs out.
#include "control.h"
#include "pycore/iterator_layouts.h"

namespace pycore::handlers {
namespace {

PYCORE_INLINE Step end_loop(Slot iterator) {
    iterator.place = Owned{};
    return Step::jump();
}

template <class Iterator>
bool iterates(Slot iterator) {
    return iterator.place.is_exact<Iterator>();
}

PYCORE_INLINE Step for_generator(Thread& thread, Slot iterator, Target) {
    if (!iterates<Generator>(iterator)) [[unlikely]]
        return Step::miss();
    auto& generator = iterator.place.as<Generator>();
    if (!can_resume(thread, generator)) [[unlikely]]
        return generator.state == GeneratorState::Finished ? end_loop(iterator) : Step::miss();
    return Step::enter(resume(thread, generator, None, OnReturn::EndIteration));
}

PYCORE_INLINE Step for_iterator(Thread& thread, Slot iterator, Target) {
    if (!iterator.place.is_object() || !iterator.place.object().shape->type->slots.next) [[unlikely]]
        return thread.raise(Exc::TypeError, "'{}' object is not an iterator", TypeName{iterator.place});
    Owned item = TRY(next_item(thread, iterator.place));
    return item ? Step{std::move(item)} : end_loop(iterator);
}

PYCORE_INLINE Step for_iter(Thread& thread, Slot iterator, Target target) {
    if (Step step = for_generator(thread, iterator, target); step.kind != StepKind::Miss)
        return step;
    return for_iterator(thread, iterator, target);
}

PYCORE_INLINE Step for_range(Slot iterator, Target) {
    if (!iterates<RangeIterator>(iterator)) [[unlikely]]
        return Step::miss();
    auto& range = iterator.place.as<RangeIterator>();
    if (range.remaining <= 0) [[unlikely]]
        return end_loop(iterator);
    --range.remaining;
    return Step::immediate(Value::small_int(std::exchange(range.next, range.next + range.step)));
}

template <class Iterator>
PYCORE_INLINE Step for_sequence(Slot iterator, Target) {
    if (!iterates<Iterator>(iterator)) [[unlikely]]
        return Step::miss();
    auto& state = iterator.place.as<Iterator>();
    if (state.sequence && static_cast<size_t>(state.position) < state.sequence->values().size()) [[likely]]
        return (*state.sequence)[state.position++];
    state.sequence = nullptr;
    return end_loop(iterator);
}

PYCORE_INLINE bool iterates_bytes(Slot iterator) {
    return iterator.place.is_object() && iterator.place.object().shape->type->slots.next == next_byte;
}

PYCORE_INLINE Step for_bytes(Slot iterator, Target) {
    if (!iterates_bytes(iterator)) [[unlikely]]
        return Step::miss();
    Value byte = take_byte(static_cast<StringIteratorLayout&>(iterator.place.object()));
    return byte ? Step::immediate(byte) : end_loop(iterator);
}

// FOR_PAIR gives the item's two halves if it can, and otherwise the item with `second` empty, for UNPACK_PAIR.
PYCORE_INLINE Step for_halves(Thread& thread, Slot iterator, Out second, Target target) {
    auto next_pair = iterator.place.is_object() ? iterator.place.object().shape->type->slots.next_pair : nullptr;
    new (&second.place) Owned;
    if (next_pair) {
        Owned first;
        Result<PairStep> step = next_pair(thread, iterator.place, first, second.place);
        if (step.failed())
            return thread.catch_exception(Exc::StopIteration) ? end_loop(iterator) : Raised{};
        if (step.value() == PairStep::Produced) [[likely]]
            return first;
        if (step.value() == PairStep::Exhausted)
            return end_loop(iterator);
    }
    return for_iter(thread, iterator, target);
}

PYCORE_INLINE Step for_listed_pairs(Slot iterator, Out second, Target target) {
    new (&second.place) Owned;
    return for_sequence<ListIterator>(iterator, target);
}

PYCORE_INLINE Effect unpack_pair(Thread& thread, Owned first, Owned second, Out first_target, Out second_target) {
    if (!second) {
        Owned items[2];
        if (first.is_exact<Tuple>() && first.as<Tuple>().length() == 2) [[likely]] {
            first_target.set(first.as<Tuple>()[0]);
            second_target.set(first.as<Tuple>()[1]);
            return {};
        }
        TRY(unpack(thread, first, items, 2));
        first = std::move(items[0]);
        second = std::move(items[1]);
    }
    first_target.set(std::move(first));
    second_target.set(std::move(second));
    return {};
}

bool is_not_generator(Slot iterator) { return !iterates<Generator>(iterator); }

constexpr auto op_for_pair = opcode<for_halves>("FOR_PAIR", "iterator, second, target", "FOR_ITER before UNPACK_PAIR.");
constexpr auto op_unpack_pair =
    opcode<unpack_pair>("UNPACK_PAIR", "first, second, targets", "Stores the two halves of what FOR_PAIR gave.");

constexpr Opcode loop_opcodes[] = {
    op_get_iter,
    opcode<for_iter>("FOR_ITER", "iterator, target", "Gives the next item, or releases the iterator and jumps."),
    op_for_pair,
    op_unpack_pair,
};

constexpr auto range_form = form<for_range, iterates<RangeIterator>>("FOR_RANGE");
constexpr auto list_form = form<for_sequence<ListIterator>, iterates<ListIterator>>("FOR_LIST");
constexpr auto tuple_form = form<for_sequence<TupleIterator>, iterates<TupleIterator>>("FOR_TUPLE");
constexpr auto generator_form = form<for_generator, iterates<Generator>>("FOR_GENERATOR");
constexpr auto bytes_form = form<for_bytes, iterates_bytes>("FOR_BYTES");
constexpr auto any_form = form<for_iter, is_not_generator>("FOR_ANY");
constexpr auto listed_pairs_form = form<for_listed_pairs, iterates<ListIterator>>("FOR_PAIR_LIST");

constexpr Opcode for_forms[] = {range_form, list_form, tuple_form, generator_form, bytes_form, any_form};
constexpr auto any_pairs_form = form<for_halves>("FOR_PAIR_ANY");
constexpr Opcode pair_forms[] = {listed_pairs_form, any_pairs_form};
constexpr Forms loop_forms[] = {{"loops", "FOR_ITER", for_forms}, {"loops", "FOR_PAIR", pair_forms}};

constexpr Fusion loop_fusions[] = {
    fuse_jump(op_jump, range_form),       fuse_jump(op_jump, list_form),  fuse_jump(op_jump, tuple_form),
    fuse_jump(op_jump, generator_form),   fuse_jump(op_jump, any_form),   fuse(listed_pairs_form, op_unpack_pair),
    fuse(any_pairs_form, op_unpack_pair), fuse_jump(op_jump, bytes_form),
};

}  // namespace

constexpr Family loop_family{loop_opcodes, loop_forms, loop_fusions};

}  // namespace pycore::handlers
