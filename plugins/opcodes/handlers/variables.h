// The forms that read cells and globals.
#pragma once

#include "control.h"

namespace pycore::handlers {

PYCORE_INLINE Step load_cell(Thread& thread, Frame& frame, Slot cell) {
    if (!cell.place.is_exact<Cell>() || !cell.place.as<Cell>().contents) [[unlikely]]
        return raise_unbound(thread, *frame.code, cell.number);
    return cell.place.as<Cell>().contents;
}
inline constexpr auto op_load_cell = opcode<load_cell>("LOAD_CELL", "cell", "Reads a variable that a closure shares.");

PYCORE_INLINE Effect copy_free_vars(Frame& frame) {
    const Tuple* closure = frame.function->closure.get();
    const Code& code = *frame.code;
    if (!closure || closure->length() != code.free_count) [[unlikely]]
        return Effect::miss();
    Owned* slot = frame.registers() + code.local_names->length() - code.free_count;
#pragma clang loop unroll(disable)
    for (Value cell : *closure)
        new (slot++) Owned{cell};
    return {};
}
inline constexpr auto op_copy_free_vars =
    opcode<copy_free_vars>("COPY_FREE_VARS", "", "Brings in the cells of the function's closure.");

struct GlobalCache : InlineCache {
    uint64_t globals_version;
    uint64_t builtins_version;
    Owned* value;
};

enum class Scope : uint8_t { Function, Module };

// Module code can use the same caches as long as its namespace is its globals.
template <Scope In>
PYCORE_INLINE bool has_cached_globals(Frame& frame, const GlobalCache& cache) {
    return frame.globals().keys_version == cache.globals_version &&
           (In == Scope::Function || frame.names() == Value{frame.globals()});
}

template <Scope In>
PYCORE_INLINE Step load_cached_global(Frame& frame, Name, GlobalCache& cache) {
    if (!has_cached_globals<In>(frame, cache)) [[unlikely]]
        return Step::miss();
    return *cache.value;
}

template <Scope In>
PYCORE_INLINE Step load_cached_builtin(Frame& frame, Name, GlobalCache& cache) {
    Value builtins = frame.builtins();
    if (!has_cached_globals<In>(frame, cache) || !builtins.is_exact<Dict>() ||
        builtins.as<Dict>().keys_version != cache.builtins_version) [[unlikely]]
        return Step::miss();
    return *cache.value;
}

bool cache_global(Thread& thread, Frame& frame, Name name, GlobalCache& cache);
bool cache_builtin(Thread& thread, Frame& frame, Name name, GlobalCache& cache);

inline constexpr auto global_form = form<load_cached_global<Scope::Function>, cache_global>("LOAD_GLOBAL_OWN");
inline constexpr auto builtin_form = form<load_cached_builtin<Scope::Function>, cache_builtin>("LOAD_GLOBAL_BUILTIN");

}  // namespace pycore::handlers
