// Fusions across families: the pairs that programs run most often.
#include "arithmetic.h"
#include "attributes.h"
#include "calls.h"
#include "items.h"
#include "variables.h"

namespace pycore::handlers {
namespace {

using NativeMethod = ExactNative<Kind::NativeMethod>;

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
    fuse(op_move, op_move),
    fuse(op_load_const, op_load_const),
};

}  // namespace

constexpr Family pair_family{{}, {}, pairs};

}  // namespace pycore::handlers
