// Reading operands, guarding them, and calling out with them.
#include "pycore/classes.h"
#include "pycore/module.h"
#include "pycore/native.h"
#include "recorder.h"

namespace pycore::jit {

Input Recorder::input(Source source) {
    return {state_.get(source.number), thread_.frame->registers()[source.number], source};
}

Input Recorder::right_input() {
    return instruction_.has(OperandKind::Constant) ? known(instruction_.constant()) : input(1);
}

Inputs Recorder::listed_inputs() {
    Inputs inputs;
    inputs.reserve(instruction_.list_length());
    for (size_t position = 0; position < instruction_.list_length(); ++position)
        inputs.push_back(input(instruction_.listed_source(position)));
    return inputs;
}

Held Recorder::take(const Input& input) {
    return input.source.is_consumed ? state_.take(input.source.number) : Held{state_.resolve(input.id), false};
}

bool Recorder::give(Id result, std::span<const Input> operands, bool is_owned) {
    if (!options_.unboxes_floats && lir_.is_float(result)) {
        result = state_.boxed(result);
        is_owned = true;
    }
    for (const Input& operand : operands)
        consume(operand);
    state_.set(instruction_.result(), {result, is_owned});
    return true;
}

Id Recorder::expect_tag(const Input& input) {
    Tag tag = Fact::of(input.seen).tag;
    if (fact(input).tag == tag && tag != Tag::Immediate)
        return state_.resolve(input.id);
    Id value = word(input);
    if (tag == Tag::Int)
        guard(AnyBits, value, 1, Reason::Type);
    else if (tag == Tag::Float)
        guard(NoBits, lir_.with(Op::Subtract, value, 2), 3, Reason::Type);
    else if (tag == Tag::Object)
        guard(NoBits, value, 7, Reason::Type);
    else if (tag == Tag::Bool)
        guard(Equal, lir_.with(Op::Or, value, True.bits() - False.bits()), bits(True), Reason::Type);
    else
        guard(Equal, value, bits(input.seen), Reason::Type);
    return lir_.is_constant(value) ? value : state_.learn(value, {tag});
}

Id Recorder::expect_kind(const Input& input) {
    Id value = expect_tag(input);
    if (!input.seen.is_object() || fact(input).exact_kind == input.seen.object().exact_kind)
        return value;
    value = word(input);
    Kind kind = input.seen.object().exact_kind;
    Place place = member(value, &ObjectHeader::exact_kind, kind == Kind::Module ? Region::Member : Region::Fixed);
    guard(Equal, lir_.load(place), static_cast<int>(kind), Reason::Type);
    return state_.learn(value, Fact::exactly(kind));
}

bool Recorder::expect_shape(const Input& input) {
    if (!input.seen.is_object())
        return false;
    Object& object = input.seen.object();
    Shape& shape = *object.shape;
    if (object.exact_kind > Kind::Object && shape.storage == AttributeStorage::None &&
        &shape == thread_.builtins.shapes[static_cast<size_t>(object.exact_kind)])
        return expect_kind(input);
    if (!jit_.is_settled(*shape.type))
        return false;
    version_of(thread_, shape);
    jit_.depend_on(unit_, *shape.type);
    if (state_.shape_of(input.id) == &shape)
        return true;
    expect_tag(input);
    Id value = word(input);
    guard(Equal, lir_.load(member(value, &ObjectHeader::shape)), lir_.address(&shape), Reason::Shape);
    state_.learn(value, {Tag::Object, object.exact_kind, unit_.number_of(shape)});
    return true;
}

bool Recorder::expect_type(const Input& input) {
    return input.seen.is_object() ? expect_shape(input) : expect_tag(input) != 0;
}

Input Recorder::member_of(const Input& object, size_t position) {
    Id value = expect_kind(object);
    auto offset = static_cast<int32_t>(sizeof(Object) + position * sizeof(Owned));
    const VirtualObject* unmade = state_.virtual_object(value);
    Id id = unmade ? unmade->fields[position].value : lir_.load({value, offset, Region::Fixed});
    if (!unmade)
        state_.anchor(id, value);
    return {id, field_at(object.seen.object(), offset)};
}

bool Recorder::expect_same(Input& input) {
    Value seen = input.seen;
    bool is_watchable = seen.is<Function>() || seen.is<Type>() || seen.is<NativeFunction>() || seen.is<Module>();
    if (!seen.is_small_int() && (!is_watchable || !jit_.is_settled(seen.object())))
        return false;
    if (is_watchable)
        jit_.depend_on(unit_, seen.object());
    if (Id value = word(input); !lir_.is_constant(value) || state_.constant_value(value) != seen) {
        guard(Equal, value, bits(seen), Reason::Callee);
        if (!lir_.is_constant(value))
            state_.replace(value, bits(seen));
    }
    input.id = bits(seen);
    return true;
}

void Recorder::overwrite(const Place& place, Value seen, const Input& value) {
    word(value);
    Id previous = lir_.load(place);
    if (!seen.is_object() && state_.fact(previous).tag == Tag::Unknown && state_.retries == 0) {
        guard(AnyBits, previous, 7, Reason::Type);
        state_.learn(previous, {Tag::Immediate});
    }
    lir_.store(place, state_.own(take(value)));
    state_.drop({previous, true});
}

void Recorder::call_if_equal(Id left, Id right, Node function, Id argument) {
    lir_.append({.op = Op::CallIfEqual, .a = left, .b = right, .c = argument, .bits = function.bits});
}

Id Recorder::call_checked(Node function, std::initializer_list<Id> arguments) {
    Id result = call(function, arguments);
    expect_flag(lir_.append({.op = Op::Succeeded}), true, Reason::Raise);
    return result;
}

Id Recorder::call_changing(Node function, std::initializer_list<Id> arguments) {
    state_.take_counts();
    lir_.forget_loads();
    state_.needs_attention = true;
    return call_checked(function, arguments);
}

void Recorder::begin_opaque() {
    lir_.append({.op = Op::BeginOpaque, .bits = reinterpret_cast<uint64_t>(&unit_.calls_out)});
}

void Recorder::end_opaque() {
    lir_.append({.op = Op::EndOpaque, .bits = reinterpret_cast<uint64_t>(&unit_.calls_out)});
    state_.forget_after_opaque_call();
}

bool Recorder::give_opaquely(Node function, std::initializer_list<Id> arguments, std::span<const Input> operands) {
    lir_.store(member(state_.frame_address(), &Frame::pc, Region::Volatile), lir_.address(instruction_.pc()));
    begin_opaque();
    Id result = call(function, arguments);
    Id has_succeeded = lir_.append({.op = Op::Succeeded});
    end_opaque();
    expect_flag(has_succeeded, true, Reason::Raise);
    // A native operator that declines has done nothing, so the interpreter may start again.
    if (instruction_.has(OperandKind::Operator))
        guard(NotEqual, result, bits(NotImplemented), Reason::Lookup);
    // It may have been written through f_locals.
    if (instruction_.result() < state_.scope().code->local_count)
        state_.forget(instruction_.result());
    return give(result, operands, true);
}

Id Recorder::in_scratch(std::span<const Input> values) {
    int32_t offset = 0;
    for (const Input& value : values)
        lir_.store({lir_.scratch(), std::exchange(offset, offset + 8), Region::Volatile}, word(value));
    return lir_.scratch();
}

}  // namespace pycore::jit
