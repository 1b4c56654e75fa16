// Ints of up to 128 bits as pairs of words, for hashes and random number generators: `(x * k + c) & mask` makes no
// object on the way. A bound on each one's size is kept, so nothing here can overflow.
#include "pycore/arithmetic.h"
#include "pycore/semantics.h"
#include "recorder.h"

namespace pycore::jit {
namespace {

using enum BinaryOp;

constexpr int word_bits = 64;
constexpr int small_bits = 62;

// Read in place of an object when the value is small, so that neither case needs a branch.
constexpr struct {
    ObjectHeader header{.exact_kind = Kind::Int};
    int32_t signed_size = 1;
    uint32_t capacity = 1;
    uint64_t limb = 0;
} stand_in;

bool is_long(Value value) { return value.is<Int>() && value.object().shape->type->has(IsWide); }

}  // namespace

// In two's complement. The magnitude is at most 2^bits, and is less if it is not signed.
struct Recorder::Wide {
    Id low;
    Id high;
    int bits;
    bool is_signed = false;
};

std::optional<Recorder::Wide> Recorder::widen(const Input& input) {
    Id zero = lir_.constant(0);
    if (const VirtualObject* object = state_.virtual_object(state_.resolve(input.id)))
        return Wide{object->low, object->high, object->bit_count,
                    object->kind == VirtualKind::SignedWide || object->kind == VirtualKind::SignedLong};
    auto bits = static_cast<int>(std::min<uint64_t>(int_bit_length(input.seen), 256));
    bool is_negative = int_sign(input.seen) < 0;
    if (input.seen.is_small_int() && (is_negative || fact(input).tag == Tag::Int)) {
        Id low = lir_.apply(Op::Untag, int_of(input));
        if (!is_negative)
            guard(GreaterEqual, low, 0, Reason::Range);
        return Wide{low, is_negative ? lir_.with(Op::ShiftRight, low, 63) : zero,
                    lir_.is_constant(low) ? bits : small_bits, is_negative};
    }
    if (lir_.is_constant(input.id) && !is_negative && bits <= 2 * word_bits) {
        IntView number{input.seen};
        return Wide{lir_.constant(static_cast<int64_t>(number.limb(0))),
                    lir_.constant(static_cast<int64_t>(number.limb(1))), bits};
    }
    if (is_negative || bits > word_bits)
        return {};
    if (is_long(input.seen)) {
        if (!expect_shape(input))
            return {};
        // Zero has no limb, but its block has room for one.
        Id size = lir_.load(member(word(input), &Int::signed_size, Region::Fixed));
        guard(Below, size, 2, Reason::Range);
        return Wide{lir_.apply(Op::Multiply, lir_.load({word(input), sizeof(Int), Region::Fixed}), size), zero,
                    word_bits};
    }
    Id value = word(input);
    Id is_small = lir_.compare(AnyBits, value, lir_.constant(1));
    Id object = lir_.apply(Op::Select, is_small, lir_.address(&stand_in), value);
    guard(NoBits, object, 7, Reason::Type);
    guard(Equal, lir_.load(member(object, &ObjectHeader::exact_kind, Region::Fixed)), static_cast<int>(Kind::Int),
          Reason::Type);
    guard(Equal, lir_.load(member(object, &Int::signed_size, Region::Fixed)), 1, Reason::Range);
    guard(GreaterEqual, value, 0, Reason::Range);  // True of any pointer.
    Id limb = lir_.load({object, sizeof(Int), Region::Fixed});
    return Wide{lir_.apply(Op::Select, is_small, lir_.apply(Op::Untag, value), limb), zero, word_bits};
}

std::optional<Recorder::Wide> Recorder::shift_wide(BinaryOp op, const Wide& left, const Input& count) {
    if (!count.seen.is_small_int() || static_cast<uint64_t>(count.seen.as_small_int()) >= word_bits)
        return {};
    Id places = lir_.apply(Op::Untag, int_of(count));
    guard(Below, places, word_bits, Reason::Range);
    int known = lir_.is_constant(places) ? static_cast<int>(lir_.number(places)) : -1;
    // By 64 - places, in two steps since a shift by 64 is one by 0.
    auto crossing = [&](Op shift, Id from) {
        if (known > 0)
            return lir_.with(shift, from, word_bits - known);
        return lir_.apply(shift, lir_.with(shift, from, 1), lir_.with(Op::Xor, places, word_bits - 1));
    };
    auto shifted = [&](Op shift, Id from) {
        return lir_.is_constant(from) && lir_.number(from) == 0 ? from : lir_.apply(shift, from, places);
    };
    if (op == ShiftLeft) {
        Id high = lir_.apply(Op::Or, shifted(Op::ShiftLeft, left.high), crossing(Op::ShiftRightUnsigned, left.low));
        return Wide{shifted(Op::ShiftLeft, left.low), high, left.bits + (known < 0 ? word_bits - 1 : known),
                    left.is_signed};
    }
    Id low = lir_.apply(Op::Or, shifted(Op::ShiftRightUnsigned, left.low), crossing(Op::ShiftLeft, left.high));
    return Wide{low, shifted(left.is_signed ? Op::ShiftRight : Op::ShiftRightUnsigned, left.high),
                std::max(left.bits - std::max(known, 0), 0), left.is_signed};
}

std::optional<Recorder::Wide> Recorder::combine_wide(BinaryOp op, const Wide& left, const Wide& right) {
    bool is_signed = left.is_signed || right.is_signed;
    int longer = std::max(left.bits, right.bits);
    Id zero = lir_.constant(0);
    auto each = [&](Op machine_op, int bits, bool may_be_negative) {
        return Wide{lir_.apply(machine_op, left.low, right.low), lir_.apply(machine_op, left.high, right.high), bits,
                    may_be_negative};
    };
    if (op == Add || op == Subtract) {
        Op machine_op = op == Add ? Op::Add : Op::Subtract;
        Wide result = each(machine_op, longer + 1, is_signed || op == Subtract);
        Id carry = op == Add ? lir_.compare(Below, result.low, left.low) : lir_.compare(Below, left.low, right.low);
        result.high = lir_.apply(machine_op, result.high, carry);
        return result;
    }
    if (op == And && !(left.is_signed && right.is_signed))
        return each(Op::And,
                    left.is_signed    ? right.bits
                    : right.is_signed ? left.bits
                                      : std::min(left.bits, right.bits),
                    false);
    if (op == And || op == Or || op == Xor)
        return each(op == And ? Op::And : op == Or ? Op::Or : Op::Xor, longer + is_signed, is_signed);
    if (op == Multiply) {
        // The low 128 bits of the product are all of it, or its bound is refused.
        Id crossed = lir_.apply(Op::Add, lir_.apply(Op::Multiply, left.low, right.high),
                                lir_.apply(Op::Multiply, left.high, right.low));
        return Wide{lir_.apply(Op::Multiply, left.low, right.low),
                    lir_.apply(Op::Add, lir_.apply(Op::MultiplyHigh, left.low, right.low), crossed),
                    left.bits + right.bits, is_signed};
    }
    if (op != Modulo || right.is_signed)
        return {};
    if (lir_.is_constant(right.low) && lir_.is_constant(right.high)) {
        unsigned __int128 modulus =
            static_cast<unsigned __int128>(lir_[right.high].bits) << word_bits | lir_[right.low].bits;
        if (unsigned __int128 mask = modulus - 1; modulus != 0 && (modulus & mask) == 0) {
            Wide masking{lir_.constant(static_cast<int64_t>(mask)),
                         lir_.constant(static_cast<int64_t>(mask >> word_bits)), right.bits - 1};
            return combine_wide(And, left, masking);
        }
    }
    if (left.is_signed || right.bits > word_bits)
        return {};
    guard(NotEqual, right.low, 0, Reason::Range);
    Id remainder = left.bits <= word_bits ? lir_.apply(Op::Remainder, left.low, right.low)
                                          : call(call_of(runtime::wide_remainder), {left.low, left.high, right.low});
    return Wide{remainder, zero, right.bits};
}

Id Recorder::compare_wide(CompareOp op, const Input& left, const Input& right) {
    auto is_word = [](Value seen) {
        return (is_exact_int(seen) || is_long(seen)) && int_sign(seen) >= 0 && int_bit_length(seen) <= word_bits;
    };
    if (!options_.widens_ints || !is_word(left.seen) || !is_word(right.seen))
        return 0;
    std::optional<Wide> first = widen(left);
    std::optional<Wide> second = widen(right);
    if (!first || !second)
        return 0;
    guard(Equal, lir_.apply(Op::Or, first->high, second->high), 0, Reason::Range);
    if (op == CompareOp::Equal || op == CompareOp::NotEqual)
        return lir_.compare(op == CompareOp::Equal ? Equal : NotEqual, first->low, second->low);
    if (op == CompareOp::Greater || op == CompareOp::LessEqual)
        std::swap(first, second);
    return lir_.compare(op == CompareOp::Less || op == CompareOp::Greater ? Below : AboveEqual, first->low,
                        second->low);
}

Id Recorder::wide_arithmetic(BinaryOp op, const Input& left, const Input& right) {
    bool is_shift = op == ShiftLeft || op == ShiftRight;
    bool is_supported =
        is_shift || op == Add || op == Subtract || op == Multiply || op == And || op == Or || op == Xor || op == Modulo;
    auto is_operand = [](Value seen) { return is_exact_int(seen) || is_long(seen); };
    if (!options_.widens_ints || !is_supported || !is_operand(left.seen) || !is_operand(right.seen) ||
        (op == Modulo && int_sign(right.seen) == 0))
        return 0;
    std::optional<Wide> first = widen(left);
    std::optional<Wide> second = first && !is_shift ? widen(right) : std::nullopt;
    std::optional<Wide> result = second              ? combine_wide(op, *first, *second)
                                 : first && is_shift ? shift_wide(op, *first, right)
                                                     : std::nullopt;
    if (!result || result->bits > 2 * word_bits - 2 * result->is_signed)
        return 0;
    bool gives_long = is_long(left.seen) || is_long(right.seen);
    if (!gives_long && result->bits <= small_bits - result->is_signed)
        return lir_.apply(Op::Tag, result->low);
    if (!gives_long && semantics(thread_).wide_int && result->bits > word_bits - 1 - result->is_signed) {
        // Two ints give a long if they overflow a word, so the trace keeps to what they do now.
        gives_long = is_long(int_binary(thread_, op, left.seen, right.seen).take());
        Id excess = result->is_signed
                        ? lir_.apply(Op::Xor, result->high, lir_.with(Op::ShiftRight, result->low, 63))
                        : lir_.apply(Op::Or, result->high, lir_.with(Op::ShiftRightUnsigned, result->low, 63));
        guard(gives_long ? NotEqual : Equal, excess, 0, Reason::Range);
        result->bits = gives_long ? result->bits : word_bits - 1;
    }
    VirtualKind unsigned_kind = gives_long ? VirtualKind::Long : VirtualKind::Wide;
    VirtualKind signed_kind = gives_long ? VirtualKind::SignedLong : VirtualKind::SignedWide;
    return state_.add_virtual(
        {.kind = result->is_signed ? signed_kind : unsigned_kind,
         .low = result->low,
         .high = result->bits <= word_bits && !result->is_signed ? lir_.constant(0) : result->high,
         .bit_count = static_cast<uint8_t>(result->bits)});
}

}  // namespace pycore::jit
