// Comparisons, identity, membership and `not`, each fused with the jump that usually follows.
#include "items.h"
#include "pycore/items.h"
#include "pycore/set.h"
#include "pycore/str_comparison.h"

namespace pycore::handlers {
namespace {

using enum CompareOp;

constexpr const char* comparison_labels[] = {"LESS", "LESS_EQUAL", "EQUAL", "NOT_EQUAL", "GREATER", "GREATER_EQUAL"};

template <class Right>
Step compare_op(Thread& thread, Value left, Right right, CompareOp op) {
    return resolve_compare(thread, op, left, right);
}

template <CompareOp Op, class Right>
PYCORE_INLINE Step compare_ints(SmallInt left, Right right, Only<Op>) {
    return Step::boolean(holds(Op, left.tagged(), right.tagged()));
}

// An int that a float cannot hold exactly must be compared as an int.
template <CompareOp Op, class Left, class Right>
PYCORE_INLINE Step compare_floats(Left left, Right right, Only<Op>) {
    auto is_inexact = [](Value value) {
        return value.is_small_int() && static_cast<uint64_t>(value.as_small_int() + (int64_t{1} << 53)) >> 54 != 0;
    };
    if (is_inexact(left) || is_inexact(right)) [[unlikely]]
        return Step::miss();
    return Step::boolean(holds(Op, left.number(), right.number()));
}

struct ExactStr : Value {
    static bool accepts(Value value) { return value.is_exact<Str>(); }
    operator const Str&() const { return as<Str>(); }
};

template <CompareOp Op, class Right>
PYCORE_INLINE Step compare_strs(Str& left, Right right, Only<Op>) {
    const Str& other = right;
    if constexpr (Op != Equal && Op != NotEqual)
        return Step::boolean(holds(Op, order_of_texts(left, other), 0));
    return Step::boolean((&left == &other || is_same_text(left, other)) == (Op == Equal));
}

// Objects that keep object's own comparison, such as enum members, are equal only to themselves.
bool are_compared_by_identity(Thread& thread, Value left, Value right, CompareOp op) {
    auto by_identity = thread.type(Kind::Object).slots.compare;
    return (op == Equal || op == NotEqual) && type_of(thread, left).slots.compare == by_identity &&
           type_of(thread, right).slots.compare == by_identity;
}
PYCORE_INLINE Step compare_identities(Thread& thread, Value left, Value right, CompareOp op) {
    return are_compared_by_identity(thread, left, right, op) ? Step::boolean((left == right) == (op == Equal))
                                                             : Step::miss();
}
constexpr auto identity_form = form<compare_identities, are_compared_by_identity>("COMPARE_IDENTITIES");

PYCORE_INLINE Step compare_two_tuples(Thread& thread, Tuple& left, Tuple& right, CompareOp op) {
    // Most are decided by their first items.
    if (left.length() > 0 && right.length() > 0 && left[0] != right[0] && left[0].is_small_int() &&
        right[0].is_small_int())
        return Step::boolean(holds(op, left[0].as_small_int(), right[0].as_small_int()));
    return compare_tuples(thread, left, right, op);
}

template <CompareOp Op, class Right>
consteval Label label(const char* operands) {
    return {comparison_labels[static_cast<size_t>(Op)], operands, constant_suffix<Value, Right>};
}
template <CompareOp Op, class Right>
constexpr auto ints = form<compare_ints<Op, Right>>(label<Op, Right>("_INTS"));
template <CompareOp Op, class Right>
constexpr auto floats = form<compare_floats<Op, SmallFloat, Right>>(label<Op, Right>("_FLOATS"));
template <CompareOp Op, class Right>
constexpr auto numbers = form<compare_floats<Op, Number, Right>>(label<Op, Right>("_NUMBERS"));
template <CompareOp Op, class Right>
constexpr auto strs = form<compare_strs<Op, Right>>(label<Op, Right>("_STRS"));

PYCORE_INLINE Step is_op(Value left, Value right, Immediate negates) {
    return Step::boolean((left == right) != bool(negates));
}

PYCORE_INLINE Step not_op(Thread& thread, Value operand) { return Step::boolean(!TRY(truth_of(thread, operand))); }

template <class Container>
PYCORE_INLINE Step contains_op(Thread& thread, Value item, Container container, Immediate negates) {
    return Step::boolean(TRY(contains(thread, container, item)) != bool(negates));
}
PYCORE_INLINE Step in_dict(Thread& thread, Value key, Dict& dict, Immediate negates) {
    return Step::boolean(bool{TRY(look_up(thread, dict, key))} != bool(negates));
}
template <class Text>
PYCORE_INLINE Step in_str(Str& part, Text container, Immediate negates) {
    return Step::boolean(has_substring(container, part) != bool(negates));
}
// A set as the item is looked up as a frozenset, which the type's slot knows.
PYCORE_INLINE Step in_set(Thread& thread, Value item, Set& set, Immediate negates) {
    if (bool is_there = false; find_at_once(set, item, is_there))
        return Step::boolean(is_there != bool(negates));
    return item.is<Set>() ? Step::miss() : Step::boolean(TRY(set.contains(thread, item)) != bool(negates));
}

constexpr auto op_is = opcode<is_op>("IS", "left, right, negates", "Tests identity.");
constexpr auto op_contains = opcode<contains_op<Value>>("CONTAINS", "item, container, negates", "Tests membership.");
constexpr auto op_contains_const =
    opcode<contains_op<Constant>>("CONTAINS_CONST", "item, constant, negates", "CONTAINS in a constant.");
constexpr auto in_str_form = form<in_str<Str&>>("CONTAINS_STR");
constexpr auto in_constant_str_form = form<in_str<Const<ExactStr>>>("CONTAINS_STR_RK");
constexpr auto dict_form = form<in_dict>("CONTAINS_DICT");
constexpr auto set_form = form<in_set>("CONTAINS_SET");

constexpr Opcode comparison_opcodes[] = {
    opcode<compare_op<Value>>("COMPARE", "left, right, comparison", "Applies a comparison operator."),
    opcode<compare_op<Constant>>("COMPARE_CONST", "left, constant, comparison",
                                 "COMPARE with a constant on the right."),
    opcode<not_op>("NOT", "operand", "Gives the opposite of a value's truth."),
    op_is,
    op_contains,
    op_contains_const,
};

#define AS_IT_IS(...) __VA_ARGS__
#define EQUALITIES(EACH, kind, Right) EACH(kind<Equal, Right>), EACH(kind<NotEqual, Right>)
#define COMPARISONS(EACH, kind, Right)                                                                                \
    EQUALITIES(EACH, kind, Right), EACH(kind<Less, Right>), EACH(kind<LessEqual, Right>), EACH(kind<Greater, Right>), \
        EACH(kind<GreaterEqual, Right>)

constexpr Opcode number_forms[] = {COMPARISONS(AS_IT_IS, ints, SmallInt), COMPARISONS(AS_IT_IS, floats, SmallFloat),
                                   COMPARISONS(AS_IT_IS, numbers, Number)};
constexpr Opcode number_constant_forms[] = {COMPARISONS(AS_IT_IS, ints, Const<SmallInt>),
                                            COMPARISONS(AS_IT_IS, numbers, Const<Number>)};
constexpr Opcode str_forms[] = {COMPARISONS(AS_IT_IS, strs, Str&)};
constexpr Opcode str_constant_forms[] = {COMPARISONS(AS_IT_IS, strs, Const<ExactStr>)};
constexpr Opcode contains_forms[] = {dict_form, set_form, in_str_form};
constexpr Opcode contains_constant_forms[] = {in_constant_str_form};
constexpr Opcode tuple_forms[] = {form<compare_two_tuples>("COMPARE_TUPLES"), identity_form};

constexpr Forms comparison_forms[] = {
    {"numbers", "COMPARE", number_forms},  {"numbers", "COMPARE_CONST", number_constant_forms},
    {"strings", "COMPARE", str_forms},     {"strings", "COMPARE_CONST", str_constant_forms},
    {"items", "CONTAINS", contains_forms}, {"items", "CONTAINS_CONST", contains_constant_forms},
    {"items", "COMPARE", tuple_forms},
};

constexpr Fusion comparison_fusions[] = {
    COMPARISONS(WITH_JUMPS, ints, SmallInt),
    COMPARISONS(WITH_JUMPS, ints, Const<SmallInt>),
    COMPARISONS(WITH_JUMPS, floats, SmallFloat),
    COMPARISONS(WITH_JUMPS, numbers, Const<Number>),
    EQUALITIES(WITH_JUMPS, strs, Str&),
    EQUALITIES(WITH_JUMPS, strs, Const<ExactStr>),
    WITH_JUMPS(op_is),
    WITH_JUMPS(identity_form),
    WITH_JUMPS(op_contains_const),
    WITH_JUMPS(in_constant_str_form),
    WITH_JUMPS(in_str_form),
    WITH_JUMPS(op_contains),
    WITH_JUMPS(dict_form),
    WITH_JUMPS(set_form),
};

}  // namespace

constexpr Family comparison_family{comparison_opcodes, comparison_forms, comparison_fusions};

}  // namespace pycore::handlers
