// The parts of 2.7's library, as they see each other.
#pragma once

#include "adapting.h"
#include "library.h"

namespace pycore::python2 {

// Each file's modules.
extern const ModuleSpec sys_module, site_module, imp_module, posix_module, sre_module, string_io_module, pickle_module,
    zipimport_module;
std::span<const ModuleSpec> system_modules();
std::span<const ModuleSpec> container_modules();
std::span<const ModuleSpec> number_modules();
std::span<const ModuleSpec> text_modules();

// printing.cpp
Result<void> write_string(Thread& thread, Value file, std::string_view bytes);
Result<void> write_object(Thread& thread, Value file, Value value);  // As print does, with no regard to spaces.
Result<void> display_value(Thread& thread, Value value);             // sys.displayhook
Result<void> add_console_functions(Thread& thread, Module& builtin);

// tracebacks.cpp
void display_exception(Thread& thread, Value type, Value value, Value traceback);  // sys.excepthook
// Takes the pending exception to sys.excepthook, and gives the status that the process should end with.
int print_uncaught(Thread& thread, bool sets_last = true);
void set_program_conventions(Thread& thread);

// importing.cpp
void set_import_system(Thread& thread);
Result<void> add_import_functions(Thread& thread, Module& builtin);

// zipimport.cpp
Type& zip_importer_type(Thread& thread);

// sys.cpp: what reload(sys) does, which programs use to get setdefaultencoding() back.
Result<void> restore_sys(Thread& thread);

// The str or unicode that names a file, as the system takes it.
Result<std::string> system_path(Thread& thread, Value name);

}  // namespace pycore::python2
