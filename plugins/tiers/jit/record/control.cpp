// Moves and jumps.
#include "pycore/continuations.h"
#include "pycore/operations.h"
#include "pycore/semantics.h"
#include "recorder.h"

namespace pycore::jit {

bool Recorder::move() {
    state_.set(instruction_.result(), take(input()));
    return true;
}

bool Recorder::load_const() { return give(bits(instruction_.constant()), {}); }

bool Recorder::pop() {
    consume(input());
    return true;
}

bool Recorder::swap() {
    if (instruction_.slot(0) == instruction_.slot(1))
        return true;
    Held first = state_.take(instruction_.slot(0));
    state_.set(instruction_.slot(0), state_.take(instruction_.slot(1)));
    state_.set(instruction_.slot(1), first);
    return true;
}

bool Recorder::jump() {
    next_ = instruction_.target();
    return true;
}

// 1 or 0, or nothing if finding out might run Python code.
Id Recorder::truth_of(const Input& value) {
    if (!value.seen.is_object()) {
        if (Fact::of(value.seen).tag > Tag::None || Fact::of(value.seen).tag == Tag::Immediate)
            return 0;
        Id id = expect_tag(value);
        if (value.seen.is_bool())
            return lir_[id].op == Op::Boolean ? lir_[id].a : lir_.compare(Equal, id, bits(True));
        if (value.seen.is_small_float())
            return lir_.compare(NotEqual, state_.real(id), lir_.real(0));
        return value.seen.is_none() ? lir_.constant(0) : lir_.compare(NotEqual, id, bits(Value::small_int(0)));
    }
    if (Id length = length_of(value))
        return lir_.compare(NotEqual, length, lir_.constant(0));
    const Slots& slots = value.seen.object().shape->type->slots;
    return !slots.truth && !slots.length && expect_shape(value) ? lir_.constant(1) : 0;
}

bool Recorder::branch(const Input& subject, Id flag, bool is_set, bool jumps_if_set) {
    std::byte* other = instruction_.target();
    if (is_set == jumps_if_set)
        std::swap(other, next_);
    if (subject.source.is_consumed && state_.needs_release(subject.source.number)) {
        expect_flag(flag, is_set, Reason::Branch);
        consume(subject);
        return true;
    }
    // The exit is the other way, so the condition need not exist as a value.
    consume(subject);
    state_.move_to(other);
    expect_flag(flag, is_set, Reason::Branch);
    return true;
}

bool Recorder::call_truth(const Input& condition, bool jumps_if_true) {
    bool is_by_length = !type_of(thread_, condition.seen).slots.truth;
    uint64_t detail = reinterpret_cast<uint64_t>(instruction_.target()) | (jumps_if_true ? uint64_t{JumpsIfTrue} : 0) |
                      (is_by_length ? uint64_t{IsLength} : 0);
    // Another dialect may have another name for __bool__.
    return !semantics(thread_).rename &&
           call_special(is_by_length ? thread_.name<"__len__">() : thread_.name<"__bool__">(), {condition}, Link::Truth,
                        detail);
}

template <bool Sense>
bool Recorder::jump_if() {
    Input condition = input();
    Id flag = truth_of(condition);
    return flag ? branch(condition, flag, is_true(thread_, condition.seen).take(), Sense)
                : call_truth(condition, Sense);
}
template bool Recorder::jump_if<false>();
template bool Recorder::jump_if<true>();

template <bool Sense>
bool Recorder::jump_if_none() {
    Input value = input();
    Tag tag = fact(value).tag;
    bool is_open = tag <= Tag::Immediate && !state_.virtual_object(value.id);
    Id flag = is_open ? lir_.compare(Equal, value.id, bits(None)) : lir_.constant(tag == Tag::None);
    branch(value, flag, value.seen.is_none(), Sense);
    if (is_open && value.seen.is_none())
        state_.learn(value.id, {Tag::None});
    return true;
}
template bool Recorder::jump_if_none<false>();
template bool Recorder::jump_if_none<true>();

bool Recorder::logical_not() {
    Input operand = input();
    Id flag = truth_of(operand);
    return flag && give_flag(lir_.negate(flag), {operand});
}

}  // namespace pycore::jit
