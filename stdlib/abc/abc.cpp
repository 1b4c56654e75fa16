// The _abc module: registration and cached subclass checks for abstract base classes.
#include <algorithm>
#include <unordered_map>

#include "pycore/api.h"
#include "pycore/classes.h"
#include "pycore/weakref.h"

namespace pycore {
namespace {

// Classes, by identity, that are not kept alive. Dead entries are swept out whenever the set has doubled.
class WeakClassSet {
public:
    bool contains(Value cls) const {
        auto found = entries_.find(cls.bits());
        return found != entries_.end() && found->second->get();
    }

    Result<void> add(Thread& thread, Value cls) {
        if (entries_.size() >= sweep_size_) {
            std::erase_if(entries_, [](const auto& entry) { return !entry.second->get(); });
            sweep_size_ = 2 * entries_.size() + 8;
        }
        entries_[cls.bits()] = TRY(WeakRef::create(thread, cls));
        return {};
    }

    void clear() { entries_.clear(); }

    std::vector<Owned> members() const {
        std::vector<Owned> classes;
        for (const auto& [address, reference] : entries_) {
            if (Value cls = reference->get())
                classes.emplace_back(cls);
        }
        return classes;
    }

private:
    std::unordered_map<uint64_t, Ref<WeakRef>> entries_;
    size_t sweep_size_ = 8;
};

// A class's _abc_impl. It needs no tracing: references with no callback lead nowhere.
struct AbcData : Object {
    static const TypeSpec spec;

    WeakClassSet registry;
    WeakClassSet subclasses;
    WeakClassSet non_subclasses;
    uint64_t non_subclasses_token = 0;  // They hold only until the next registration with any class.
};

constinit const TypeSpec AbcData::spec{.name = "_abc._abc_data",
                                       .doc = "The registry and caches of an abstract base class.",
                                       .layout = &layout_of<AbcData>};

struct AbcState {
    uint64_t token = 0;
};

uint64_t cache_token(Thread& thread) { return thread.state<AbcState>().token; }

Result<Ref<AbcData>> data_of(Thread& thread, Value cls) {
    Owned data = TRY(get_attr(thread, cls, thread.name<"_abc_impl">()));
    if (!data.is<AbcData>())
        return thread.raise(Exc::TypeError, "_abc_impl is set to a wrong type");
    return std::move(data).cast<AbcData>();
}

Result<void> add_own_abstract_names(Thread& thread, Value cls, Set& names) {
    Owned items =
        TRY(call_method(thread, TRY(get_attr(thread, cls, thread.name<"__dict__">())), thread.name<"items">()));
    Ref<Tuple> entries = TRY(Tuple::from_iterable(thread, items));
    for (Value entry : *entries) {
        Ref<Tuple> pair = TRY(Tuple::from_iterable(thread, entry));
        if (pair->length() != 2)
            return thread.raise(Exc::TypeError, "items() returned item which size is not 2");
        if (TRY(is_abstract(thread, (*pair)[1])))
            TRY(names.add(thread, (*pair)[0]));
    }
    return {};
}

Result<void> add_inherited_abstract_names(Thread& thread, Value cls, Value base, Set& names) {
    Owned inherited = TRY(find_attr(thread, base, thread.name<"__abstractmethods__">()));
    if (!inherited)
        return {};
    Owned iterator = TRY(get_iterator(thread, inherited));
    while (Owned name = TRY(next_item(thread, iterator))) {
        if (!name.is<Str>())
            return thread.raise(Exc::TypeError, "attribute name must be string, not '{}'", TypeName{name});
        if (TRY(is_abstract(thread, TRY(find_attr(thread, cls, *intern(thread, name.as<Str>()))))))
            TRY(names.add(thread, name));
    }
    return {};
}

constexpr uint32_t collection_flags = MatchesAsSequence | MatchesAsMapping;

// collections.abc says how its classes behave under `match` with CPython's type flags.
Result<void> take_match_flags(Thread& thread, Type& type) {
    constexpr uint64_t sequence_bit = 1 << 5;
    constexpr uint64_t mapping_bit = 1 << 6;
    Str& key = thread.name<"__abc_tpflags__">();
    Value declared = type.dict->get_name(key);
    if (!declared || !is_mutable(type))
        return {};
    uint64_t bits = is_exact_int(declared) ? int_low_bits(declared) : 0;
    if ((bits & sequence_bit) && (bits & mapping_bit))
        return thread.raise(Exc::TypeError,
                            "__abc_tpflags__ cannot be both Py_TPFLAGS_SEQUENCE and Py_TPFLAGS_MAPPING");
    if (bits & (sequence_bit | mapping_bit))
        type.flags = (type.flags & ~collection_flags) | (bits & sequence_bit ? MatchesAsSequence : MatchesAsMapping);
    return type.define(thread, key, {});
}

Result<void> spread_match_flags(Thread& thread, Type& type, uint32_t flags) {
    if (!is_mutable(type) || (type.flags & collection_flags) == flags)
        return {};
    TRY(thread.check_stack());
    type.flags = (type.flags & ~collection_flags) | flags;
    withdraw_versions(type);
    Ref<List> subclasses = TRY(subclasses_of(thread, type));
    for (Value subclass : subclasses->values())
        TRY(spread_match_flags(thread, subclass.as<Type>(), flags));
    return {};
}

Result<void> abc_init(Thread& thread, Value cls) {
    Ref<Set> names = make<Set>(thread);
    TRY(add_own_abstract_names(thread, cls, *names));
    Owned bases = TRY(get_attr(thread, cls, thread.name<"__bases__">()));
    if (!bases.is<Tuple>())
        return thread.raise(Exc::TypeError, "__bases__ is not tuple");
    for (Value base : bases.as<Tuple>())
        TRY(add_inherited_abstract_names(thread, cls, base, *names));
    TRY(set_attr(thread, cls, thread.name<"__abstractmethods__">(),
                 TRY(Set::from_iterable(thread, Kind::FrozenSet, names))));
    Ref<AbcData> data = make<AbcData>(thread);
    data->non_subclasses_token = cache_token(thread);
    TRY(set_attr(thread, cls, thread.name<"_abc_impl">(), data));
    return cls.is<Type>() ? take_match_flags(thread, cls.as<Type>()) : Result<void>{};
}

Result<Owned> abc_register(Thread& thread, Value cls, Value subclass) {
    if (!subclass.is<Type>())
        return thread.raise(Exc::TypeError, "Can only register classes");
    if (TRY(is_subclass(thread, subclass, cls)))
        return subclass;
    if (TRY(is_subclass(thread, cls, subclass)))
        return thread.raise(Exc::RuntimeError, "Refusing to create an inheritance cycle");
    TRY(TRY(data_of(thread, cls))->registry.add(thread, subclass));
    ++thread.state<AbcState>().token;
    if (uint32_t flags = cls.is<Type>() ? cls.as<Type>().flags & collection_flags : 0)
        TRY(spread_match_flags(thread, subclass.as<Type>(), flags));
    return subclass;
}

Result<Owned> abc_instance_check(Thread& thread, Value cls, Value instance) {
    Ref<AbcData> data = TRY(data_of(thread, cls));
    Owned claimed = TRY(get_attr(thread, instance, thread.name<"__class__">()));
    if (data->subclasses.contains(claimed))
        return True;
    Owned actual = type_of(thread, instance);
    if (actual == claimed && data->non_subclasses_token == cache_token(thread) &&
        data->non_subclasses.contains(claimed))
        return False;
    Str& check = thread.name<"__subclasscheck__">();
    Owned answer = TRY(call_method(thread, cls, check, claimed));
    if (actual == claimed || TRY(is_true(thread, answer)))
        return answer;
    return call_method(thread, cls, check, actual);
}

// The hook decides if it can. Then real inheritance counts, registration, and the same for each subclass.
Result<bool> decide_subclass(Thread& thread, Value cls, const AbcData& data, Type& subclass) {
    Owned verdict = TRY(call_method(thread, cls, thread.name<"__subclasshook__">(), subclass));
    if (verdict.is_bool())
        return verdict.as_bool();
    if (!verdict.is_not_implemented())
        return thread.raise(Exc::AssertionError, "__subclasshook__ must return either False, True, or NotImplemented");
    if ((cls.is<Type>() && subclass.is_subtype_of(cls.as<Type>())) || data.registry.contains(subclass))
        return true;
    for (const Owned& registered : data.registry.members()) {
        if (TRY(is_subclass(thread, subclass, registered)))
            return true;
    }
    Owned children = TRY(call_method(thread, cls, thread.name<"__subclasses__">()));
    if (!children.is<List>())
        return thread.raise(Exc::TypeError, "__subclasses__() must return a list");
    for (Index position = 0; position < children.as<List>().length(); ++position) {
        if (TRY(is_subclass(thread, subclass, Owned{children.as<List>()[position]})))
            return true;
    }
    return false;
}

Result<bool> abc_subclass_check(Thread& thread, Value cls, Value subclass) {
    if (!subclass.is<Type>())
        return thread.raise(Exc::TypeError, "issubclass() arg 1 must be a class");
    Ref<AbcData> data = TRY(data_of(thread, cls));
    if (data->subclasses.contains(subclass))
        return true;
    if (std::exchange(data->non_subclasses_token, cache_token(thread)) != cache_token(thread))
        data->non_subclasses.clear();
    if (data->non_subclasses.contains(subclass))
        return false;
    bool derives = TRY(decide_subclass(thread, cls, *data, subclass.as<Type>()));
    TRY((derives ? data->subclasses : data->non_subclasses).add(thread, subclass));
    return derives;
}

Result<Ref<Set>> references_in(Thread& thread, const WeakClassSet& classes) {
    Ref<Set> references = make<Set>(thread);
    for (const Owned& cls : classes.members())
        TRY(references->add(thread, TRY(WeakRef::create(thread, cls))));
    return references;
}

Result<Ref<Tuple>> get_dump(Thread& thread, Value cls) {
    Ref<AbcData> data = TRY(data_of(thread, cls));
    return pack(thread, TRY(references_in(thread, data->registry)), TRY(references_in(thread, data->subclasses)),
                TRY(references_in(thread, data->non_subclasses)), data->non_subclasses_token);
}

Result<void> reset_registry(Thread& thread, Value cls) {
    TRY(data_of(thread, cls))->registry.clear();
    return {};
}

Result<void> reset_caches(Thread& thread, Value cls) {
    Ref<AbcData> data = TRY(data_of(thread, cls));
    data->subclasses.clear();
    data->non_subclasses.clear();
    return {};
}

constexpr MethodDef functions[] = {
    method<"get_cache_token()", cache_token>(
        "Gives a value that changes whenever any abstract class registers a subclass."),
    method<"_abc_init(abc, /)", abc_init>("Finds a new class's abstract methods, and gives it a registry."),
    method<"_abc_register(abc, subclass, /)", abc_register>("Makes a class a virtual subclass."),
    method<"_abc_instancecheck(abc, instance, /)", abc_instance_check>("Does isinstance() for an abstract class."),
    method<"_abc_subclasscheck(abc, subclass, /)", abc_subclass_check>("Does issubclass() for an abstract class."),
    method<"_get_dump(abc, /)", get_dump>("Gives copies of the registry and the caches, and the token of the last."),
    method<"_reset_registry(abc, /)", reset_registry>("Forgets the virtual subclasses."),
    method<"_reset_caches(abc, /)", reset_caches>("Forgets the answers to earlier checks."),
};

constexpr ModuleSpec abc_module{
    .name = "_abc", .doc = "The machinery of abstract base classes.", .functions = functions};

}  // namespace
}  // namespace pycore

PYCORE_MODULE(pycore::abc_module)
