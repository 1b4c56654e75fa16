#include "intrinsics/functions.h"
#include "pycore/interpreter.h"

namespace pycore {
namespace {

constexpr Intrinsic core_intrinsics[] = {
#define PYCORE_ENTRY(name, operand_count) {#name, operand_count, run_intrinsic<CoreIntrinsic::name>},
    PYCORE_CORE_INTRINSICS(PYCORE_ENTRY)
#undef PYCORE_ENTRY
};

// Linked code may point into a table, so one that a later plugin outgrows is kept.
struct ExtendedTables {
    std::vector<std::vector<Intrinsic>> tables;
};

}  // namespace

std::span<const Intrinsic> intrinsics(Thread& thread) {
    std::span<const Intrinsic* const> added = plugin_intrinsics(thread);
    if (added.empty())
        return core_intrinsics;
    auto& tables = thread.state<ExtendedTables>().tables;
    if (tables.empty() || tables.back().size() != std::size(core_intrinsics) + added.size()) {
        std::vector<Intrinsic>& table = tables.emplace_back(std::begin(core_intrinsics), std::end(core_intrinsics));
        for (const Intrinsic* intrinsic : added) {
            for (Intrinsic& own : std::span{table}.first(std::size(core_intrinsics))) {
                if (std::string_view{own.name} == intrinsic->name && own.operand_count == intrinsic->operand_count)
                    own = *intrinsic;
            }
            table.push_back(*intrinsic);
        }
    }
    return tables.back();
}

int find_intrinsic(Thread& thread, std::string_view name) {
    std::span<const Intrinsic> table = intrinsics(thread);
    for (size_t number = table.size(); number-- > 0;) {
        if (name == table[number].name)
            return static_cast<int>(number);
    }
    return -1;
}

}  // namespace pycore
