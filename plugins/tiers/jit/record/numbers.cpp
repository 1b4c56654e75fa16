// Unary and binary operators. Ints stay tagged, as 2n + 1, and floats are raw.
#include <cmath>

#include "pycore/classes.h"
#include "pycore/operations.h"
#include "recorder.h"

namespace pycore::jit {
namespace {

using enum BinaryOp;

constexpr int64_t most_limbs = 1 << 16;
constexpr int64_t exact_in_float = int64_t{1} << 53;

int64_t small_number(Value value) { return value.is_bool() ? value.as_bool() : value.as_small_int(); }
bool is_real(Value value) { return is_small(value) || is_exact_float(value); }
double real_number(Value value) {
    return is_small(value) ? static_cast<double>(small_number(value)) : float_value(value);
}
bool is_sequence(Value value) { return value.is_exact<Str>() || value.is_exact<List>() || value.is_exact<Tuple>(); }

// Whether the result is a small int, or a float that int_arithmetic() gets right.
bool stays_small(BinaryOp op, int64_t left, int64_t right) {
    auto fits = [](__int128 number) { return number >= Value::small_int_min && number <= Value::small_int_max; };
    switch (op) {
    case Add:
        return fits(left + right);
    case Subtract:
        return fits(left - right);
    case Multiply:
        return fits(__int128{left} * right);
    case TrueDivide:
        return right != 0 && std::abs(left) < exact_in_float && std::abs(right) < exact_in_float;
    case FloorDivide:
    case Modulo:
        return right > 0;
    case Power:
        return right == 2 && fits(__int128{left} * left);
    case ShiftLeft:
        return right >= 0 && right < 63 && fits(left * (__int128{1} << right));
    case ShiftRight:
        return right >= 0 && right < 63;
    default:
        return op == And || op == Or || op == Xor;
    }
}

}  // namespace

Id Recorder::int_of(const Input& input) {
    expect_tag(input);
    return input.seen.is_bool() ? lir_.apply(Op::Tag, truth_of(input)) : state_.resolve(input.id);
}

Id Recorder::real_of(const Input& input) {
    if (lir_.is_float(input.id))
        return input.id;
    if (is_small(input.seen))
        return lir_.apply(Op::ToFloat, lir_.apply(Op::Untag, int_of(input)));
    Id value = expect_kind(input);
    if (!input.seen.is_object())
        return state_.real(value);
    return lir_.apply(Op::BitsToFloat, lir_.load(member(value, &Float::value, Region::Fixed)));
}

void Recorder::expect_exact_in_float(const Input& input) {
    if (input.seen.is_small_int()) {
        Id shifted = lir_.with(Op::ShiftRight, int_of(input), 54);
        guard(Below, lir_.with(Op::Add, shifted, 1), 2, Reason::Range);
    }
}

// The divisor is positive. All are tagged.
Id Recorder::divide_ints(bool wants_remainder, Id left, Id right, bool is_negative) {
    uint64_t known = lir_.is_constant(right) ? lir_.number(right) >> 1 : 0;
    if (std::has_single_bit(known)) {
        return wants_remainder ? lir_.with(Op::And, left, static_cast<int64_t>(2 * known - 1))
                               : lir_.with(Op::Or, lir_.with(Op::ShiftRight, left, std::countr_zero(known)), 1);
    }
    Id dividend = lir_.apply(Op::Untag, left);
    Id divisor = lir_.apply(Op::Untag, right);
    // The floor of a negative n over d is the complement of ~n / d.
    Id sign = lir_.constant(0);
    if (is_negative || state_.retries > 0)
        sign = lir_.with(Op::ShiftRight, left, 63);
    else
        guard(Greater, left, 0, Reason::Range);
    Id magnitude = lir_.apply(Op::Xor, dividend, sign);
    if (known == 0 && wants_remainder && magnitude == dividend)
        return lir_.apply(Op::Tag, lir_.apply(Op::Remainder, dividend, divisor));
    Id quotient = 0;
    if (known == 0) {
        quotient = lir_.apply(Op::Divide, magnitude, divisor);
    } else {
        // The reciprocal, rounded up, is near enough for any dividend below 2^63.
        int shift = std::bit_width(known) - 1;
        auto reciprocal = static_cast<int64_t>((static_cast<unsigned __int128>(1) << (64 + shift)) / known + 1);
        quotient = lir_.with(Op::ShiftRightUnsigned, lir_.with(Op::MultiplyHigh, magnitude, reciprocal), shift);
    }
    quotient = lir_.apply(Op::Xor, quotient, sign);
    return lir_.apply(Op::Tag, wants_remainder
                                   ? lir_.apply(Op::Subtract, dividend, lir_.apply(Op::Multiply, quotient, divisor))
                                   : quotient);
}

Id Recorder::int_arithmetic(BinaryOp op, const Input& left, const Input& right) {
    Id first = int_of(left);
    Id second = int_of(right);
    if (lir_.is_constant(first) && lir_.is_constant(second) && op != TrueDivide && !left.seen.is_bool())
        return bits(int_binary(thread_, op, left.seen, right.seen).take());
    if (lir_.is_constant(first) && (op == Add || op == Multiply))
        std::swap(first, second);
    auto untagged = [&](Id tagged) { return lir_.apply(Op::Untag, tagged); };
    auto doubled = [&](Id tagged) { return lir_.with(Op::Subtract, tagged, 1); };
    auto multiply = [&](Id a, Id b) {
        return lir_.with(Op::Add, state_.exactly(Op::MultiplyExactly, doubled(a), untagged(b)), 1);
    };
    Id result = 0;
    switch (op) {
    case Add:
    case Subtract:
        result = state_.exactly(op == Add ? Op::AddExactly : Op::SubtractExactly, first, doubled(second));
        break;
    case Multiply:
        result = multiply(first, second);
        break;
    case Power:
        guard(Equal, second, bits(right.seen), Reason::Range);
        result = multiply(first, first);
        break;
    case TrueDivide:
        expect_exact_in_float(left);
        expect_exact_in_float(right);
        guard(NotEqual, second, bits(Value::small_int(0)), Reason::Range);
        return lir_.apply(Op::FloatDivide, real_of(left), real_of(right));
    case FloorDivide:
    case Modulo:
        guard(Greater, second, bits(Value::small_int(0)), Reason::Range);
        result = divide_ints(op == Modulo, first, second, small_number(left.seen) < 0);
        break;
    case ShiftLeft:
        guard(Below, untagged(second), 63, Reason::Range);
        result = lir_.apply(Op::ShiftLeft, doubled(first), untagged(second));
        guard(Equal, lir_.apply(Op::ShiftRight, result, untagged(second)), doubled(first), Reason::Range);
        result = lir_.with(Op::Add, result, 1);
        break;
    case ShiftRight:
        guard(Below, untagged(second), 63, Reason::Range);
        result = lir_.with(Op::Or, lir_.apply(Op::ShiftRight, first, untagged(second)), 1);
        break;
    case Xor:
        result = lir_.apply(Op::Xor, first, doubled(second));
        break;
    default:
        result = lir_.apply(op == And ? Op::And : Op::Or, first, second);
    }
    if (left.seen.is_bool() && right.seen.is_bool() && (op == And || op == Or || op == Xor))
        return lir_.apply(Op::Boolean, untagged(result));
    return state_.learn(result, {Tag::Int});
}

Id Recorder::float_arithmetic(BinaryOp op, const Input& left, const Input& right) {
    bool is_plain = op == Add || op == Subtract || op == Multiply ||
                    (op == TrueDivide && real_number(right.seen) != 0) ||
                    (op == Power && std::isfinite(std::pow(real_number(left.seen), real_number(right.seen))));
    if (!is_plain)
        return 0;
    Id first = real_of(left);
    Id second = real_of(right);
    if (op == Power) {
        bool is_square = lir_[second].op == Op::FloatConstant && real_number(right.seen) == 2;
        Id power = is_square ? call(call_of(square_as_pow, Op::FloatCall), {first})
                             : call(call_of(static_cast<double (*)(double, double)>(std::pow), Op::FloatCall),
                                    {first, second});
        expect_finite(power);
        return power;
    }
    if (op == TrueDivide && lir_[second].op != Op::FloatConstant)
        guard(NotEqual, second, lir_.real(0), Reason::Range);
    Op machine_op = op == Add        ? Op::FloatAdd
                    : op == Subtract ? Op::FloatSubtract
                    : op == Multiply ? Op::FloatMultiply
                                     : Op::FloatDivide;
    size_t earlier = lir_.size();
    Id result = lir_.apply(machine_op, first, second);
    // Two sums that give a NaN give two objects, which are unequal even inside lists.
    if (result < earlier)
        guard(Equal, result, result, Reason::Range);
    return result;
}

void Recorder::expect_finite(Id real) {
    Id difference = lir_.apply(Op::FloatSubtract, real, real);
    guard(Equal, difference, difference, Reason::Range);
}

Id Recorder::absolute(const Input& number) {
    if (is_exact_float(number.seen)) {
        Id cleared = lir_.with(Op::And, lir_.apply(Op::FloatToBits, real_of(number)), INT64_MAX);
        return lir_.append({.op = Op::BitsToFloat, .a = cleared});  // Not shared, as each NaN is new.
    }
    if (number.seen.is_exact<Complex>())
        return complex_magnitude(number);
    if (!number.seen.is_small_int() || number.seen.as_small_int() == Value::small_int_min)
        return 0;
    Id value = int_of(number);
    Id negated = state_.exactly(Op::SubtractExactly, lir_.constant(2), value);
    return state_.learn(lir_.apply(Op::Select, lir_.compare(Less, value, lir_.constant(0)), negated, value),
                        {Tag::Int});
}

// The caller has seen that it is of a modest size.
Id Recorder::truncated(Id real) {
    Id whole = lir_.apply(Op::Truncate, real);
    guard(Below, lir_.with(Op::Add, lir_.with(Op::ShiftRight, whole, 53), 1), 2, Reason::Range);
    return whole;
}

bool Recorder::unary() {
    Input operand = input();
    auto op = static_cast<UnaryOp>(instruction_.immediate());
    if (op == UnaryOp::Negative && is_exact_float(operand.seen)) {
        Id flipped = lir_.with(Op::Xor, lir_.apply(Op::FloatToBits, real_of(operand)), INT64_MIN);
        return give(lir_.append({.op = Op::BitsToFloat, .a = flipped}), {operand});  // Not shared, as each NaN is new.
    }
    if (op > UnaryOp::Invert)
        return false;
    if (!operand.seen.is_small_int() || operand.seen.as_small_int() == Value::small_int_min)
        return call_special(unary_method_name(thread_, op), {operand}, Link::Unary);
    Id value = int_of(operand);
    if (op == UnaryOp::Negative)
        value = state_.exactly(Op::SubtractExactly, lir_.constant(2), value);
    else if (op == UnaryOp::Invert)
        value = lir_.with(Op::Xor, value, -2);
    return give(state_.learn(value, {Tag::Int}), {operand});
}

bool Recorder::binary() {
    bool has_left_constant = instruction_.opcode().layout.kinds[1] == OperandKind::Constant;
    Input left = has_left_constant ? known(instruction_.constant()) : input();
    Input right = has_left_constant ? input() : right_input();
    auto [op, is_in_place] = instruction_.binary_operator();
    bool are_small = is_small(left.seen) && is_small(right.seen);
    bool are_reals = !are_small && is_real(left.seen) && is_real(right.seen);
    if (op == ClassicDivide && (are_small || are_reals))
        op = are_small ? FloorDivide : TrueDivide;

    bool is_wide = state_.virtual_object(left.id) || state_.virtual_object(right.id);
    if (are_small && !is_wide && stays_small(op, small_number(left.seen), small_number(right.seen)))
        return give(int_arithmetic(op, left, right), {left, right});
    bool is_complex = left.seen.is_exact<Complex>() || right.seen.is_exact<Complex>();
    if (Id result = are_reals    ? float_arithmetic(op, left, right)
                    : is_complex ? complex_arithmetic(op, left, right)
                                 : wide_arithmetic(op, left, right))
        return give(result, {left, right});
    if (op == Add && left.seen.is_exact<Str>() && right.seen.is_exact<Str>())
        return concatenate(left, right);

    // Native code serves no signal, so what may take long is left to the interpreter.
    auto is_modest = [](Value seen) {
        return seen.is_small_int() || (seen.is_exact<Int>() && seen.as<Int>().capacity < most_limbs);
    };
    bool are_numbers = are_reals || (is_modest(left.seen) && is_modest(right.seen) && op != Power);
    bool builds_sequence =
        !is_in_place && is_sequence(left.seen) &&
        (op == Add ? Fact::of(left.seen) == Fact::of(right.seen) : op == Multiply && right.seen.is_small_int());
    if ((are_numbers && op != MatrixMultiply && op != ClassicDivide) || builds_sequence) {
        for (const Input& each : {left, right}) {
            expect_kind(each);
            if (each.seen.is<Int>())
                guard(Below, lir_.load(member(word(each), &Int::capacity, Region::Fixed)), most_limbs, Reason::Range);
        }
        Id code = lir_.constant(static_cast<int>(op));
        Id result = call_checked(call_of(runtime::arithmetic), {lir_.thread(), code, word(left), word(right)});
        return give(builds_sequence ? state_.learn(result, Fact::of(left.seen)) : result, {left, right}, true);
    }
    return call_binary_slot({op, is_in_place}, left, right) || call_binary_method({op, is_in_place}, left, right);
}

// Of a native type that has the first turn, such as a set or a Decimal. A direct call costs less than a step.
bool Recorder::call_binary_slot(Operator which, const Input& left, const Input& right) {
    const Type& type = type_of(thread_, left.seen);
    BinarySlot slot = type.slots.binary[which.op];
    bool is_right_plain = !right.seen.is_object() || &type_of(thread_, right.seen) == &type;
    if (!left.seen.is_object() || left.seen.is<Str>() || type.has(IsClass) || type.has(HasOwnModel) || !slot ||
        (which.is_in_place && type.slots.in_place[which.op]) || !is_right_plain ||
        (state_.retries > 0 && start_.reason == Reason::Lookup) || !expect_shape(left) || !expect_type(right))
        return false;
    const Input operands[] = {left, right};
    Id first = word(left);
    Id second = word(right);
    state_.settle();
    return give_opaquely(call_of(slot), {lir_.thread(), first, second}, operands);
}

bool Recorder::call_binary_method(Operator which, const Input& left, const Input& right) {
    auto [op, is_in_place] = which;
    uint64_t detail = Operator::code(op, is_in_place);
    // A number has no answer for an instance that is no number.
    if (is_real(left.seen) && right.seen.has_kind(Kind::Object))
        return expect_kind(left) &&
               call_special(reflected_method_name(thread_, op), {right, left}, Link::Reflected, detail);
    const Slots& slots = type_of(thread_, left.seen).slots;
    if (is_in_place && (slots.in_place[op] || slots.concat_in_place || slots.repeat_in_place))
        return call_special(in_place_method_name(thread_, op), {left, right}, Link::InPlace, detail);
    return call_operator(Link::Binary, detail, binary_method_name(thread_, op), left, right);
}

bool Recorder::concatenate(const Input& left, const Input& right) {
    Id first = expect_kind(left);
    Id second = expect_kind(right);
    // Stack code copies a local to a temporary first. The interpreter knows how to grow it in place even so.
    if (left.source.is_consumed && state_.scope().bytecode->at(next_).instruction.opcode().traits & Copies)
        return false;
    bool is_overwritten =
        instruction_.opcode().layout.kinds[1] == OperandKind::Source && left.source.number == instruction_.result();
    if (lir_.is_constant(first) || !(left.source.is_consumed || is_overwritten) || left.seen == right.seen) {
        Id joined = call_checked(call_of(concat), {lir_.thread(), first, second});
        return give(state_.learn(joined, Fact::exactly(Kind::Str)), {left, right}, true);
    }
    guard(NotEqual, first, second, Reason::Range);
    state_.take_counts(State::Counts::Exact);
    Id grown = call_checked(call_of(runtime::append_text), {lir_.thread(), first, second});
    state_.take(left.source.number);
    return give(state_.learn(grown, Fact::exactly(Kind::Str)), {right}, true);
}

bool Recorder::call_operator(Link link, uint64_t detail, Str& name, const Input& left, const Input& right) {
    const Type& left_type = type_of(thread_, left.seen);
    const Type& right_type = type_of(thread_, right.seen);
    // A subclass on the right may have the first turn.
    if (&left_type != &right_type && right_type.is_subtype_of(left_type))
        return false;
    return special_method(left, name) && expect_type(right) && call_special(name, {left, right}, link, detail);
}

}  // namespace pycore::jit
