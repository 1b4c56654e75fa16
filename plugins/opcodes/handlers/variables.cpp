// Locals, cells, globals and the names of module and class bodies.
#include "variables.h"

namespace pycore::handlers {

bool cache_global(Thread& thread, Frame& frame, Name name, GlobalCache& cache) {
    DictEntry* entry = frame.globals().find_name(name);
    if (!entry || !Value{frame.globals()}.is_exact<Dict>())
        return false;
    cache.globals_version = version_of(thread, frame.globals());
    cache.value = &entry->value;
    return true;
}

bool cache_builtin(Thread& thread, Frame& frame, Name name, GlobalCache& cache) {
    if (frame.globals().find_name(name) || !Value{frame.globals()}.is_exact<Dict>() ||
        !frame.builtins().is_exact<Dict>())
        return false;
    auto& builtins = frame.builtins().as<Dict>();
    DictEntry* entry = builtins.find_name(name);
    if (!entry)
        return false;
    cache = {{}, version_of(thread, frame.globals()), version_of(thread, builtins), &entry->value};
    return true;
}

namespace {

PYCORE_INLINE Effect check_local(Thread& thread, Frame& frame, Slot local) {
    if (!local.place) [[unlikely]]
        return raise_unbound(thread, *frame.code, local.number);
    return {};
}

Step load_local(Thread& thread, Frame& frame, Slot local) {
    if (!local.place) [[unlikely]]
        return raise_unbound(thread, *frame.code, local.number);
    return local.place;
}

PYCORE_INLINE Effect clear_local(Thread&, Slot local) {
    local.place = Owned{};
    return {};
}

Effect delete_local(Thread& thread, Frame& frame, Slot local) {
    return local.place ? clear_local(thread, local) : raise_unbound(thread, *frame.code, local.number);
}

Effect make_cell(Thread& thread, Slot local) {
    local.place = make<Cell>(thread, std::move(local.place));
    return {};
}

PYCORE_INLINE Effect store_cell(Thread&, Slot cell, Movable value) {
    if (!cell.place.is_exact<Cell>()) [[unlikely]]
        return Effect::miss();
    cell.place.as<Cell>().contents = value.take();
    return {};
}

Effect delete_cell(Thread& thread, Frame& frame, Slot cell) {
    if (!cell.place.is_exact<Cell>() || !cell.place.as<Cell>().contents)
        return raise_unbound(thread, *frame.code, cell.number);
    cell.place.as<Cell>().contents = Owned{};
    return {};
}

Step load_from_dict_or_cell(Thread& thread, Frame& frame, Slot cell, Value mapping) {
    if (cell.number >= frame.code->local_names->length())
        return Step::miss();
    if (Owned value = TRY(find_item(thread, mapping, (*frame.code->local_names)[cell.number])))
        return value;
    return load_cell(thread, frame, cell);
}

template <Scope In>
bool has_scope(const Frame& frame) {
    return In == Scope::Function || !frame.code->has(Optimized);
}

template <Scope In>
Step load(Thread& thread, Frame& frame, Name name, GlobalCache&) {
    if (!has_scope<In>(frame))
        return Step::miss();
    return (In == Scope::Function ? load_global : load_name)(thread, frame, name);
}

template <Scope In>
Effect store(Thread& thread, Frame& frame, Name name, Movable value, GlobalCache&) {
    if (!has_scope<In>(frame))
        return Effect::miss();
    return (In == Scope::Function ? store_global : store_name)(thread, frame, name, value.take());
}

template <Scope In>
Effect remove(Thread& thread, Frame& frame, Name name) {
    if (!has_scope<In>(frame))
        return Effect::miss();
    return (In == Scope::Function ? store_global : store_name)(thread, frame, name, Owned{});
}

template <Scope In>
PYCORE_INLINE Effect store_cached(Thread&, Frame& frame, Name, Movable value, GlobalCache& cache) {
    if (!has_cached_globals<In>(frame, cache)) [[unlikely]]
        return Effect::miss();
    *cache.value = value.take();
    return {};
}

template <auto Fill>
bool in_module(Thread& thread, Frame& frame, Name name, GlobalCache& cache) {
    return !frame.code->has(Optimized) && frame.names() == Value{frame.globals()} && Fill(thread, frame, name, cache);
}

template <auto Fill>
bool for_store(Thread& thread, Frame& frame, Name name, Value, GlobalCache& cache) {
    return Fill(thread, frame, name, cache);
}

constexpr Opcode variable_opcodes[] = {
    opcode<check_local>("CHECK_LOCAL", "local", "Raises if a local is unbound."),
    opcode<load_local>("LOAD_LOCAL", "local", "Copies a local, raising if it is unbound."),
    opcode<clear_local>("CLEAR_LOCAL", "local", "Unbinds a local, whether or not it is bound."),
    opcode<delete_local>("DELETE_LOCAL", "local", "Unbinds a local."),
    opcode<make_cell>("MAKE_CELL", "local", "Puts a local in a new cell."),
    op_copy_free_vars,
    op_load_cell,
    opcode<store_cell>("STORE_CELL", "cell, value", "Writes a variable that a closure shares."),
    opcode<delete_cell>("DELETE_CELL", "cell", "Empties a cell."),
    opcode<load_from_dict_or_cell>("LOAD_FROM_DICT_OR_CELL", "cell, mapping", "Reads a free variable of a class body."),
    opcode<load<Scope::Function>>("LOAD_GLOBAL", "name", "Reads a global or built-in name."),
    opcode<store<Scope::Function>>("STORE_GLOBAL", "name, value", "Writes a global."),
    opcode<remove<Scope::Function>>("DELETE_GLOBAL", "name", "Deletes a global."),
    opcode<load<Scope::Module>>("LOAD_NAME", "name", "Reads a name in a module or class body."),
    opcode<store<Scope::Module>>("STORE_NAME", "name, value", "Writes a name in a module or class body."),
    opcode<remove<Scope::Module>>("DELETE_NAME", "name", "Deletes a name in a module or class body."),
};

constexpr Opcode load_global_forms[] = {global_form, builtin_form};
constexpr Opcode load_name_forms[] = {
    form<load_cached_global<Scope::Module>, in_module<cache_global>>("LOAD_NAME_OWN"),
    form<load_cached_builtin<Scope::Module>, in_module<cache_builtin>>("LOAD_NAME_BUILTIN"),
};
constexpr Opcode store_global_forms[] = {
    form<store_cached<Scope::Function>, for_store<cache_global>>("STORE_GLOBAL_OWN")};
constexpr Opcode store_name_forms[] = {
    form<store_cached<Scope::Module>, for_store<in_module<cache_global>>>("STORE_NAME_OWN")};

constexpr Forms variable_forms[] = {
    {"global-caches", "LOAD_GLOBAL", load_global_forms},
    {"global-caches", "LOAD_NAME", load_name_forms},
    {"global-caches", "STORE_GLOBAL", store_global_forms},
    {"global-caches", "STORE_NAME", store_name_forms},
};

}  // namespace

constexpr Family variable_family{variable_opcodes, variable_forms};

}  // namespace pycore::handlers
