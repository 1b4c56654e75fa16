// A type's links to other types, its versions, and the cache of lookups that they guard.
#include "pycore/type.h"

#include <charconv>

#include "objects/special_methods.h"
#include "objects/type_details.h"
#include "pycore/attributes.h"
#include "pycore/classes.h"
#include "pycore/dict.h"
#include "pycore/interpreter.h"
#include "pycore/sequence.h"
#include "pycore/watching.h"

namespace pycore {
namespace {

struct LookupCache {
    static constexpr size_t size = 2048;
    struct Entry {
        uint64_t version = 0;
        Ref<Str> name;  // Owned, so that another name cannot take its address.
        Owned* place = nullptr;
    };

    Entry& entry_for(uint64_t version, const Str& name) {
        return entries[(version * 37 + (reinterpret_cast<uintptr_t>(&name) >> 4)) % size];
    }

    Entry entries[size];
};

void watch(Type& type);

void depend_on(Type& dependent, Type& source) {
    if (&source == &dependent || !is_mutable(source))
        return;
    if (source.details->dependents.emplace(dependent.details->serial, &dependent).second)
        dependent.details->sources.push_back(&source);
    watch(source);
}

// Makes sure that a change to anything which this type's lookups depend on will reach it.
void watch(Type& type) {
    std::vector<Type*> to_watch;
    for (Type* next = &type;; next = to_watch.back(), to_watch.pop_back()) {
        if (!std::exchange(next->details->is_watched, true))
            to_watch.insert(to_watch.end(), next->details->parents.begin(), next->details->parents.end());
        if (next->details->has_custom_mro && next->mro && next->details->sources.empty()) {
            for (Value entry : *next->mro)
                depend_on(*next, entry.as<Type>());
        }
        if (to_watch.empty())
            return;
    }
}

void withdraw_own_versions(Type& type) {
    TypeDetails& details = *type.details;
    note_change(type);
    details.is_watched = false;
    type.version = no_version;
    for (Shape* shape : details.versioned_shapes)
        shape->version = no_version;
    details.versioned_shapes.clear();
    for (Type* source : details.sources)
        source->details->dependents.erase(details.serial);
    details.sources.clear();
}

Owned* find_place(const Type& type, const Str& name) {
    if (!type.mro)
        return nullptr;
    for (Value ancestor : *type.mro) {
        if (DictEntry* entry = ancestor.as<Type>().dict->find_name(name))
            return &entry->value;
    }
    return nullptr;
}

[[gnu::noinline]] Owned* find_and_remember(Thread& thread, Type& type, const Str& name) {
    Owned* place = find_place(type, name);
    if (type.mro) {
        uint64_t version = version_of(thread, type);
        thread.state<LookupCache>().entry_for(version, name) = {version, name, place};
    }
    return place;
}

// Whether caches that hold the attribute's place stay right when one value replaces the other.
bool is_plain_change(Thread& thread, const Str& name, Value before, Value after) {
    const Type& old_type = type_of(thread, before);
    const Type& new_type = type_of(thread, after);
    auto is_descriptor = [](const Type& type) { return type.slots.descriptor_get || type.slots.descriptor_set; };
    // Caches take more care over an instance of a class, since that could become a descriptor.
    return !is_descriptor(old_type) && !is_descriptor(new_type) && (old_type.has(IsClass) || !new_type.has(IsClass)) &&
           !name.bytes().starts_with("__");
}

}  // namespace

Type::Type() : details{new TypeDetails} {}

Type::~Type() {
    retire_type(*this);
    delete details;
}

void Type::trace(Tracer& tracer) {
    tracer(bases, mro, dict, name, qualified_name);
    // Instances need the chain of bases until they are destroyed, and no cycle runs through it alone.
    if (!tracer.clearing)
        tracer(base);
}

bool Type::is_subtype_of(const Type& other) const {
    if (!mro) [[unlikely]] {
        for (const Type* step = this; step; step = step->base.get()) {
            if (step == &other)
                return true;
        }
        return false;
    }
    for (Value entry : *mro) {
        if (entry == other)
            return true;
    }
    return false;
}

Owned* lookup_place(Thread& thread, const Type& type, const Str& name) {
    const LookupCache::Entry& entry = thread.state<LookupCache>().entry_for(type.version, name);
    if (entry.version == type.version && entry.name.get() == &name) [[likely]]
        return entry.place;
    return find_and_remember(thread, const_cast<Type&>(type), name);
}

Value Type::lookup(Thread& thread, const Str& attribute) const {
    const Owned* place = lookup_place(thread, *this, attribute);
    return place ? place->get() : Value{};
}

Result<void> Type::define(Thread& thread, Str& attribute, Value value) {
    DictEntry* entry = dict->find_name(attribute);
    if (entry && value && is_plain_change(thread, attribute, entry->value, value)) {
        entry->value = value;
        return {};
    }
    // The old value goes last, since its finalizer may look at the type.
    Owned previous = entry ? entry->value.get() : Value{};
    withdraw_versions(*this);
    if (value)
        TRY(dict->set(thread, attribute, value));
    else
        TRY(dict->pop(thread, attribute));
    withdraw_versions(*this);  // A key that is not a string may have run Python code.
    if (affects_slots(thread, attribute))
        refresh_slots(thread, *this, attribute);
    return {};
}

Result<void> Type::define(Thread& thread, std::string_view attribute, Value value) {
    return define(thread, *intern(thread, attribute), value);
}

Value find_in_mro(const Type& type, const Str& name) {
    const Owned* place = find_place(type, name);
    return place ? place->get() : Value{};
}

Value lookup_after(const Type& type, const Type& after, const Str& name) {
    if (!type.mro)
        return {};
    bool is_past = false;
    for (Value entry : *type.mro) {
        if (!is_past)
            is_past = entry == after;
        else if (Value found = entry.as<Type>().dict->get_name(name))
            return found;
    }
    return {};
}

uint64_t version_of(Thread& thread, Type& type) {
    if (type.version == no_version) {
        watch(type);
        depend_on(type, *type.shape->type);
        type.version = next_version(thread);
    }
    return type.version;
}

uint64_t version_of(Thread& thread, Shape& shape) {
    if (shape.version == no_version) {
        watch(*shape.type);
        shape.type->details->versioned_shapes.push_back(&shape);
        shape.version = next_version(thread);
    }
    return shape.version;
}

void withdraw_versions(Type& type) {
    std::vector<Type*> affected;
    for (Type* next = &type;; next = affected.back(), affected.pop_back()) {
        if (next->details->is_watched) {
            withdraw_own_versions(*next);
            for (const TypeSet* types : {&next->details->subclasses, &next->details->dependents}) {
                for (auto [serial, other] : *types) {
                    if (other->details->is_watched)
                        affected.push_back(other);
                }
            }
        }
        if (affected.empty())
            return;
    }
}

void register_with_bases(Type& type) {
    for (Value base : *type.bases) {
        if (base.as<Type>().details->subclasses.emplace(type.details->serial, &type).second)
            type.details->parents.push_back(&base.as<Type>());
    }
    withdraw_versions(type);  // Watching it again will reach the new bases.
}

void unregister_from_bases(Type& type) {
    for (Type* parent : std::exchange(type.details->parents, {}))
        parent->details->subclasses.erase(type.details->serial);
}

void retire_type(Type& type) {
    withdraw_versions(type);
    unregister_from_bases(type);
}

void release_names(Type& type) {
    type.details->member_names.clear();
    type.details->expected_names.clear();
    for (const auto& shape : type.details->shapes)
        shape->last_name = nullptr;
}

std::vector<Ref<Type>> live_subclasses(const Type& type) {
    std::vector<Ref<Type>> subclasses;
    for (auto [serial, subclass] : type.details->subclasses) {
        if (subclass->refcount != 0)
            subclasses.emplace_back(*subclass);
    }
    return subclasses;
}

Result<Ref<List>> subclasses_of(Thread& thread, const Type& type) {
    Ref<List> list = make<List>(thread);
    for (Ref<Type>& subclass : live_subclasses(type))
        TRY(list->append(thread, std::move(subclass)));
    return list;
}

void inherit_flags(Type& type, const Type& base) {
    type.flags |= base.flags & (HasDict | WeaklyReferenceable | MatchesSelf | IsMapping | HoldsBytes);
    constexpr uint32_t collection_flags = MatchesAsSequence | MatchesAsMapping;
    if (!(type.flags & collection_flags))
        type.flags |= base.flags & collection_flags;
}

Ref<Type> allocate_type(Thread& thread, Type& metatype, Type& base) {
    Ref<Type> type = make_as<Type>(thread, metatype);
    type->details->serial = next_version(thread);
    type->details->member_count = base.details->member_count;
    type->instance_kind = base.instance_kind;
    type->layout = base.layout;
    type->spec_of_layout = base.spec_of_layout;
    type->base = base;
    return type;
}

const Type& solid_base(const Type& type) {
    const Type* solid = &type;
    while (solid->base && solid->layout == solid->base->layout && solid->instance_kind == solid->base->instance_kind &&
           solid->details->member_names.empty())
        solid = solid->base.get();
    return *solid;
}

const Type& native_ancestor(const Type& type) {
    const Type* native = &type;
    while (native->has(IsClass))
        native = native->base.get();
    return *native;
}

std::string address_of(Value value) {
    char digits[16];
    return "0x" + std::string{digits, std::to_chars(digits, std::end(digits), value.bits(), 16).ptr};
}

bool inherits_from_object(Thread& thread, const Type& type, const Str& name) {
    return type.lookup(thread, name) == thread.type(Kind::Object).lookup(thread, name);
}

Result<Ref<Str>> qualified_type_name(Thread& thread, Type& type) {
    Value module = type.dict->get_name(thread.name<"__module__">());
    return module.is<Str>() && module.as<Str>().equals("__main__") ? type.qualified_name : full_type_name(thread, type);
}

Result<Ref<Str>> full_type_name(Thread& thread, Type& type) {
    Value module = type.has(IsClass) ? type.dict->get_name(thread.name<"__module__">()) : Value{};
    if (module.is<Str>() && !module.as<Str>().equals(dialect_name(thread, "builtins")))
        return format_str(thread, "{}.{}", module.as<Str>(), *type.qualified_name);
    if (type.has(IsClass))
        return type.qualified_name;
    return Str::from(thread, type.display_name);
}

}  // namespace pycore
