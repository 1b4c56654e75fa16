// Sums, products and norms. Those of floats carry their rounding errors along, and so round once at the end.
#include <algorithm>
#include <cmath>

#include "math_module.h"
#include "pycore/iterating.h"

namespace pycore::math {
namespace {

// A rounded result, and exactly what the rounding lost.
struct Exact {
    double rounded;
    double error;
};

Exact exact_sum(double a, double b) {
    double sum = a + b;
    double part_of_b = sum - a;
    return {sum, (a - (sum - part_of_b)) + (b - part_of_b)};
}

Exact exact_product(double a, double b) {
    double product = a * b;
    return {product, std::fma(a, b, -product)};
}

// A sum of products, in about three times the precision of a float.
class DotProduct {
public:
    void add(double a, double b) {
        Exact product = exact_product(a, b);
        Exact high = exact_sum(high_, product.rounded);
        Exact with_product = exact_sum(middle_, product.error);
        Exact with_sum = exact_sum(with_product.rounded, high.error);
        high_ = high.rounded;
        middle_ = with_sum.rounded;
        low_ += with_product.error + with_sum.error;
    }
    bool is_finite() const { return std::isfinite(high_); }
    double total() const {
        Exact leading = exact_sum(middle_, high_);
        return low_ + leading.error + leading.rounded;
    }

private:
    double high_ = 0;
    double middle_ = 0;
    double low_ = 0;
};

// Shewchuk's expansion: floats that share no bits, least first, whose sum is exact.
class Expansion {
public:
    // Fails if the sum overflows.
    bool add(double x) {
        size_t kept = 0;
        for (double part : parts_) {
            auto [sum, error] = std::fabs(x) < std::fabs(part) ? ordered_sum(part, x) : ordered_sum(x, part);
            if (error != 0)
                parts_[kept++] = error;
            x = sum;
        }
        parts_.resize(kept);
        if (x != 0)
            parts_.push_back(x);
        return std::isfinite(x);
    }

    double total() const {
        size_t left = parts_.size();
        Exact sum{0, 0};
        while (left > 0 && sum.error == 0)
            sum = ordered_sum(sum.rounded, parts_[--left]);
        // What looks like a tie is broken by the parts below it.
        if (left > 0 && (sum.error < 0) == (parts_[left - 1] < 0)) {
            double away = sum.rounded + 2 * sum.error;
            if (away - sum.rounded == 2 * sum.error)
                return away;
        }
        return sum.rounded;
    }

private:
    static Exact ordered_sum(double larger, double smaller) {
        double sum = larger + smaller;
        return {sum, smaller - (sum - larger)};
    }

    std::vector<double> parts_;
};

Result<double> accurate_sum(Thread& thread, Value iterable) {
    Owned iterator = TRY(get_iterator(thread, iterable));
    Expansion finite;
    double not_finite = 0;
    double infinities = 0;
    while (Owned item = TRY(draw(thread, iterator))) {
        double x = TRY(convert<double>(thread, item, {}));
        if (!std::isfinite(x)) {
            not_finite += x;
            infinities += std::isinf(x) ? x : 0;
            finite = {};
        } else if (!finite.add(x)) {
            return thread.raise(Exc::OverflowError, "intermediate overflow in fsum");
        }
        TRY(thread.poll());
    }
    if (std::isnan(infinities))
        return thread.raise(Exc::ValueError, "-inf + inf in fsum");
    return not_finite != 0 ? not_finite : finite.total();
}

double norm(std::span<const double> coordinates) {
    double largest = 0;
    bool has_nan = false;
    for (double x : coordinates) {
        largest = std::max(largest, std::fabs(x));
        has_nan |= std::isnan(x);
    }
    if (has_nan && !std::isinf(largest))
        return NAN;
    if (std::isinf(largest) || largest == 0 || coordinates.size() == 1)
        return largest;

    // Scaling by a power of two is exact, and keeps the squares in range.
    int exponent = largest > 0x1p-300 && largest < 0x1p300 ? 0 : std::ilogb(largest);
    double squares = 0;
    double lost = 0;
    for (double x : coordinates) {
        double scaled = exponent ? std::scalbn(x, -exponent) : x;
        Exact square = exact_product(scaled, scaled);
        Exact sum = exact_sum(squares, square.rounded);
        squares = sum.rounded;
        lost += sum.error + square.error;
    }
    double root = std::sqrt(squares);
    root += (std::fma(-root, root, squares) + lost) / (2 * root);
    return exponent ? std::scalbn(root, exponent) : root;
}

// `coordinate` gives each by its position.
template <class Coordinate>
Result<double> norm_of(size_t count, Coordinate coordinate) {
    double few[8];
    std::vector<double> many(count > std::size(few) ? count : 0);
    std::span<double> coordinates{many.empty() ? few : many.data(), count};
    for (size_t position = 0; position < count; ++position)
        coordinates[position] = TRY(coordinate(position));
    return norm(coordinates);
}

Result<double> hypotenuse(Thread& thread, Args args) {
    return norm_of(args.count, [&](size_t position) { return convert<double>(thread, args[position], {}); });
}

Result<Ref<Tuple>> as_point(Thread& thread, Value point) {
    return point.is<Tuple>() ? point.as<Tuple>() : Tuple::from_iterable(thread, point);
}

Result<double> distance(Thread& thread, Value from, Value to) {
    Ref<Tuple> p = TRY(as_point(thread, from));
    Ref<Tuple> q = TRY(as_point(thread, to));
    if (p->length() != q->length())
        return thread.raise(Exc::ValueError, "both points must have the same number of dimensions");
    return norm_of(p->length(), [&](Index position) -> Result<double> {
        double start = TRY(convert<double>(thread, (*p)[position], {}));
        return start - TRY(convert<double>(thread, (*q)[position], {}));
    });
}

Result<Owned> product(Thread& thread, Value iterable, Value start) {
    Owned iterator = TRY(get_iterator(thread, iterable));
    Owned total = start;
    while (Owned item = TRY(draw(thread, iterator))) {
        total = TRY(binary(thread, BinaryOp::Multiply, total, item));
        TRY(thread.poll());
    }
    return total;
}

// Adds the product, if one factor is a float, the other is a float or an int, and the sum stays finite.
bool add_floats(Thread& thread, DotProduct& sum, Value p, Value q) {
    auto is_plain = [](Value factor) { return is_exact_float(factor) || is_exact_int(factor) || factor.is_bool(); };
    if (!is_plain(p) || !is_plain(q) || (is_int(p) && is_int(q)))
        return false;
    Result<double> a = to_double(thread, p);
    Result<double> b = to_double(thread, q);
    if (thread.catch_exception(Exc::OverflowError))
        return false;
    DotProduct extended = sum;
    extended.add(a.value(), b.value());
    if (extended.is_finite())
        sum = extended;
    return extended.is_finite();
}

bool is_machine_int(Value value) {
    int64_t number = 0;
    return value.is_small_int() || (is_exact_int(value) && int_fits(value, number));
}

Result<Owned> sum_of_products(Thread& thread, Value p, Value q) {
    Owned left = TRY(get_iterator(thread, p));
    Owned right = TRY(get_iterator(thread, q));
    Owned total = Value::small_int(0);
    // As in CPython, only the first run of floats has the extra precision, and only small ints may come before it.
    enum class Floats : uint8_t { Ahead, Running, Behind } floats = Floats::Ahead;
    DotProduct run;
    for (;;) {
        Owned a = TRY(draw(thread, left));
        Owned b = TRY(draw(thread, right));
        if (a.is_empty() != b.is_empty())
            return thread.raise(Exc::ValueError, "Inputs are not the same length");
        TRY(thread.poll());
        if (floats != Floats::Behind && add_floats(thread, run, a, b)) {
            floats = Floats::Running;
            continue;
        }
        if (floats == Floats::Running)
            total = TRY(binary(thread, BinaryOp::Add, total, make_float(thread, run.total())));
        if (!a)
            return total;
        Owned term = TRY(binary(thread, BinaryOp::Multiply, a, b));
        total = TRY(binary(thread, BinaryOp::Add, total, term));
        if (!is_machine_int(a) || !is_machine_int(b) || !is_machine_int(term) || !is_machine_int(total))
            floats = Floats::Behind;
    }
}

constexpr MethodDef functions[] = {
    method<"dist(p, q, /)", distance>("Gives the Euclidean distance between two points."),
    method<"fsum(seq, /)", accurate_sum>("Adds floats exactly, and rounds once."),
    method<"hypot(*coordinates)", hypotenuse>("Gives the Euclidean distance of a point from the origin."),
    method<"prod(iterable, /, *, start=1)", product>("Multiplies start by the items."),
    method<"sumprod(p, q, /)", sum_of_products>("Adds the products of corresponding items."),
};

}  // namespace

std::span<const MethodDef> summing_functions() { return functions; }

}  // namespace pycore::math
