// Each tool is a layout with a static create(), a next(), and if it can be pickled a reduce() and maybe a restore().
#pragma once

#include "pycore/api.h"
#include "pycore/constructors.h"
#include "pycore/items.h"
#include "pycore/iterating.h"
#include "pycore/tuple_building.h"

namespace pycore::itertools {

Result<void> add_sources(Thread& thread, Module& module);
Result<void> add_filters(Thread& thread, Module& module);
Result<void> add_combiners(Thread& thread, Module& module);
Result<void> add_splitters(Thread& thread, Module& module);
Result<void> add_combinatorics(Thread& thread, Module& module);

Result<void> warn_of_pickling(Thread& thread);
// The result of __reduce__ that calls the type of `self`.
Owned reduction(Thread& thread, Value self, Ref<Tuple> arguments, Value state = {});
// Checks that a pickled state is a tuple of `least` to `most` items.
Result<Values> unpack_state(Thread& thread, Value state, Index least, Index most);

// For the pickled form of accumulate.
Result<Owned> chain_of(Thread& thread, Value first, Value second);
Owned reduce_without_first(Thread& thread, Value iterator);

inline bool is_iterator(Thread& thread, Value value) { return type_of(thread, value).slots.next != nullptr; }

template <class Tool>
Result<Owned> next_of(Thread& thread, Value self) {
    return self.as<Tool>().next(thread);
}

template <class Tool>
Result<Owned> reduce_of(Thread& thread, Value self) {
    TRY(warn_of_pickling(thread));
    return self.as<Tool>().reduce(thread);
}

template <class Tool>
Result<void> restore_of(Thread& thread, Value self, Value state) {
    TRY(warn_of_pickling(thread));
    return self.as<Tool>().restore(thread, state);
}

inline constexpr const char* new_doc = "Makes the iterator.";
template <class Tool>
inline constexpr MethodDef positional_new = method<"__new__(cls, /, *args, **kwargs)", Tool::create>(new_doc);
template <class Tool>
inline constexpr MethodDef reduce_method = method<"__reduce__(self, /)", reduce_of<Tool>>(reduce_doc);
template <class Tool>
inline constexpr MethodDef setstate_method = method<"__setstate__(self, state, /)", restore_of<Tool>>(setstate_doc);

template <class Tool>
consteval TypeSpec tool_spec(const char* name, std::span<const MethodDef> methods, const char* doc,
                             uint32_t flags = Subclassable) {
    return {.name = name,
            .doc = doc,
            .layout = &layout_of<Tool>,
            .flags = flags,
            .methods = methods,
            .slots = [](Slots& slots) {
                iterator_slots<next_of<Tool>>(slots);
                if constexpr (requires { Tool::repr; })
                    slots.repr = Tool::repr;
                if constexpr (requires { slots.construct = Tool::create; })
                    slots.construct = Tool::create;
            }};
}

template <class... Tools>
Result<void> add_tools(Thread& thread, Module& module) {
    for (const TypeSpec* spec : {&Tools::spec...})
        TRY(module.add_type(thread, thread.type(*spec)));
    return {};
}

}  // namespace pycore::itertools
