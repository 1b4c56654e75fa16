// The register opcode set: instructions name the locals and temporaries that they read and write.
#include "../handlers/handlers.h"
#include "emitter.h"
#include "encoding.h"

namespace pycore::register_set {
namespace {

const char* stored_name(Thread& thread, unsigned number) {
    std::span<const Opcode* const> table = opcodes(thread);
    return number < table.size() ? table[number]->name.text : nullptr;
}

constexpr OpcodeSet opcode_set{.name = "register", .assemble = assemble, .decode = decode, .stored_name = stored_name};

Result<void> install(Registry& registry) {
    TRY(handlers::install(registry));
    return registry.add(opcode_set);
}

}  // namespace

PYCORE_PLUGIN(.name = "register", .summary = "Register code, specialised as it runs.", .settings = handlers::settings,
              .install = install)

}  // namespace pycore::register_set
