// Bases and the MRO, and changing them or an object's class.
#include <algorithm>
#include <unordered_map>

#include "objects/shape.h"
#include "objects/special_methods.h"
#include "objects/type_details.h"
#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/classes.h"
#include "pycore/operations.h"
#include "pycore/sequence.h"
#include "pycore/str.h"

namespace pycore {
namespace {

// By the chain of `base` alone, which a custom MRO cannot bend.
bool extends(const Type& type, const Type& ancestor) {
    const Type* step = &type;
    while (step && step != &ancestor)
        step = step->base.get();
    return step != nullptr;
}

[[gnu::cold]] Raised refuse_order(Thread& thread, std::span<const Values> sequences) {
    std::vector<Value> heads;
    std::string names;
    for (Values sequence : sequences) {
        if (sequence.empty() || std::ranges::find(heads, sequence[0]) != heads.end())
            continue;
        names += (heads.empty() ? "" : ", ") + sequence[0].as<Type>().name->utf8();
        heads.push_back(sequence[0]);
    }
    return thread.raise(Exc::TypeError, "Cannot create a consistent method resolution order (MRO) for bases {}", names);
}

// The C3 merge: repeatedly takes the first head that is in no sequence's tail.
Result<void> merge_orders(Thread& thread, std::vector<Values> sequences, List& order) {
    std::unordered_map<uint64_t, size_t> tail_counts;
    for (Values sequence : sequences) {
        for (size_t position = 1; position < sequence.size(); ++position)
            ++tail_counts[sequence[position].bits()];
    }
    while (std::erase_if(sequences, [](Values sequence) { return sequence.empty(); }), !sequences.empty()) {
        auto free =
            std::ranges::find_if(sequences, [&](Values sequence) { return tail_counts[sequence[0].bits()] == 0; });
        if (free == sequences.end())
            return refuse_order(thread, sequences);
        Value chosen = free->front();
        TRY(order.append(thread, chosen));
        for (Values& sequence : sequences) {
            if (sequence[0] != chosen)
                continue;
            sequence = sequence.subspan(1);
            if (!sequence.empty())
                --tail_counts[sequence[0].bits()];
        }
    }
    return {};
}

Result<void> check_custom_mro(Thread& thread, const Type& type, const Tuple& mro) {
    if (mro.length() == 0)
        return thread.raise(Exc::TypeError, "type MRO must not be empty");
    for (Value entry : mro) {
        if (!entry.is<Type>())
            return thread.raise(Exc::TypeError, "mro() returned a non-class ('{}')", TypeName{entry});
        if (!extends(type, solid_base(entry.as<Type>())))
            return thread.raise(Exc::TypeError, "mro() returned base with unsuitable layout ('{}')", entry.as<Type>());
    }
    return {};
}

bool has_same_fields(const Type& left, const Type& right) {
    if ((left.flags ^ right.flags) & (HasDict | WeaklyReferenceable))
        return false;
    const Type& left_solid = solid_base(left);
    const Type& right_solid = solid_base(right);
    if (&left_solid == &right_solid)
        return true;
    return left_solid.has(IsClass) && right_solid.has(IsClass) &&
           &solid_base(*left_solid.base) == &solid_base(*right_solid.base) &&
           std::ranges::equal(left_solid.details->member_names, right_solid.details->member_names, {}, &Ref<Str>::get,
                              &Ref<Str>::get);
}

Result<void> check_compatible(Thread& thread, const Type& from, const Type& to, const char* attribute) {
    auto is_traced = [](const Type& type) { return type.instance_shape->size_class >= Heap::classes_per_group; };
    if (is_traced(from) != is_traced(to) || from.has(HasOwnModel) != to.has(HasOwnModel))
        return thread.raise(Exc::TypeError, "{} assignment: '{}' deallocator differs from '{}'", attribute, to, from);
    if (!has_same_fields(from, to))
        return thread.raise(Exc::TypeError, "{} assignment: '{}' object layout differs from '{}'", attribute, to, from);
    return {};
}

struct MroChange {
    Ref<Type> type;
    Ref<Tuple> before;
    Ref<Tuple> after;
};

Result<void> recompute_mros(Thread& thread, Type& type, std::vector<MroChange>& changes) {
    TRY(thread.check_stack());
    Ref<Tuple> before = type.mro;
    if (!TRY(compute_mro(thread, type)))
        return {};
    changes.push_back({type, std::move(before), type.mro});
    for (const Ref<Type>& subclass : live_subclasses(type))
        TRY(recompute_mros(thread, *subclass, changes));
    return {};
}

Result<void> check_new_bases(Thread& thread, const Type& type, Value bases) {
    if (!bases.is<Tuple>())
        return thread.raise(Exc::TypeError, "can only assign tuple to {}.__bases__, not {}", type, TypeName{bases});
    if (bases.as<Tuple>().length() == 0)
        return thread.raise(Exc::TypeError, "can only assign non-empty tuple to {}.__bases__, not ()", type);
    for (Value base : bases.as<Tuple>()) {
        if (!base.is<Type>())
            return thread.raise(Exc::TypeError, "{}.__bases__ must be tuple of classes, not '{}'", type,
                                TypeName{base});
        if (base.as<Type>().is_subtype_of(type) || extends(base.as<Type>(), type))
            return thread.raise(Exc::TypeError, "a __bases__ item causes an inheritance cycle");
    }
    return {};
}

void replace_bases(Type& type, Tuple& bases, Type& base) {
    withdraw_versions(type);
    unregister_from_bases(type);
    Ref<Tuple> previous_bases = std::exchange(type.bases, bases);
    Ref<Type> previous_base = std::exchange(type.base, base);
    register_with_bases(type);
}

}  // namespace

Result<Type*> choose_base(Thread& thread, const Tuple& bases) {
    Type* chosen = nullptr;
    for (Value entry : bases) {
        if (!entry.is<Type>())
            return thread.raise(Exc::TypeError, "bases must be types");
        Type& base = entry.as<Type>();
        if (base.has(HasOwnModel))
            continue;
        if (!base.has(Subclassable))
            return thread.raise(Exc::TypeError, "type '{}' is not an acceptable base type", base);
        if (chosen && extends(*chosen, solid_base(base)))
            continue;
        if (chosen && !extends(base, solid_base(*chosen)))
            return thread.raise(Exc::TypeError, "multiple bases have instance lay-out conflict");
        chosen = &base;
    }
    if (!chosen)
        return thread.raise(Exc::TypeError, "no base gives the class a layout");
    return chosen;
}

Result<Type*> most_derived_metatype(Thread& thread, Type& metatype, const Tuple& bases) {
    Type* winner = &metatype;
    for (Value base : bases) {
        Type& candidate = type_of(thread, base);
        if (winner->is_subtype_of(candidate) || (base.is<Type>() && base.as<Type>().has(HasOwnModel)))
            continue;
        if (!candidate.is_subtype_of(*winner)) {
            return thread.raise(Exc::TypeError, "metaclass conflict: the metaclass of a derived class must be a "
                                                "(non-strict) subclass of the metaclasses of all its bases");
        }
        winner = &candidate;
    }
    return winner;
}

Result<Ref<List>> linearize(Thread& thread, Type& type) {
    if (type.has(HasOwnModel))
        return semantics(thread).linearize(thread, type);
    Values bases = type.bases->values();
    std::vector<Values> sequences;
    for (const Value& base : bases) {
        if (!base.as<Type>().mro)
            return thread.raise(Exc::TypeError, "Cannot extend an incomplete type '{}'", base.as<Type>());
        if (std::find(&base + 1, bases.data() + bases.size(), base) != bases.data() + bases.size())
            return thread.raise(Exc::TypeError, "duplicate base class {}", *base.as<Type>().name);
        // The root of another object model is no part of this one.
        Values inherited = base.as<Type>().mro->values();
        sequences.push_back(inherited.first(inherited.size() - base.as<Type>().has(HasOwnModel)));
    }
    Ref<List> order = make<List>(thread);
    TRY(order->append(thread, type));
    if (bases.size() == 1) {
        TRY(order->extend(thread, bases[0].as<Type>().mro));
    } else {
        sequences.push_back(bases);
        TRY(merge_orders(thread, std::move(sequences), *order));
    }
    return order;
}

Result<bool> compute_mro(Thread& thread, Type& type) {
    Str& name = thread.name<"mro">();
    Owned method = type.shape->type->lookup(thread, name);
    bool is_custom = method && method != thread.type<Type>().lookup(thread, name);
    Ref<Tuple> before = type.mro;
    Owned order = is_custom ? TRY(call_unbound(thread, method, type, {})) : Owned{TRY(linearize(thread, type))};
    Ref<Tuple> mro = TRY(Tuple::from_iterable(thread, order));
    if (type.mro.get() != before.get())
        return false;
    // A base's custom MRO may be stale, so what derives from it is checked too.
    for (Value base : *type.bases)
        is_custom = is_custom || base.as<Type>().details->has_custom_mro;
    if (is_custom)
        TRY(check_custom_mro(thread, type, *mro));
    withdraw_versions(type);
    type.details->has_custom_mro = is_custom;
    type.mro = std::move(mro);
    return true;
}

Result<void> assign_bases(Thread& thread, Type& type, Value bases) {
    TRY(check_new_bases(thread, type, bases));
    Type& base = *TRY(choose_base(thread, bases.as<Tuple>()));
    TRY(check_compatible(thread, *type.base, base, "__bases__"));
    Ref<Tuple> previous_bases = type.bases;
    Ref<Type> previous_base = type.base;
    replace_bases(type, bases.as<Tuple>(), base);

    std::vector<MroChange> changes;
    Result<void> outcome = recompute_mros(thread, type, changes);
    if (outcome.failed()) {
        // What a nested assignment has changed since is left alone.
        for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
            withdraw_versions(*change->type);
            if (change->type->mro.get() == change->after.get())
                change->type->mro = change->before;
        }
        if (bases == type.bases)
            replace_bases(type, *previous_bases, *previous_base);
    }
    for (const MroChange& change : changes)
        derive_slots(thread, *change.type);
    return outcome;
}

Result<void> assign_own_bases(Thread& thread, Type& type, Tuple& bases) {
    replace_bases(type, bases, *type.base);
    std::vector<MroChange> changes;
    Result<void> outcome = recompute_mros(thread, type, changes);
    for (const MroChange& change : changes)
        derive_slots(thread, *change.type);
    return outcome;
}

Result<void> assign_class(Thread& thread, Value object, Type& type) {
    Type& previous = type_of(thread, object);
    bool are_modules = previous.instance_kind == Kind::Module && type.instance_kind == Kind::Module;
    if (!are_modules && !(previous.has(IsClass) && type.has(IsClass)))
        return thread.raise(Exc::TypeError,
                            "__class__ assignment only supported for mutable types or ModuleType subclasses");
    TRY(check_compatible(thread, previous, type, "__class__"));

    Object& instance = object.object();
    Shape* shape = &matching_root(type, *instance.shape);
    Shape& root = *shape;
    for (Str* name : attribute_names(*instance.shape))
        shape = shape ? shape->with(*name) : nullptr;
    if (!shape)
        TRY(spill_attributes(thread, instance));
    if (instance.shape->storage == AttributeStorage::Dict)
        shape = &dict_shape(root);
    if (object.is<Type>())
        withdraw_versions(object.as<Type>());

    if (shape->owns_type)
        retain(type);
    bool owned_previous = std::exchange(instance.shape, shape)->owns_type;
    instance.exact_kind = root.new_header.exact_kind;
    if (owned_previous)
        release(previous);
    return {};
}

}  // namespace pycore
