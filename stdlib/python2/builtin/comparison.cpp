// Three-way comparison, which follows the rich comparisons and gives any two objects an order, and numeric coercion.
#include "builtin.h"

namespace pycore::python2 {
namespace {

using Order = std::optional<int>;  // Nothing if it is undefined so far.

template <class T>
int order_of(const T& left, const T& right) {
    return (right < left) - (left < right);
}

// What __cmp__ gave.
Result<Order> read_order(Thread& thread, Value result, bool is_classic) {
    if (result.is_not_implemented())
        return Order{};
    if (is_int(result))
        return Order{int_sign(result)};
    if (!type_of(thread, result).slots.to_int)
        return thread.raise(Exc::TypeError, is_classic ? "comparison did not return an int" : "an integer is required");
    return Order{int_sign(TRY(int_of(thread, result)))};
}

// A native __cmp__ takes only its own type, so it is not asked here.
Result<Order> ask_cmp(Thread& thread, Value self, Value other) {
    Str& name = thread.name<"__cmp__">();
    if (is_classic_instance(self)) {
        InstanceMethod method = TRY(InstanceMethod::find(thread, self, name));
        return method ? read_order(thread, TRY(method(thread, other)), true) : Order{};
    }
    Owned method = type_of(thread, self).lookup(thread, name);
    if (!method || method.is<NativeFunction>())
        return Order{};
    return read_order(thread, TRY(call_unbound(thread, method, self, Args{&other, 1})), false);
}

Result<Order> ask_both(Thread& thread, Value left, Value right, bool only_classic) {
    if (Order order = !only_classic || is_classic_instance(left) ? TRY(ask_cmp(thread, left, right)) : Order{})
        return order;
    Order mirrored = !only_classic || is_classic_instance(right) ? TRY(ask_cmp(thread, right, left)) : Order{};
    return mirrored ? Order{-*mirrored} : Order{};
}

Result<Order> compare_instances(Thread& thread, Owned left, Owned right) {
    if (TRY(coerce_pair(thread, left, right)) && !is_classic_instance(left) && !is_classic_instance(right))
        return Order{TRY(three_way(thread, left, right))};
    return ask_both(thread, left, right, true);
}

Result<Order> compare_by_methods(Thread& thread, Value left, Value right) {
    if (is_classic_instance(left) || is_classic_instance(right))
        return compare_instances(thread, left, right);
    Str& name = thread.name<"__cmp__">();
    Owned method = type_of(thread, left).lookup(thread, name);
    Value other_method = type_of(thread, right).lookup(thread, name);
    if (!method && !other_method)
        return Order{};
    if (method == other_method && method.is<NativeFunction>())
        return read_order(thread, TRY(call(thread, method, left, right)), false);
    if (Order order = TRY(ask_both(thread, left, right, false)))
        return order;
    return is_int(left) && is_int(right) ? Order{order_of(int_compare(left, right), 0)} : Order{};
}

bool is_number(Thread& thread, Value value) {
    const Slots& slots = type_of(thread, value).slots;
    return slots.to_int || slots.to_float || value.is<Complex>();
}

// None comes first, then numbers, then the rest by the names of their types.
int default_order(Thread& thread, Value left, Value right) {
    const Type& left_type = shown_type(thread, left);
    const Type& right_type = shown_type(thread, right);
    if (&left_type == &right_type)
        return order_of(left.bits(), right.bits());
    if (left.is_none() || right.is_none())
        return left.is_none() ? -1 : 1;
    std::string_view left_name = is_number(thread, left) ? std::string_view{} : left_type.display_name;
    std::string_view right_name = is_number(thread, right) ? std::string_view{} : right_type.display_name;
    return left_name != right_name ? order_of(left_name, right_name) : order_of(&left_type, &right_type);
}

Result<int> compare_at_last(Thread& thread, Value left, Value right) {
    Order order = TRY(compare_by_methods(thread, left, right));
    return order ? *order : default_order(thread, left, right);
}

Result<Owned> ask_rich(Thread& thread, Value self, Value other, CompareOp op) {
    auto slot = type_of(thread, self).slots.compare;
    return slot ? slot(thread, self, other, op) : NotImplemented;
}

// Whether the rich comparisons alone say that the relation holds.
Result<bool> holds_richly(Thread& thread, Value left, Value right, CompareOp op, CompareOp mirrored) {
    const Type& left_type = shown_type(thread, left);
    const Type& right_type = shown_type(thread, right);
    if (&left_type != &right_type && right_type.is_subtype_of(left_type)) {
        std::swap(left, right);
        std::swap(op, mirrored);
    }
    Owned result = TRY(ask_rich(thread, left, right, op));
    if (result.is_not_implemented())
        result = TRY(ask_rich(thread, right, left, mirrored));
    return !result.is_not_implemented() && TRY(is_true(thread, result));
}

}  // namespace

Result<Owned> compare_last(Thread& thread, CompareOp op, Value left, Value right) {
    bool is_equality = op == CompareOp::Equal || op == CompareOp::NotEqual;
    if (Order order = TRY(compare_by_methods(thread, left, right)))
        return Value::boolean(holds(op, *order, 0));
    if (is_equality)
        return Value::boolean((left == right) == (op == CompareOp::Equal));
    auto is_builtin_number = [](Value value) { return is_int(value) || is_float(value) || value.is<Complex>(); };
    if ((left.is<Complex>() || right.is<Complex>()) && is_builtin_number(left) && is_builtin_number(right))
        return thread.raise(Exc::TypeError, "no ordering relation is defined for complex numbers");
    return Value::boolean(holds(op, default_order(thread, left, right), 0));
}

Result<int> three_way(Thread& thread, Value left, Value right) {
    using enum CompareOp;
    if (left == right)
        return 0;
    if (left.is_small_int() && right.is_small_int())
        return order_of(left.as_small_int(), right.as_small_int());
    if (left.is_small_float() && right.is_small_float())
        return order_of(left.as_small_float(), right.as_small_float());
    if (left.is_exact<Str>() && right.is_exact<Str>())
        return order_of(left.as<Str>().compare(right.as<Str>()), 0);
    TRY(thread.check_stack(" in cmp"));
    if (&shown_type(thread, left) == &shown_type(thread, right)) {
        if (Order order = TRY(compare_by_methods(thread, left, right)))
            return *order;
    }
    if (TRY(holds_richly(thread, left, right, Equal, Equal)))
        return 0;
    if (left.is<Complex>() || right.is<Complex>())
        TRY(compare(thread, Less, left, right));
    if (TRY(holds_richly(thread, left, right, Less, Greater)))
        return -1;
    if (TRY(holds_richly(thread, left, right, Greater, Less)))
        return 1;
    return compare_at_last(thread, left, right);
}

Result<bool> coerce_by_method(Thread& thread, Owned& self, Owned& other) {
    Owned method = TRY(find_special(thread, self, thread.name<"__coerce__">()));
    Owned pair = method ? TRY(call(thread, method, other)) : Owned{None};
    if (pair.is_none() || pair.is_not_implemented())
        return false;
    if (!pair.is<Tuple>() || pair.as<Tuple>().length() != 2)
        return thread.raise(Exc::TypeError, is_classic_instance(self) ? "coercion should return None or 2-tuple"
                                                                      : "__coerce__ didn't return a 2-tuple");
    self = pair.as<Tuple>()[0];
    other = pair.as<Tuple>()[1];
    return true;
}

Result<bool> coerce_pair(Thread& thread, Owned& left, Owned& right) {
    if (const Type& type = type_of(thread, left);
        &type == &type_of(thread, right) && !type.has(IsClass) && !left.is<Str>())
        return true;
    return TRY(coerce_by_method(thread, left, right)) || TRY(coerce_by_method(thread, right, left));
}

}  // namespace pycore::python2
