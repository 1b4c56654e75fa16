#include "../families.h"
#include "functions.h"
#include "pycore/interpreter.h"

namespace pycore::builtins {

Result<void> add_function_names(Thread& thread, Module& module) {
    for (auto functions : {object_functions, number_functions, iteration_functions, console_functions, code_functions})
        TRY(add_functions(thread, module, functions()));
    return module.add(thread, "__debug__", Value::boolean(thread.interpreter.options().optimize == 0));
}

}  // namespace pycore::builtins
