// Fusions across families: the pairs that programs run most often.
#include "arithmetic.h"
#include "attributes.h"
#include "calls.h"
#include "items.h"
#include "variables.h"

namespace pycore::handlers {
namespace {

using NativeMethod = ExactNative<Kind::NativeMethod>;

template <BinaryOp Op>
constexpr auto with_int = int_form<Op, SmallInt, Const<SmallInt>>;
constexpr auto add_floats = float_form<BinaryOp::Add>;
constexpr auto subtract_floats = float_form<BinaryOp::Subtract>;
constexpr auto multiply_floats = float_form<BinaryOp::Multiply>;

// A pair that ends in a jump or a test is left out: it would part that instruction from its own partner.
constexpr Fusion pairs[] = {
    fuse(method_form, call_form<PlainFunction, 2>),
    fuse(method_form, call_form<PlainFunction, 3>),
    fuse(method_form, call_form<NativeMethod, 2>),
    fuse(method_form, call_form<NativeMethod, 3>),
    fuse(global_form, call_form<PlainFunction, 2>),
    fuse(builtin_form, call_form<Length, 2>),
    fuse(field_form, field_form),
    fuse(field_form, method_form),
    fuse(field_form, list_item_form<>),
    fuse(field_form, op_return),
    fuse(new_field_form, new_field_form),
    fuse(list_item_form<>, list_item_form<>),
    fuse(op_load_const, set_list_item_form),
    fuse(op_load_const, store_field_form),
    fuse(op_load_const, new_field_form),
    fuse(new_field_form, op_return_const),
    fuse(with_int<BinaryOp::Add>, list_item_form<>),
    fuse(with_int<BinaryOp::Subtract>, list_item_form<>),
    fuse(with_int<BinaryOp::Add>, store_field_form),
    fuse(with_int<BinaryOp::Subtract>, call_form<PlainFunction, 2>),
    fuse(with_int<BinaryOp::Multiply>, with_int<BinaryOp::Add>),
    fuse(with_int<BinaryOp::Multiply>, with_int<BinaryOp::Modulo>),
    fuse(with_int<BinaryOp::ShiftRight>, with_int<BinaryOp::And>),
    fuse(int_form<BinaryOp::Add>, op_return),
    fuse(multiply_floats, add_floats),
    fuse(multiply_floats, subtract_floats),
    fuse(add_floats, store_field_form),
    fuse(add_floats, set_list_item_form),
    fuse(list_item_form<>, int_form<BinaryOp::Add>),
    fuse(list_item_form<>, add_floats),
    fuse(list_item_form<>, multiply_floats),
    fuse(field_form, with_int<BinaryOp::Add>),
    fuse(field_form, subtract_floats),
    fuse(field_form, multiply_floats),
    fuse(global_form, field_form),
    fuse(global_form, module_attr_form),
    fuse(global_form, method_form),
    fuse(global_form, global_form),
    fuse(builtin_form, global_form),
    fuse(builtin_form, builtin_form),
    fuse(builtin_form, field_form),
    fuse(method_form, op_load_const),
    fuse(method_form, field_form),
    fuse(field_form, call_form<PlainFunction, 2>),
    fuse(field_form, call_form<Length, 2>),
    fuse(field_form, op_get_iter),
    fuse(store_field_form, field_form),
    fuse(store_field_form, op_return_const),
    fuse(op_pop, op_return_const),
    fuse(tuple_item_form<Const<SmallInt>>, tuple_item_form<Const<SmallInt>>),
    fuse(list_item_form<>, with_int<BinaryOp::Add>),
    fuse(int_form<BinaryOp::Add>, int_form<BinaryOp::Add>),
    fuse(int_form<BinaryOp::Add>, list_item_form<>),
    fuse(int_form<BinaryOp::Multiply>, int_form<BinaryOp::Add>),
    fuse(int_form<BinaryOp::Multiply>, int_form<BinaryOp::Modulo>),
    fuse(multiply_floats, multiply_floats),
    fuse(op_copy_free_vars, op_load_cell),
    fuse(op_load_cell, op_return),
    fuse(op_load_cell, field_form),
    fuse(op_load_cell, method_form),
    fuse(op_load_cell, op_load_cell),
    fuse(op_load_cell, call_form<PlainFunction, 2>),
    fuse(op_move, global_form),
    fuse(op_move, op_move),
    fuse(op_load_const, op_load_const),
};

}  // namespace

constexpr Family pair_family{{}, {}, pairs};

}  // namespace pycore::handlers
