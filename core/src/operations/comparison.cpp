// Truth, comparison and hashing.
#include "pycore/binary_steps.h"
#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/semantics.h"
#include "pycore/sequence.h"
#include "pycore/str.h"

namespace pycore {
namespace {

CompareOp swapped(CompareOp op) {
    using enum CompareOp;
    static constexpr CompareOp mirror[] = {Greater, GreaterEqual, Equal, NotEqual, Less, LessEqual};
    return mirror[static_cast<size_t>(op)];
}

// Sets `answer` for operands that are compared most often, and whose comparison runs no other code.
PYCORE_INLINE bool compare_plainly(CompareOp op, Value left, Value right, bool& answer) {
    if (left.is_small_int() && right.is_small_int()) {
        answer = holds(op, left.as_small_int(), right.as_small_int());
    } else if (left.is_small_float() && right.is_small_float()) {
        answer = holds(op, left.as_small_float(), right.as_small_float());
    } else if (left.is_exact<Str>() && right.is_exact<Str>()) {
        if (op == CompareOp::Equal || op == CompareOp::NotEqual)
            answer = (left == right || left.as<Str>().equals(right.as<Str>())) == (op == CompareOp::Equal);
        else
            answer = holds(op, left.as<Str>().compare(right.as<Str>()), 0);
    } else {
        return false;
    }
    return true;
}

Result<Owned> ask(Thread& thread, CompareOp op, Value self, Value other) {
    auto* slot = type_of(thread, self).slots.compare;
    return slot ? slot(thread, self, other, op) : NotImplemented;
}

Result<Owned> compare_by_identity(Thread& thread, CompareOp op, Value left, Value right) {
    if (auto compare_last = thread.state<Semantics>().compare_last)
        return compare_last(thread, op, left, right);
    if (op == CompareOp::Equal || op == CompareOp::NotEqual)
        return Value::boolean((left == right) == (op == CompareOp::Equal));
    static constexpr const char* symbols[] = {"<", "<=", "==", "!=", ">", ">="};
    return thread.raise(Exc::TypeError, "'{}' not supported between instances of '{}' and '{}'",
                        symbols[static_cast<size_t>(op)], TypeName{left}, TypeName{right});
}

Result<Owned> dispatch(Thread& thread, CompareOp op, Value left, Value right) {
    TRY(thread.check_stack(" in comparison"));
    const Type& left_type = type_of(thread, left);
    const Type& right_type = type_of(thread, right);
    bool right_goes_first = &left_type != &right_type && right.has_exact_kind(Kind::Native) &&
                            right_type.is_subtype_of(left_type) && !left_type.has(HasOwnModel);
    if (right_goes_first) {
        if (Owned result = TRY(ask(thread, swapped(op), right, left)); result != NotImplemented)
            return result;
    }
    if (Owned result = TRY(ask(thread, op, left, right)); result != NotImplemented)
        return result;
    return right_goes_first ? compare_by_identity(thread, op, left, right)
                            : compare_after_left(thread, op, left, right);
}

}  // namespace

Result<Owned> compare_after_left(Thread& thread, CompareOp op, Value left, Value right) {
    if (Owned result = TRY(ask(thread, swapped(op), right, left)); result != NotImplemented)
        return result;
    return compare_by_identity(thread, op, left, right);
}

Result<Owned> compare(Thread& thread, CompareOp op, Value left, Value right) {
    if (bool answer; compare_plainly(op, left, right, answer))
        return Owned::adopt(Value::boolean(answer));
    return dispatch(thread, op, left, right);
}

Result<bool> compare_truth(Thread& thread, CompareOp op, Value left, Value right) {
    if (bool answer; compare_plainly(op, left, right, answer))
        return answer;
    return is_true(thread, TRY(dispatch(thread, op, left, right)));
}

Result<bool> same_or_equal(Thread& thread, Value left, Value right) {
    if (left == right)
        return true;
    if (bool answer; compare_plainly(CompareOp::Equal, left, right, answer))
        return answer;
    // Callers pass items that they borrow from a container, which __eq__ may empty.
    return is_true(thread, TRY(dispatch(thread, CompareOp::Equal, Owned{left}, Owned{right})));
}

Result<bool> is_true_slowly(Thread& thread, Value value) {
    if (value.is_small_int())
        return value != Value::small_int(0);
    if (value.is_object()) {
        switch (value.object().exact_kind) {
        case Kind::Str:
            return value.as<Str>().length() != 0;
        case Kind::List:
            return value.as<List>().length() != 0;
        case Kind::Tuple:
            return value.as<Tuple>().length() != 0;
        default:
            break;
        }
    } else if (value.is_small_float()) {
        return value.as_small_float() != 0;
    } else if (!value || value.is_none() || value.is_bool()) {
        return value.as_bool();
    }
    const Slots& slots = type_of(thread, value).slots;
    if (slots.truth)
        return slots.truth(thread, value);
    return !slots.length || TRY(slots.length(thread, value)) != 0;
}

Result<Hash> hash(Thread& thread, Value value) {
    if (value.is_small_int())
        return hash_small_int(value.as_small_int());
    if (value.is_exact<Str>())
        return value.as<Str>().hash();
    auto* slot = type_of(thread, value).slots.hash;
    return slot ? slot(thread, value) : hash_identity(value);
}

Result<Hash> identity_hash_slot(Thread&, Value value) { return hash_identity(value); }

Result<Hash> unhashable(Thread& thread, Value self) {
    return thread.raise(Exc::TypeError, "unhashable type: '{}'", TypeName{self});
}

}  // namespace pycore
