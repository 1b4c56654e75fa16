// Gives the core's types their Python 3 behaviour, and supplies the builtins module.
#include "families.h"
#include "formatting/formatting.h"

namespace pycore::builtins {
namespace {

Result<void> add_names(Thread& thread, Module& module) {
    for (auto add : {add_function_names, add_object_names, add_text_names, add_number_names, add_container_names,
                     add_exception_names})
        TRY(add(thread, module));
    return {};
}

constexpr ModuleSpec builtins_module{
    .name = "builtins", .doc = "The functions, types and exceptions that need no import.", .initialize = add_names};

Result<void> install(Registry& registry) {
    for (auto install_family : {install_object_types, install_text_types, install_number_types, install_container_types,
                                install_exception_types, install_execution_types, install_generic_types})
        TRY(install_family(registry.thread));
    static constexpr Formatters formatters{percent_by_rules, braces_by_rules};
    registry.offer(Formatters::interface, &formatters);
    return registry.add(builtins_module);
}

}  // namespace

PYCORE_PLUGIN(.name = "builtins", .summary = builtins_module.doc, .install = install)

}  // namespace pycore::builtins
