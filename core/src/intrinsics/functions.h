// The functions behind core_intrinsics.h, one for each of its names.
#pragma once

#include "pycore/api.h"
#include "pycore/core_intrinsics.h"
#include "pycore/frame.h"

namespace pycore {

template <CoreIntrinsic Which>
Result<Owned> run_intrinsic(Thread& thread, Frame& frame, const Value* operands);

#define PYCORE_INTRINSIC(name)                                                                                         \
    template <>                                                                                                        \
    Result<Owned> run_intrinsic<CoreIntrinsic::name>([[maybe_unused]] Thread & thread, [[maybe_unused]] Frame & frame, \
                                                     [[maybe_unused]] const Value* operands)

#define PYCORE_DECLARE(name, operand_count) PYCORE_INTRINSIC(name);
PYCORE_CORE_INTRINSICS(PYCORE_DECLARE)
#undef PYCORE_DECLARE

// Stored code may be damaged, so even an operand that the compiler supplies is checked.
template <class T>
Result<T*> operand_as(Thread& thread, Value operand) {
    if (!operand.is<T>()) [[unlikely]]
        return thread.raise(Exc::SystemError, "an intrinsic needs {}, not {}", thread.type<T>(), TypeName{operand});
    return &operand.as<T>();
}

}  // namespace pycore
