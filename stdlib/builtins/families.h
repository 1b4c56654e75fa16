// Each family of built-ins fills in its types first. Once all have, each adds its names to the module.
#pragma once

#include "pycore/api.h"

namespace pycore::builtins {

Result<void> install_object_types(Thread& thread);
Result<void> install_text_types(Thread& thread);
Result<void> install_number_types(Thread& thread);
Result<void> install_container_types(Thread& thread);
Result<void> install_exception_types(Thread& thread);
Result<void> install_execution_types(Thread& thread);
Result<void> install_generic_types(Thread& thread);

Result<void> add_object_names(Thread& thread, Module& module);
Result<void> add_text_names(Thread& thread, Module& module);
Result<void> add_number_names(Thread& thread, Module& module);
Result<void> add_container_names(Thread& thread, Module& module);
Result<void> add_exception_names(Thread& thread, Module& module);
Result<void> add_function_names(Thread& thread, Module& module);

}  // namespace pycore::builtins
