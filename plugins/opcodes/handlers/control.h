// Moves, jumps and returns: the opcodes that other families fuse with.
//
// Hazards in any body: releasing a value, or any call that takes the thread, may run Python code, which may change
// every container, type and cache. Operands stay alive, since their registers own them.
#pragma once

#include "handlers.h"
#include "pycore/dict.h"
#include "pycore/operations.h"

namespace pycore::handlers {

PYCORE_INLINE Step move(Owned source) { return source; }
inline constexpr auto op_move = opcode<move>("MOVE", "source", "Copies a register.", Copies);

PYCORE_INLINE Step load_const(Constant constant) { return constant; }
inline constexpr auto op_load_const = opcode<load_const>("LOAD_CONST", "constant", "Gives a constant.");

PYCORE_INLINE Effect pop(Value) { return {}; }
inline constexpr auto op_pop = opcode<pop>("POP", "value", "Releases a temporary.");

PYCORE_INLINE Effect jump(Target) { return Effect::jump(); }
inline constexpr auto op_jump = opcode<jump>("JUMP", "target", "Jumps.", EndsFlow);

PYCORE_INLINE Result<bool> truth_of(Thread& thread, Value value) {
    if (!value.is_object()) {
        if (value.is_small_int())
            return value != Value::small_int(0);
        if (value.is_none())
            return false;
    } else if (value.is_exact<List>()) {
        return value.as<List>().length() != 0;
    } else if (value.is_exact<Str>()) {
        return value.as<Str>().length() != 0;
    }
    return is_true(thread, value);
}

template <bool Sense>
PYCORE_INLINE Effect jump_if(Thread& thread, Value condition, Target target) {
    return target.taken_if(TRY(truth_of(thread, condition)) == Sense);
}
template <bool Sense>
PYCORE_INLINE Effect jump_if_bool(Bool condition, Target target) {
    return target.taken_if(condition.as_bool() == Sense);
}
template <bool Sense>
inline constexpr auto jump_on_bool = form<jump_if_bool<Sense>>(Sense ? "JUMP_IF_TRUE_BOOL" : "JUMP_IF_FALSE_BOOL");

// For a list of fusions: a test that always gives a bool, with either conditional jump.
#define WITH_JUMPS(...) fuse_test(__VA_ARGS__, jump_on_bool<false>), fuse_test(__VA_ARGS__, jump_on_bool<true>)

template <class Returned>
PYCORE_INLINE Effect return_value(Thread& thread, Frame& frame, Returned value) {
    return return_from(thread, frame, std::move(value));
}
inline constexpr auto op_return = opcode<return_value<Owned>>("RETURN", "value", "Returns.", EndsFlow | Returns);
inline constexpr auto op_return_const =
    opcode<return_value<Constant>>("RETURN_CONST", "constant", "Returns a constant.", EndsFlow | Returns);

PYCORE_INLINE Step get_iter(Thread& thread, Movable iterable) {
    if (iterable.is_exact<RangeIterator>())
        return iterable.take();
    if (iterable.is_exact<List>())
        return make<ListIterator>(thread, iterable.take().cast<List>());
    if (iterable.is_exact<Tuple>())
        return make<TupleIterator>(thread, iterable.take().cast<Tuple>());
    return get_iterator(thread, iterable.take());
}
inline constexpr auto op_get_iter = opcode<get_iter>("GET_ITER", "iterable", "Gives an iterator.", GivesIterator);

// The suffix that says which of two operands is a constant.
template <class T>
inline constexpr bool is_constant = Operand<T>::kind == OperandKind::Constant;
template <class Left, class Right>
inline constexpr const char* constant_suffix = is_constant<Left>    ? "_KR"
                                               : is_constant<Right> ? "_RK"
                                                                    : "";

}  // namespace pycore::handlers
