// The opcodes that the bundled sets share, with their forms and fusions. A set supplies only an encoding.
#pragma once

#include "pycore/opcode.h"
#include "pycore/plugin.h"

namespace pycore::handlers {

// A set that calls install() declares these.
inline constexpr Setting settings[] = {
    {"numbers", Setting::Type::Switch, "on", "Specialise arithmetic and comparisons for ints and floats."},
    {"strings", Setting::Type::Switch, "on", "Specialise concatenation and equality for strings."},
    {"global-caches", Setting::Type::Switch, "on", "Cache where a global or built-in name lies."},
    {"attribute-caches", Setting::Type::Switch, "on", "Cache where an attribute or method lies, by shape."},
    {"items", Setting::Type::Switch, "on", "Specialise subscripts, `in` and unpacking for built-in containers."},
    {"loops", Setting::Type::Switch, "on", "Specialise `for` by the kind of iterator."},
    {"calls", Setting::Type::Switch, "on", "Specialise calls by the kind of callee."},
    {"fusion", Setting::Type::Switch, "on", "Run common pairs of instructions in one dispatch."},
};

Result<void> install(Registry& registry);

struct Forms {
    const char* setting;
    const char* opcode;
    std::span<const Opcode> forms;  // The most particular first.
};

struct Family {
    std::span<const Opcode> opcodes;
    std::span<const Forms> forms{};
    std::span<const Fusion> fusions{};
};

extern const Family control_family, variable_family, arithmetic_family, comparison_family, attribute_family,
    item_family, builder_family, loop_family, call_family, keyword_call_family, pair_family;

}  // namespace pycore::handlers
