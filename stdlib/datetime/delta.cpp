// timedelta. Arithmetic goes through its microseconds as a Python int, so it is exact at any size.
#include <cmath>

#include "datetime.h"
#include "pycore/arithmetic.h"

namespace pycore::datetime {
namespace {

Result<Ref<Delta>> make_delta_as(Thread& thread, Type& cls, __int128 micros) {
    // In one word, the division is a multiplication.
    auto narrow = static_cast<int64_t>(micros);
    __int128 days = narrow == micros ? narrow / micros_per_day - (narrow % micros_per_day < 0)
                                     : floor_divide(micros, micros_per_day);
    if (days < INT32_MIN || days > INT32_MAX)
        return thread.raise(Exc::OverflowError, "Python int too large to convert to C int");
    if (days < -most_days || days > most_days)
        return thread.raise(Exc::OverflowError, "days={}; must have magnitude <= {}", static_cast<int>(days),
                            most_days);
    auto within_day = static_cast<int64_t>(micros - days * micros_per_day);
    Ref<Delta> delta = make_as<Delta>(thread, cls);
    delta->days = static_cast<int>(days);
    delta->seconds = static_cast<int>(within_day / micros_per_second);
    delta->microseconds = static_cast<int>(within_day % micros_per_second);
    return delta;
}

// Saturates far beyond the range of a timedelta.
__int128 to_wide(Value integer) {
    IntView view{integer};
    __int128 magnitude = view.bit_length() > 120 ? __int128{1} << 120 : __int128{view.limb(1)} << 64 | view.limb(0);
    return view.negative ? -magnitude : magnitude;
}

Owned micros_of(Thread& thread, Value delta) { return make_int(thread, delta.as<Delta>().micros()); }

// Whole microseconds, and the fractions of one that floats have left over.
class Total {
public:
    Result<void> add(Thread& thread, const char* unit, Value amount, int64_t micros_per_unit) {
        if (is_int(amount))
            return add_whole(thread, amount, micros_per_unit);
        if (!is_float(amount))
            return thread.raise(Exc::TypeError, "unsupported type for timedelta {} component: {}", unit,
                                TypeName{amount});
        double whole = 0;
        double fraction = std::modf(float_value(amount), &whole);
        TRY(add_whole(thread, TRY(int_from_double(thread, whole)), micros_per_unit));
        leftover_ += std::modf(fraction * static_cast<double>(micros_per_unit), &whole);
        return add_whole(thread, Value::small_int(static_cast<int64_t>(whole)), 1);
    }

    __int128 rounded_to_even() const {
        __int128 whole = to_wide(whole_);
        auto parity = static_cast<int>(whole & 1);
        return whole - parity + static_cast<int>(std::nearbyint(leftover_ + parity));
    }

private:
    Result<void> add_whole(Thread& thread, Value amount, int64_t factor) {
        if (amount != Value::small_int(0))
            whole_ = TRY(int_binary(thread, BinaryOp::Add, whole_,
                                    TRY(int_binary(thread, BinaryOp::Multiply, amount, Value::small_int(factor)))));
        return {};
    }

    Owned whole_ = Value::small_int(0);
    double leftover_ = 0;
};

Result<Ref<Delta>> delta_new(Thread& thread, Type& cls, Value days, Value seconds, Value microseconds,
                             Value milliseconds, Value minutes, Value hours, Value weeks) {
    Total total;
    TRY(total.add(thread, "microseconds", microseconds, 1));
    TRY(total.add(thread, "milliseconds", milliseconds, 1000));
    TRY(total.add(thread, "seconds", seconds, micros_per_second));
    TRY(total.add(thread, "minutes", minutes, 60 * micros_per_second));
    TRY(total.add(thread, "hours", hours, 3600 * micros_per_second));
    TRY(total.add(thread, "days", days, micros_per_day));
    TRY(total.add(thread, "weeks", weeks, 7 * micros_per_day));
    return make_delta_as(thread, cls, total.rounded_to_even());
}

// delta * numerator / denominator, to the nearest microsecond, with ties to even.
Result<Owned> scale(Thread& thread, Value delta, Value numerator, Value denominator) {
    Owned quotient;
    Owned remainder;
    Owned product = TRY(int_binary(thread, BinaryOp::Multiply, micros_of(thread, delta), numerator));
    TRY(int_divmod(thread, product, denominator, quotient, remainder));
    Owned doubled = TRY(int_binary(thread, BinaryOp::Add, remainder, remainder));
    int past_half = int_compare(doubled, denominator) * int_sign(denominator);
    __int128 micros = to_wide(quotient);
    return make_delta(thread, micros + (past_half > 0 || (past_half == 0 && (micros & 1))));
}

Result<Owned> scale_by_number(Thread& thread, Value delta, Value number, bool divides) {
    Owned ratio;
    if (is_int(number))
        ratio = pack(thread, number, 1);
    else if (is_float(number))
        ratio = TRY(call_method(thread, number, "as_integer_ratio"));
    else
        return NotImplemented;
    if (!ratio.is<Tuple>())
        return thread.raise(Exc::TypeError, "unexpected return type from as_integer_ratio(): expected tuple, not '{}'",
                            TypeName{ratio});
    const Tuple& terms = ratio.as<Tuple>();
    if (terms.length() != 2)
        return thread.raise(Exc::ValueError, "as_integer_ratio() must return a 2-tuple");
    return scale(thread, delta, TRY(to_exact_int(thread, terms[divides])), TRY(to_exact_int(thread, terms[!divides])));
}

Result<Owned> multiply(Thread& thread, Value left, Value right) {
    return left.is<Delta>() ? scale_by_number(thread, left, right, false) : scale_by_number(thread, right, left, false);
}

template <BinaryOp Op>
Result<Owned> operate(Thread& thread, Value left, Value right) {
    if (!left.is<Delta>())
        return NotImplemented;
    if (!right.is<Delta>()) {
        if (Op == BinaryOp::TrueDivide)
            return scale_by_number(thread, left, right, true);
        if (Op != BinaryOp::FloorDivide || !is_int(right))
            return NotImplemented;
        return make_delta(thread, to_wide(TRY(int_binary(thread, Op, micros_of(thread, left), right))));
    }
    Owned result = TRY(int_binary(thread, Op, micros_of(thread, left), micros_of(thread, right)));
    if (Op == BinaryOp::TrueDivide || Op == BinaryOp::FloorDivide)
        return result;
    if (Op == BinaryOp::DivMod)
        return pack(thread, result.as<Tuple>()[0], TRY(make_delta(thread, to_wide(result.as<Tuple>()[1]))));
    return make_delta(thread, to_wide(result));
}

template <UnaryOp Op>
Result<Owned> operate_on_one(Thread& thread, Value self) {
    __int128 micros = self.as<Delta>().micros();
    return make_delta(thread, Op == UnaryOp::Negative || (Op == UnaryOp::Absolute && micros < 0) ? -micros : micros);
}

Result<Ref<Str>> delta_repr(Thread& thread, Value delta) {
    auto& self = delta.as<Delta>();
    std::string arguments;
    for (auto [name, amount] :
         {std::pair{"days=", self.days}, {"seconds=", self.seconds}, {"microseconds=", self.microseconds}}) {
        if (amount != 0)
            arguments.append(arguments.empty() ? "" : ", ").append(name).append(std::to_string(amount));
    }
    return format_str(thread, "{}({})", TypeName{delta}, arguments.empty() ? "0" : arguments);
}

Result<Ref<Str>> delta_str(Thread& thread, Value delta) {
    auto& self = delta.as<Delta>();
    std::string clock =
        TRY(iso_clock(thread, Clock::from_micros(self.seconds * micros_per_second + self.microseconds), "auto"));
    clock.erase(0, clock[0] == '0');
    if (self.days == 0)
        return Str::from(thread, clock);
    return format_str(thread, "{} day{}, {}", self.days, std::abs(self.days) == 1 ? "" : "s", clock);
}

Result<Owned> total_seconds(Thread& thread, Value self) {
    return int_binary(thread, BinaryOp::TrueDivide, micros_of(thread, self), Value::small_int(micros_per_second));
}

Ref<Tuple> reduce(Thread& thread, Delta& self) {
    return pack(thread, type_of(thread, self), pack(thread, self.days, self.seconds, self.microseconds));
}

void delta_slots(Slots& slots) {
    using enum BinaryOp;
    slots.repr = delta_repr;
    slots.str = delta_str;
    slots.hash = [](Thread& thread, Value self) { return hash(thread, micros_of(thread, self)); };
    slots.truth = [](Thread&, Value self) -> Result<bool> { return self.as<Delta>().micros() != 0; };
    slots.compare = [](Thread&, Value self, Value other, CompareOp op) -> Result<Owned> {
        return other.is<Delta>() ? Value::boolean(holds(op, self.as<Delta>().micros(), other.as<Delta>().micros()))
                                 : NotImplemented;
    };
    slots.set_both(Add, operate<Add>);
    slots.set_both(Subtract, operate<Subtract>);
    slots.set_both(Multiply, multiply);
    slots.set_both(TrueDivide, operate<TrueDivide>);
    slots.set_both(FloorDivide, operate<FloorDivide>);
    slots.set_both(Modulo, operate<Modulo>);
    slots.set_both(DivMod, operate<DivMod>);
    slots.unary[UnaryOp::Negative] = operate_on_one<UnaryOp::Negative>;
    slots.unary[UnaryOp::Positive] = operate_on_one<UnaryOp::Positive>;
    slots.unary[UnaryOp::Absolute] = operate_on_one<UnaryOp::Absolute>;
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, days=0, seconds=0, microseconds=0, milliseconds=0, minutes=0, hours=0, weeks=0)",
           delta_new>("Makes the sum of the amounts, which may be floats or negative."),
    method<"total_seconds(self, /)", total_seconds>("Gives the whole duration in seconds."),
    method<"__reduce__(self, /)", reduce>(reduce_doc),
};

constexpr PropertyDef properties[] = {
    field<&Delta::days>("days", "Whole days, which carry the sign."),
    field<&Delta::seconds>("seconds", "Seconds beyond the days."),
    field<&Delta::microseconds>("microseconds", "Microseconds beyond the seconds."),
};

}  // namespace

Result<Ref<Delta>> make_delta(Thread& thread, __int128 micros) {
    return make_delta_as(thread, thread.type<Delta>(), micros);
}

constinit const TypeSpec Delta::spec{.name = "datetime.timedelta",
                                     .doc = "A duration.",
                                     .layout = &layout_of<Delta>,
                                     .flags = Subclassable,
                                     .methods = methods,
                                     .properties = properties,
                                     .slots = delta_slots};

}  // namespace pycore::datetime
