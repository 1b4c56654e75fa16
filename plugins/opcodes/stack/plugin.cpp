// The stack opcode set: the textbook stack machine, with CPython 3.8's names and numbers.
#include "../handlers/handlers.h"
#include "wordcode.h"

namespace pycore::stack_set {

PYCORE_PLUGIN(
        .name = set_name, .summary = "Two-byte wordcode for a stack machine, as in CPython 3.8.",
        .settings = handlers::settings, .install = [](Registry& registry) { return install_set(registry, {}); })

}  // namespace pycore::stack_set
