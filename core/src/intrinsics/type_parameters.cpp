// Intrinsics for type parameters and `type` statements. The objects belong to the _typing module.
#include "intrinsics/functions.h"

namespace pycore {
namespace {

template <class... Arguments>
Result<Owned> call_typing(Thread& thread, std::string_view name, const Arguments&... arguments) {
    return call(thread, TRY(import_attr(thread, "_typing", name)), arguments...);
}

}  // namespace

PYCORE_INTRINSIC(TypeVar) { return call_typing(thread, "_declare_type_var", operands[0], None, None); }
PYCORE_INTRINSIC(BoundTypeVar) { return call_typing(thread, "_declare_type_var", operands[0], operands[1], None); }
PYCORE_INTRINSIC(ConstrainedTypeVar) {
    return call_typing(thread, "_declare_type_var", operands[0], None, operands[1]);
}
PYCORE_INTRINSIC(ParamSpec) { return call_typing(thread, "_declare_param_spec", operands[0]); }
PYCORE_INTRINSIC(TypeVarTuple) { return call_typing(thread, "_declare_type_var_tuple", operands[0]); }
PYCORE_INTRINSIC(WithTypeDefault) { return call_typing(thread, "_declare_default", operands[0], operands[1]); }
PYCORE_INTRINSIC(GenericBase) { return call_typing(thread, "_generic_base", operands[0]); }
PYCORE_INTRINSIC(TypeAlias) { return call_typing(thread, "_declare_alias", operands[0], operands[1], operands[2]); }

PYCORE_INTRINSIC(WithTypeParameters) {
    Function& function = *TRY(operand_as<Function>(thread, operands[0]));
    function.type_params = *TRY(operand_as<Tuple>(thread, operands[1]));
    return function;
}

}  // namespace pycore
