#include "handlers.h"

namespace pycore::handlers {

Result<void> install(Registry& registry) {
    Thread& thread = registry.thread;
    const auto families = {&control_family,   &variable_family,     &arithmetic_family, &comparison_family,
                           &attribute_family, &item_family,         &builder_family,    &loop_family,
                           &call_family,      &keyword_call_family, &pair_family};
    for (const Family* family : families) {
        for (const Opcode& opcode : family->opcodes)
            TRY(add_opcode(thread, opcode));
        for (const Forms& group : family->forms) {
            if (!registry.is_on(group.setting))
                continue;
            for (const Opcode& form : group.forms)
                TRY(add_form(thread, group.opcode, form));
        }
    }
    if (!registry.is_on("fusion"))
        return {};
    for (const Family* family : families) {
        for (const Fusion& fusion : family->fusions)
            TRY(add_fusion(thread, fusion));
    }
    return {};
}

}  // namespace pycore::handlers
