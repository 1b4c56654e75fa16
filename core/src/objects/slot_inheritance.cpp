// Keeps a type's slots and its special methods in step.
#include <algorithm>
#include <bitset>
#include <unordered_map>
#include <unordered_set>

#include "objects/special_methods.h"
#include "objects/type_details.h"
#include "pycore/attributes.h"
#include "pycore/classes.h"
#include "pycore/dict.h"
#include "pycore/native.h"
#include "pycore/sequence.h"

namespace pycore {
namespace {

using Methods = std::span<const SpecialMethod>;

AnySlot slot_of(const Slots& slots, size_t position) { return slot_at(const_cast<Slots&>(slots), position); }

// Calls `action` with each run of the table that shares a slot.
template <class Action>
void for_each_slot(Action action) {
    Methods methods = special_methods();
    for (size_t start = 0, end = 0; start < methods.size(); start = end) {
        while (end < methods.size() && methods[end].slot == methods[start].slot)
            ++end;
        action(methods.subspan(start, end - start));
    }
}

// What a type's attribute is, if it is only the Python face of a native slot.
struct NativeSlot {
    const Type* owner = nullptr;
    size_t position = 0;
    AnySlot function = nullptr;
};

NativeSlot native_slot_behind(const Type& type, const SpecialMethod& method, Value attribute) {
    NativeSlot slot;
    if (const auto* wrapper = attribute.as_if<SlotWrapper>(); wrapper && wrapper->name() == method.name) {
        slot = {wrapper->owner.get(), wrapper->method->slot, wrapper->function};
    } else if (attribute.has_kind(Kind::NativeMethod) && attribute.as<NativeFunction>().def->name() == method.name) {
        // A native type may list a method beside its slot, for speed.
        const Type& owner = *attribute.as<NativeFunction>().owner;
        if (method.adapter.call && slot_of(owner.slots, method.slot))
            slot = {&owner, method.slot, slot_of(owner.slots, method.slot)};
    }
    return slot.owner && type.is_subtype_of(*slot.owner) ? slot : NativeSlot{};
}

AnySlot derive_slot(Thread& thread, const Type& type, Methods methods) {
    size_t position = methods[0].slot;
    AnySlot dispatcher = slot_of(dispatching_slots(), position);
    AnySlot agreed = nullptr;
    for (const SpecialMethod& method : methods) {
        Value attribute = find_in_mro(type, name_of(thread, method));
        if (!attribute || !is_in_dialect(thread, method))
            continue;
        if (position == PYCORE_SLOT(hash) && attribute.is_none())
            return reinterpret_cast<AnySlot>(unhashable);
        if (!method.adapter.call && agreed == reinterpret_cast<AnySlot>(object_get_attr))
            return reinterpret_cast<AnySlot>(object_get_attr_with_fallback);
        NativeSlot native = native_slot_behind(type, method, attribute);
        if (!native.owner)
            return dispatcher;
        // A sequence's __add__ fills its `concat`, and leaves the numeric slot empty.
        if (native.position != position)
            return slot_of(type.slots, native.position) ? nullptr : dispatcher;
        if (agreed && agreed != native.function)
            return dispatcher;
        agreed = native.function;
    }
    return agreed;
}

// What the slots of a class would be if it had this base and defined nothing.
const Slots& slots_passed_on(Thread& thread, Type& base) {
    if (base.has(IsClass))
        return base.slots;
    struct ByVersion : std::unordered_map<uint64_t, Slots> {};
    auto [known, is_new] = thread.state<ByVersion>().try_emplace(version_of(thread, base), base.slots);
    Slots& slots = known->second;
    if (is_new)
        for_each_slot([&](Methods methods) { slot_at(slots, methods[0].slot) = derive_slot(thread, base, methods); });
    return slots;
}

// The classes that come before all of the base's MRO, which leaves none if they are mixed in among it.
Values classes_before_base(const Type& type) {
    Values own = type.mro ? type.mro->values() : Values{};
    Values inherited = type.base->mro ? type.base->mro->values() : own;
    bool ends_alike = own.size() > inherited.size() && std::ranges::equal(own.last(inherited.size()), inherited);
    return ends_alike ? own.first(own.size() - inherited.size()) : Values{};
}

// These have no special method of their own.
void derive_unnamed_slots(Thread& thread, Type& type) {
    Value power = find_in_mro(type, binary_method_name(thread, BinaryOp::Power));
    const auto* wrapper = power.as_if<SlotWrapper>();
    if (wrapper && wrapper->name() == "__pow__" && type.is_subtype_of(*wrapper->owner))
        type.slots.power_modulo = wrapper->owner->slots.power_modulo;
    else
        type.slots.power_modulo = power ? dispatching_slots().power_modulo : nullptr;
    // What a native base exported, it must release.
    auto native_release = native_ancestor(*type.base).slots.release_buffer;
    if (!native_release || type.slots.release_buffer != dispatching_slots().release_buffer)
        type.slots.release_buffer = native_release;
}

void complete_slots(Thread& thread, Type& type) {
    derive_unnamed_slots(thread, type);
    // A custom MRO can leave out object, but callers rely on these.
    for (size_t position : {PYCORE_SLOT(get_attr), PYCORE_SLOT(set_attr), PYCORE_SLOT(repr), PYCORE_SLOT(str),
                            PYCORE_SLOT(hash), PYCORE_SLOT(compare)}) {
        if (!slot_of(type.slots, position))
            slot_at(type.slots, position) = slot_of(dispatching_slots(), position);
    }
}

template <class Predicate>
void derive_some_slots(Thread& thread, Type& type, Predicate has_changed) {
    bool has_emptied_one = false;
    for_each_slot([&](Methods methods) {
        if (!std::ranges::any_of(methods, has_changed))
            return;
        AnySlot& slot = slot_at(type.slots, methods[0].slot);
        AnySlot before = std::exchange(slot, derive_slot(thread, type, methods));
        has_emptied_one |= before && !slot;
    });
    // Without its `repeat`, a sequence needs a numeric slot for the __rmul__ that it still inherits.
    if (type.has(IsClass))
        has_emptied_one ? derive_slots(thread, type) : complete_slots(thread, type);
}

// The table's entries for the special methods that a spec lists as plain methods.
std::vector<const SpecialMethod*> listed_special_methods(const TypeSpec& spec) {
    std::vector<const SpecialMethod*> listed;
    for (const MethodDef& def : spec.methods) {
        if (!def.name().starts_with("__") || def.name() == "__new__" || def.name() == "__init__")
            continue;
        for (const SpecialMethod& method : special_methods()) {
            if (method.name == def.name())
                listed.push_back(&method);
        }
    }
    return listed;
}

// A native type keeps the slots that it was given, and gains those that it has only as methods.
void fill_slots_from_methods(Type& type, const Slots& own, std::span<const SpecialMethod* const> listed) {
    for (const SpecialMethod* method : listed) {
        AnySlot dispatcher = slot_of(dispatching_slots(), method->slot);
        if (dispatcher && (!slot_of(own, method->slot) || !method->adapter.call))
            slot_at(type.slots, method->slot) = dispatcher;
    }
}

Result<void> add_wrappers(Thread& thread, Type& type, const Slots& own, bool replaces) {
    for (const SpecialMethod& method : special_methods()) {
        AnySlot function = slot_of(own, method.slot);
        if (!function || !method.adapter.call || !is_in_dialect(thread, method))
            continue;
        Str& name = name_of(thread, method);
        if (replaces)
            TRY(type.dict->pop(thread, name));
        if (function == reinterpret_cast<AnySlot>(unhashable)) {
            TRY(type.dict->set(thread, name, None));
            continue;
        }
        TRY(type.dict->set_default(thread, name, wrap_slot(thread, type, method, function)));
    }
    return {};
}

// Core types may be filled in after their subtypes.
void pass_down(Type& type, const Slots& before) {
    for (auto [serial, subtype] : type.details->subclasses) {
        Slots subtype_before = subtype->slots;
        for (size_t position = 0; position < slot_count; ++position) {
            if (position != PYCORE_SLOT(construct) && slot_of(subtype_before, position) == slot_of(before, position))
                slot_at(subtype->slots, position) = slot_of(type.slots, position);
        }
        pass_down(*subtype, subtype_before);
    }
}

}  // namespace

Result<void> install_slots(Thread& thread, Type& type, const TypeSpec& spec, bool replaces_methods) {
    std::vector<const SpecialMethod*> listed = listed_special_methods(spec);
    if (!spec.slots && listed.empty())
        return {};
    Slots own;
    if (spec.slots)
        spec.slots(own);
    if (own.compare && !own.hash && !type.dict->get_name(thread.name<"__hash__">()))
        own.hash = unhashable;
    Slots before = type.slots;
    if (own.next)
        type.slots.next_pair = nullptr;
    for (size_t position = 0; position < slot_count; ++position) {
        if (AnySlot function = slot_of(own, position))
            slot_at(type.slots, position) = function;
    }
    fill_slots_from_methods(type, own, listed);
    TRY(add_wrappers(thread, type, own, replaces_methods));
    pass_down(type, before);
    return {};
}

void derive_slots(Thread& thread, Type& type) {
    auto adjust = semantics(thread).adjust_slots;
    if (type.has(HasOwnModel))
        return adjust(thread, type);
    for_each_slot([&](Methods methods) { slot_at(type.slots, methods[0].slot) = derive_slot(thread, type, methods); });
    complete_slots(thread, type);
    if (adjust)
        adjust(thread, type);
}

void derive_first_slots(Thread& thread, Type& type) {
    Values newcomers = classes_before_base(type);
    if (newcomers.empty() || semantics(thread).adjust_slots)
        return derive_slots(thread, type);
    // Most names are ruled out by their hashes, with no lookup in each class.
    std::bitset<1024> hashes;
    for (Value newcomer : newcomers) {
        for (size_t at = 0; const DictEntry* entry = newcomer.as<Type>().dict->next(at);)
            hashes.set(static_cast<size_t>(entry->hash) % hashes.size());
    }
    const Slots& inherited = slots_passed_on(thread, *type.base);
    std::bitset<slot_count> redefined;
    const Hash* name_hash = special_method_hashes(thread).data();
    for (const SpecialMethod& method : special_methods()) {
        slot_at(type.slots, method.slot) = slot_of(inherited, method.slot);
        auto defines = [&](Value each) { return each.as<Type>().dict->find_name(name_of(thread, method)); };
        if (hashes[static_cast<size_t>(*name_hash++) % hashes.size()] && std::ranges::any_of(newcomers, defines))
            redefined[method.slot] = true;
    }
    if (redefined.none() && type.has(IsClass))
        return complete_slots(thread, type);
    derive_some_slots(thread, type, [&](const SpecialMethod& method) -> bool { return redefined[method.slot]; });
}

bool affects_slots(Thread& thread, const Str& name) {
    if (!name.is_ascii() || !name.bytes().starts_with("__"))
        return &name == &next_method_name(thread);
    return semantics(thread).adjust_slots ||
           std::ranges::find(special_methods(), name.bytes(), &SpecialMethod::name) != special_methods().end();
}

void refresh_slots(Thread& thread, Type& type, const Str& name) {
    std::unordered_set<Type*> seen;
    for (std::vector<Type*> pending{&type}; !pending.empty();) {
        Type& next = *pending.back();
        pending.pop_back();
        if (next.has(IsClass) && semantics(thread).adjust_slots)
            derive_slots(thread, next);
        else
            derive_some_slots(thread, next, [&](auto& method) { return name_of(thread, method).equals(name); });
        for (auto [serial, subclass] : next.details->subclasses) {
            if (!subclass->dict->get_name(name) && seen.insert(subclass).second)
                pending.push_back(subclass);
        }
    }
}

}  // namespace pycore
