// The parts of the sys module.
#pragma once

#include "pycore/api.h"

namespace pycore::sys {

Result<void> add_build_facts(Thread& thread, Module& module);
Result<void> add_options(Thread& thread, Module& module);
Result<void> add_standard_streams(Thread& thread, Module& module);
Result<void> add_monitoring(Thread& thread, Module& sys);
Result<void> add_hooks(Thread& thread, Module& module);
Result<void> add_execution_functions(Thread& thread, Module& module);

// The only instance of a new record type, such as sys.flags. Fields past `visible` are attributes only.
Result<Owned> make_single_record(Thread& thread, const char* name, const char* doc, std::span<const char* const> fields,
                                 const Tuple& values, size_t visible = SIZE_MAX);

}  // namespace pycore::sys
