#include "file.h"

namespace pycore::python2 {

Result<void> install_library(Registry& registry) {
    set_import_system(registry.thread);
    for (const ModuleSpec* module : {&sys_module, &site_module, &imp_module, &posix_module, &sre_module,
                                     &string_io_module, &pickle_module, &zipimport_module})
        TRY(registry.add(*module));
    for (auto group : {system_modules(), container_modules(), number_modules(), text_modules()}) {
        for (const ModuleSpec& module : group)
            TRY(registry.add(module));
    }
    return {};
}

Result<void> add_library_builtins(Thread& thread, Module& builtin) {
    for (auto add : {add_file_names, add_console_functions, add_import_functions})
        TRY(add(thread, builtin));
    return {};
}

}  // namespace pycore::python2
