// The _zoneinfo module. It is a plugin of its own, which reads the layouts of _datetime's objects.
#include <algorithm>

#include "datetime.h"
#include "zone_rules.h"

namespace pycore::datetime {
namespace {

struct ZoneInfo : Zone {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(key); }

    ZoneRules rules;
    Owned key;
    Ref<Str> file_text;  // Only if it came from from_file().
    bool is_cached = false;
};

struct State {
    Ref<Type> zone_type;
    Ref<Type> datetime_type;
    Owned weak_cache;
    std::vector<Owned> recent;  // Keeps the zones that were last asked for in the weak cache. The latest is last.
};

constexpr size_t most_recent = 8;

Result<Ref<ZoneInfo>> from_stream(Thread& thread, Type& cls, Value file, Value key) {
    // Python code runs while the file is read, and must not see a zone without rules.
    ZoneRules rules;
    TRY(rules.read(thread, file));
    Ref<ZoneInfo> zone = make_as<ZoneInfo>(thread, cls);
    zone->rules = std::move(rules);
    zone->key = key;
    return zone;
}

Result<Ref<ZoneInfo>> from_file(Thread& thread, Type& cls, Value file, Value key) {
    Ref<ZoneInfo> zone = TRY(from_stream(thread, cls, file, key));
    zone->file_text = TRY(repr(thread, file));
    return zone;
}

Result<Ref<ZoneInfo>> from_key(Thread& thread, Type& cls, Value key) {
    Owned path = TRY(call(thread, TRY(import_attr(thread, "zoneinfo._tzpath", "find_tzfile")), key));
    Owned file = TRY(path.is_none() ? call(thread, TRY(import_attr(thread, "zoneinfo._common", "load_tzdata")), key)
                                    : call(thread, TRY(import_attr(thread, "_io", "open")), path, thread.name<"rb">()));
    Result<Ref<ZoneInfo>> zone = from_stream(thread, cls, file, key);
    Ref<Exception> failure = thread.take_exception();
    TRY(call_method(thread, file, "close"));
    return failure ? thread.restore(std::move(failure)) : std::move(zone);
}

bool is_base_class(Thread& thread, const Type& cls) { return &cls == &thread.type<ZoneInfo>(); }

Result<Owned> new_weak_cache(Thread& thread) {
    return call(thread, TRY(import_attr(thread, "weakref", "WeakValueDictionary")));
}

Result<Owned> weak_cache_of(Thread& thread, Type& cls) {
    if (!is_base_class(thread, cls))
        return get_attr(thread, cls, "_weak_cache");
    return thread.state<State>().weak_cache;
}

Result<Owned> cached_zone(Thread& thread, Type& cls, Value key) {
    std::vector<Owned>& recent = thread.state<State>().recent;
    auto has_key = [&](Value zone) { return zone.as<ZoneInfo>().key == key; };
    if (auto known = std::ranges::find_if(recent, has_key); known != recent.end() && is_base_class(thread, cls)) {
        std::rotate(known, known + 1, recent.end());
        return recent.back();
    }
    Owned cache = TRY(weak_cache_of(thread, cls));
    Owned zone = TRY(call_method(thread, cache, "get", key));
    if (zone.is_none()) {
        Ref<ZoneInfo> loaded = TRY(from_key(thread, cls, key));
        loaded->is_cached = true;
        zone = TRY(call_method(thread, cache, "setdefault", key, loaded));
    }
    if (is_base_class(thread, cls) && zone.is<ZoneInfo>()) {
        std::erase(recent, zone);
        Owned oldest = recent.size() == most_recent ? std::move(recent.front()) : Owned{};
        if (oldest)
            recent.erase(recent.begin());
        recent.push_back(zone);
    }
    return zone;
}

Result<void> clear_cache(Thread& thread, Type& cls, Value only_keys) {
    Owned cache = TRY(weak_cache_of(thread, cls));
    std::vector<Owned> forgotten;
    if (only_keys.is_none()) {
        if (is_base_class(thread, cls))
            forgotten.swap(thread.state<State>().recent);
        TRY(call_method(thread, cache, "clear"));
        return {};
    }
    Owned keys = TRY(get_iterator(thread, only_keys));
    while (Owned key = TRY(next_item(thread, keys))) {
        Owned zone = TRY(call_method(thread, cache, "pop", key, None));
        std::erase(thread.state<State>().recent, zone);
    }
    return {};
}

Result<void> init_subclass(Thread& thread, Type& cls, Args) {
    return set_attr(thread, cls, "_weak_cache", TRY(new_weak_cache(thread)));
}

const DateTime* as_datetime(Thread& thread, Value value) {
    return has_type(thread, value, *thread.state<State>().datetime_type) ? &value.as<DateTime>() : nullptr;
}

int64_t seconds_from_epoch(const DateTime& when) {
    return (when.moment() - when.clock.microsecond - epoch_ordinal * micros_per_day) / micros_per_second;
}

template <Owned Period::* Field>
Result<Owned> describe(Thread& thread, ZoneInfo& self, Value when) {
    if (const DateTime* local = as_datetime(thread, when))
        return self.rules.at_local_time(seconds_from_epoch(*local), local->day.year, local->clock.fold).*Field;
    if (!when.is_none())
        return thread.raise(Exc::TypeError, "argument must be a datetime or None, not {}", TypeName{when});
    const Period* period = self.rules.only_period();
    return period ? period->*Field : Owned{None};
}

Result<Owned> from_utc(Thread& thread, ZoneInfo& self, Value when) {
    const DateTime* universal = as_datetime(thread, when);
    if (!universal)
        return thread.raise(Exc::TypeError, "fromutc: argument must be a datetime");
    if (universal->zone != Value{self})
        return thread.raise(Exc::ValueError, "fromutc: dt.tzinfo is not self");
    auto [period, is_repeated] = self.rules.at_utc_time(seconds_from_epoch(*universal), universal->day.year);
    Owned local = TRY(binary(thread, BinaryOp::Add, when, period->offset_delta));
    if (!is_repeated)
        return local;
    Ref<Dict> change = make<Dict>(thread);
    TRY(change->set_name(thread, "fold", Value::small_int(1)));
    return call_spread(thread, TRY(get_attr(thread, local, "replace")), {}, change.get());
}

Result<Ref<Tuple>> reduce(Thread& thread, ZoneInfo& self) {
    if (self.file_text) {
        Owned error = TRY(call(thread, TRY(import_attr(thread, "pickle", "PicklingError")),
                               thread.name<"Cannot pickle a ZoneInfo file from a file stream.">()));
        return error.is<Exception>() ? thread.raise_exception(error.as<Exception>()) : thread.raise(Exc::TypeError);
    }
    return pack(thread, TRY(get_attr(thread, self, "_unpickle")), pack(thread, self.key, int{self.is_cached}));
}

Result<Owned> unpickle(Thread& thread, Type& cls, Value key, bool is_cached) {
    return is_cached ? call(thread, cls, key) : from_key(thread, cls, key);
}

Result<Ref<Str>> zone_repr(Thread& thread, Value self) {
    const auto& zone = self.as<ZoneInfo>();
    if (zone.key.or_none().is_none() && zone.file_text)
        return format_str(thread, "{}.from_file({})", TypeName{self}, *zone.file_text);
    return format_str(thread, "{}(key={})", TypeName{self}, Repr{zone.key.or_none()});
}

Result<Ref<Str>> zone_str(Thread& thread, Value self) {
    Owned key = self.as<ZoneInfo>().key.or_none();
    return key.is_none() ? zone_repr(thread, self) : to_str(thread, key);
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, key)", cached_zone>("Gives the zone of that name, the same object each time."),
    class_method<"no_cache(cls, /, key)", from_key>("Loads a zone anew."),
    class_method<"from_file(cls, file_obj, /, key=None)", from_file>("Loads a zone from a binary file."),
    class_method<"clear_cache(cls, /, *, only_keys=None)", clear_cache>("Forgets the zones that were loaded."),
    class_method<"_unpickle(cls, key, from_cache, /)", unpickle>("Loads a zone as the pickled one was loaded."),
    class_method<"__init_subclass__(cls, /, *args, **kwargs)", init_subclass>("Gives a subclass its own cache."),
    method<"utcoffset(self, dt, /)", describe<&Period::offset_delta>>(utcoffset_doc),
    method<"dst(self, dt, /)", describe<&Period::saving_delta>>(dst_doc),
    method<"tzname(self, dt, /)", describe<&Period::name>>(tzname_doc),
    method<"fromutc(self, dt, /)", from_utc>("Gives the local time at a time in UTC."),
    method<"__reduce__(self, /)", reduce>("Pickles it by its key."),
};
constexpr PropertyDef properties[] = {field<&ZoneInfo::key>("key")};

constinit const TypeSpec ZoneInfo::spec{
    .name = "zoneinfo.ZoneInfo",
    .doc = "A time zone from the IANA database.",
    .layout = &layout_of<ZoneInfo>,
    .base = [](Thread& thread) -> Type& { return *thread.state<State>().zone_type; },
    .flags = Subclassable | WeaklyReferenceable,
    .methods = methods,
    .properties = properties,
    .slots =
        [](Slots& slots) {
            slots.repr = zone_repr;
            slots.str = zone_str;
        }};

// A program may have put anything under these names.
Result<Ref<Type>> native_type(Thread& thread, std::string_view name) {
    Owned type = TRY(import_attr(thread, "_datetime", name));
    if (!type.is<Type>() || type.as<Type>().has(IsClass) ||
        type.as<Type>().display_name != "datetime." + std::string{name})
        return thread.raise(Exc::ImportError, "_datetime.{} is not the native type", name);
    return type.as<Type>();
}

Result<void> initialize(Thread& thread, Module& module) {
    State& state = thread.state<State>();
    state.zone_type = TRY(native_type(thread, "tzinfo"));
    state.datetime_type = TRY(native_type(thread, "datetime"));
    state.weak_cache = TRY(new_weak_cache(thread));
    state.recent = {};
    return module.add_type(thread, thread.type<ZoneInfo>());
}

constexpr ModuleSpec zoneinfo_module{
    .name = "_zoneinfo", .doc = "Time zones from the IANA database.", .initialize = initialize};

}  // namespace

PYCORE_MODULE(zoneinfo_module)

}  // namespace pycore::datetime
