// The gc module: a program's controls for the cycle collector.
#include <algorithm>

#include "pycore/api.h"
#include "pycore/class_namespace.h"
#include "pycore/collector.h"

namespace pycore {
namespace {

Result<Index> gc_collect(Thread& thread, int generation) {
    if (generation < 0 || generation > oldest_generation)
        return thread.raise(Exc::ValueError, "invalid generation");
    return collect(thread, generation);
}

template <bool IsEnabled>
void set_enabled(Thread& thread) {
    collector_controls(thread).is_enabled = IsEnabled;
}

void set_threshold(Thread& thread, int first, std::optional<int> second, std::optional<int> third) {
    int* thresholds = collector_controls(thread).thresholds;
    thresholds[0] = first;
    thresholds[1] = second.value_or(thresholds[1]);
    thresholds[2] = third.value_or(thresholds[2]);
    reschedule_collection(thread);
}

Ref<Tuple> get_threshold(Thread& thread) {
    const int* thresholds = collector_controls(thread).thresholds;
    return pack(thread, thresholds[0], thresholds[1], thresholds[2]);
}

Ref<Tuple> get_count(Thread& thread) {
    const CollectorControls& controls = collector_controls(thread);
    return pack(thread, young_object_count(thread), controls.runs_since[1], controls.runs_since[2]);
}

Result<Ref<List>> get_stats(Thread& thread) {
    Ref<List> stats = make<List>(thread);
    for (auto [collections, collected] : collector_controls(thread).totals) {
        Ref<Dict> entry = make<Dict>(thread);
        TRY(entry->set_name(thread, "collections", make_int(thread, collections)));
        TRY(entry->set_name(thread, "collected", make_int(thread, collected)));
        TRY(entry->set_name(thread, "uncollectable", make_int(thread, 0)));
        TRY(stats->append(thread, std::move(entry)));
    }
    return stats;
}

Result<Ref<List>> list_of(Thread& thread, const std::vector<Owned>& values) {
    Ref<List> list = TRY(List::with_capacity(thread, std::ssize(values)));
    for (Value value : values)
        list->append_reserved(TRY(safe_to_expose(thread, value)));
    return list;
}

// A tuple that is being filled in has empty items, which no program may see.
Result<std::vector<Owned>> visible_objects(Thread& thread, int generation) {
    constexpr size_t lists_made = 4;
    TRY(check_allocation(thread, allocated_block_count(thread), lists_made * sizeof(Value)));
    std::vector<Owned> objects = traced_objects(thread, generation);
    std::erase_if(objects, [](Value object) {
        return object.is<Tuple>() && std::ranges::count(object.as<Tuple>(), Value{}) != 0;
    });
    return objects;
}

Result<Ref<List>> get_objects(Thread& thread, std::optional<Index> generation) {
    TRY(audit(thread, "gc.get_objects", {make_int(thread, generation.value_or(-1))}));
    if (generation >= generation_count)
        return thread.raise(Exc::ValueError,
                            "generation parameter must be less than the number of available generations ({})",
                            generation_count);
    if (generation && generation < -1)
        return thread.raise(Exc::ValueError, "generation parameter cannot be negative");
    return list_of(thread, TRY(visible_objects(thread, static_cast<int>(generation.value_or(-1)))));
}

// A tracer passes over ints, floats and constants, so the containers that are known here are read directly.
void add_referents(Value value, std::vector<Owned>& referents) {
    if (value.is_exact<Tuple>() || value.is_exact<List>()) {
        referents.insert(referents.end(), items_of(value).rbegin(), items_of(value).rend());
    } else if (value.is_exact<Dict>()) {
        for (size_t at = 0; DictEntry* entry = value.as<Dict>().next(at);) {
            referents.push_back(entry->value);
            if (!entry->key.is_exact<Str>())
                referents.push_back(entry->key);
        }
    } else if (is_traced(value)) {
        struct Gatherer : Tracer {
            std::vector<Owned>& found;
        };
        Gatherer gatherer{
            {[](Tracer& self, Object& target) { static_cast<Gatherer&>(self).found.emplace_back(target); }}, referents};
        trace_object(value.object(), gatherer);
    }
}

Result<Ref<List>> get_referents(Thread& thread, Args objects) {
    TRY(audit(thread, "gc.get_referents", {TRY(Tuple::from(thread, objects.positional()))}));
    std::vector<Owned> referents;
    for (Value object : objects)
        add_referents(object, referents);
    return list_of(thread, referents);
}

Result<Ref<List>> get_referrers(Thread& thread, Args targets) {
    TRY(audit(thread, "gc.get_referrers", {TRY(Tuple::from(thread, targets.positional()))}));
    std::vector<Owned> referrers = TRY(visible_objects(thread, -1));
    std::vector<Owned> referents;
    std::erase_if(referrers, [&](Value candidate) {
        referents.clear();
        add_referents(candidate, referents);
        return std::find_first_of(referents.begin(), referents.end(), targets.begin(), targets.end()) ==
               referents.end();
    });
    return list_of(thread, referrers);
}

// CPython stops tracking what can be part of no cycle, and programs use this to ask whether a value can be.
bool is_tracked(Thread& thread, Value value) {
    if (value.is_exact<Tuple>() && thread.check_stack().ok())
        return std::ranges::any_of(value.as<Tuple>(), [&](Value item) { return is_tracked(thread, item); });
    thread.catch_exception(Exc::RecursionError);
    if (value.is_exact<Dict>()) {
        for (size_t at = 0; DictEntry* entry = value.as<Dict>().next(at);) {
            if (is_traced(entry->key) || is_traced(entry->value))
                return true;
        }
        return false;
    }
    return value.is<Type>() ? value.as<Type>().has(IsClass) : is_traced(value);
}

bool is_finalized(Thread&, Value value) {
    return value.is_object() && (value.object().flags & ObjectHeader::finalized);
}

constexpr MethodDef functions[] = {
    method<"collect(generation=2)", gc_collect>("Frees unreachable cycles, and gives the number of objects in them."),
    method<"enable()", set_enabled<true>>("Lets collections start by themselves."),
    method<"disable()", set_enabled<false>>("Stops collections from starting by themselves."),
    method<"isenabled()", [](Thread& thread) { return collector_controls(thread).is_enabled; }>(
        "Tells whether collections start by themselves."),
    method<"set_debug(flags, /)", [](Thread& thread, int flags) { collector_controls(thread).debug = flags; }>(
        "Sets the DEBUG_ flags."),
    method<"get_debug()", [](Thread& thread) { return collector_controls(thread).debug; }>("Gives the DEBUG_ flags."),
    method<"set_threshold(threshold0, threshold1=<unset>, threshold2=<unset>, /)", set_threshold>(
        "Sets how far the heap may grow between collections. 0 turns them off."),
    method<"get_threshold()", get_threshold>("Gives the three thresholds."),
    method<"get_count()", get_count>(
        "Gives the number of young objects, and of collections since each older generation's."),
    method<"get_stats()", get_stats>("Gives a dict of totals for each generation."),
    method<"get_objects(generation=None)", get_objects>("Lists the objects that the collector examines."),
    method<"get_referents(*objs)", get_referents>("Lists what the arguments refer to directly."),
    method<"get_referrers(*objs)", get_referrers>("Lists the objects that refer directly to any argument."),
    method<"is_tracked(obj, /)", is_tracked>("Tells whether the object could be part of a cycle."),
    method<"is_finalized(obj, /)", is_finalized>("Tells whether the object's finalizer has run."),
    method<"freeze()", freeze_objects>("Hides all present objects from later collections."),
    method<"unfreeze()", unfreeze_objects>("Returns the frozen objects to the oldest generation."),
    method<"get_freeze_count()", frozen_object_count>("Gives the number of frozen objects."),
};

Result<void> initialize(Thread& thread, Module& module) {
    static constexpr Module::IntConstant constants[] = {
        {"DEBUG_STATS", DebugStats},
        {"DEBUG_COLLECTABLE", DebugCollectable},
        {"DEBUG_UNCOLLECTABLE", DebugUncollectable},
        {"DEBUG_SAVEALL", DebugSaveAll},
        {"DEBUG_LEAK", DebugCollectable | DebugUncollectable | DebugSaveAll},
    };
    CollectorControls& controls = collector_controls(thread);
    if (!controls.callbacks) {
        controls.callbacks = make<List>(thread);
        controls.garbage = make<List>(thread);
    }
    TRY(module.add(thread, "callbacks", controls.callbacks));
    TRY(module.add(thread, "garbage", controls.garbage));
    return module.add_ints(thread, constants);
}

constexpr ModuleSpec gc_module{
    .name = "gc", .doc = "Controls for the cycle collector.", .functions = functions, .initialize = initialize};

}  // namespace
}  // namespace pycore

PYCORE_MODULE(pycore::gc_module)
