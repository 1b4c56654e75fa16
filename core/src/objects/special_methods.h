// Slots and special methods, each derived from the other through one table.
#pragma once

#include "pycore/continuations.h"
#include "pycore/semantics.h"

namespace pycore {

using AnySlot = void (*)();

struct NativeFunction;
struct SlotWrapper;

struct SpecialMethod {
    static constexpr uint8_t any_count = 255;

    // How a Python call reaches a native slot.
    struct Adapter {
        Result<Owned> (*call)(Thread&, const SlotWrapper&, Value self, Args);
        const char* parameters;
        uint8_t fewest;
        uint8_t most;
    };

    std::string_view name;
    size_t slot;  // A position in Slots. Entries that share one are adjacent.
    Adapter adapter;
    const char* doc;
};

std::span<const SpecialMethod> special_methods();
std::span<const Hash> special_method_hashes(Thread& thread);  // Of their names, in the same order.
Str& name_of(Thread& thread, const SpecialMethod& method);
Ref<SlotWrapper> wrap_slot(Thread& thread, Type& owner, const SpecialMethod& method, AnySlot function);

inline constexpr size_t slot_count = sizeof(Slots) / sizeof(AnySlot);
inline AnySlot& slot_at(Slots& slots, size_t position) { return reinterpret_cast<AnySlot*>(&slots)[position]; }

#define PYCORE_SLOT(member) (offsetof(Slots, member) / sizeof(AnySlot))

// A native __init__ as a slot wrapper, which is how `inspect` tells it from one written in Python.
Ref<SlotWrapper> wrap_native_initializer(Thread& thread, Ref<NativeFunction> method);

// Whether the dialect has the method at all.
bool is_in_dialect(Thread& thread, const SpecialMethod& method);
Result<void> rename_special_methods(Thread& thread);

// Gives a native type its own slots, on top of those that it inherited, and a special method for each.
Result<void> install_slots(Thread& thread, Type& type, const TypeSpec& spec, bool replaces_methods = false);
// Points every slot of a class at what its MRO defines.
void derive_slots(Thread& thread, Type& type);
// The same for a new class, which can take most of them from its base.
void derive_first_slots(Thread& thread, Type& type);
bool affects_slots(Thread& thread, const Str& name);

}  // namespace pycore
