// Complex numbers as pairs of floats.
#include <cmath>

#include "recorder.h"

namespace pycore::jit {

std::pair<Id, Id> Recorder::parts_of(const Input& number) {
    if (!number.seen.is_exact<Complex>())
        return {real_of(number), lir_.real(0)};
    Id value = expect_kind(number);
    if (lir_.is_constant(value))
        return {lir_.real(number.seen.as<Complex>().real), lir_.real(number.seen.as<Complex>().imag)};
    const VirtualObject* unmade = state_.virtual_object(value);
    Id real = unmade ? unmade->low : lir_.load(member(value, &Complex::real, Region::Fixed));
    Id imaginary = unmade ? unmade->high : lir_.load(member(value, &Complex::imag, Region::Fixed));
    return {lir_.apply(Op::BitsToFloat, real), lir_.apply(Op::BitsToFloat, imaginary)};
}

Id Recorder::make_complex(Id real, Id imaginary) {
    return state_.add_virtual({.kind = VirtualKind::Complex,
                               .low = lir_.apply(Op::FloatToBits, real),
                               .high = lir_.apply(Op::FloatToBits, imaginary)});
}

Id Recorder::complex_arithmetic(BinaryOp op, const Input& left, const Input& right) {
    auto is_operand = [](Value value) {
        return value.is_exact<Complex>() || value.is_small_int() || is_exact_float(value);
    };
    if ((op != BinaryOp::Add && op != BinaryOp::Subtract && op != BinaryOp::Multiply) || !is_operand(left.seen) ||
        !is_operand(right.seen))
        return 0;
    auto [a, b] = parts_of(left);
    auto [c, d] = parts_of(right);
    if (op != BinaryOp::Multiply) {
        Op each = op == BinaryOp::Add ? Op::FloatAdd : Op::FloatSubtract;
        return make_complex(lir_.apply(each, a, c), lir_.apply(each, b, d));
    }
    auto times = [&](Id first, Id second) { return lir_.apply(Op::FloatMultiply, first, second); };
    return make_complex(lir_.apply(Op::FloatSubtract, times(a, c), times(b, d)),
                        lir_.apply(Op::FloatAdd, times(a, d), times(b, c)));
}

Id Recorder::complex_magnitude(const Input& number) {
    if (!std::isfinite(std::hypot(number.seen.as<Complex>().real, number.seen.as<Complex>().imag)))
        return 0;
    auto [real, imaginary] = parts_of(number);
    Id magnitude = call(call_of(static_cast<double (*)(double, double)>(std::hypot), Op::FloatCall), {real, imaginary});
    expect_finite(magnitude);
    return magnitude;
}

}  // namespace pycore::jit
