#include "math_module.h"

namespace pycore::math {
namespace {

Result<void> initialize(Thread& thread, Module& module) {
    for (auto functions : {real_functions, integer_functions, summing_functions})
        TRY(add_functions(thread, module, functions()));
    return add_constants(thread, module);
}

constexpr ModuleSpec math_module{.name = "math", .doc = "Functions on real numbers.", .initialize = initialize};

}  // namespace

PYCORE_MODULE(math_module)

}  // namespace pycore::math
