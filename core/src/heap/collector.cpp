// Finds cycles by trial deletion, on the counts themselves. Each reference from one examined object to another is
// taken off its target's count, so what still has a count is referred to from outside. Tracing from those puts the
// counts back and marks what is alive. No Python code runs while the counts are wrong.
#include "pycore/collector.h"

#include <algorithm>
#include <cstdio>
#include <unordered_map>

#include "heap/destroy.h"
#include "heap/pages.h"
#include "objects/bootstrap.h"
#include "objects/type_details.h"
#include "pycore/call.h"
#include "pycore/classes.h"
#include "pycore/dict.h"
#include "pycore/exception.h"
#include "pycore/module.h"
#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/sequence.h"

namespace pycore {
namespace {

using Objects = std::vector<Object*>;

constexpr size_t megabyte = size_t{1} << 20;
constexpr size_t bytes_per_threshold_unit = 128;
// During a collection, an examined object that is old is one known to be alive.
constexpr uint8_t reached_flag = old_flag;
// No frozen object is examined, so that flag is free to mark those that the search for roots went past.
constexpr uint8_t passed_flag = frozen_flag;

int generation_of(const Object& object) {
    return object.flags & middle_flag ? 1 : object.flags & old_flag ? oldest_generation : 0;
}

template <class Visitor>
PYCORE_INLINE void visit_values(const Owned* values, size_t count, Visitor& visitor) {
    for (const Owned* end = values + count; values != end; ++values) {
        if (values->is_object())
            visitor(values->object());
    }
}

// As trace_object(), with the commonest layouts done in line.
template <class Visitor>
PYCORE_INLINE void visit_references(Object& object, Visitor visitor) {
    if (object.kind == Kind::Object) {
        visit_values(&field_at(object, sizeof(Object)), object.shape->field_count, visitor);
        if (object.shape->owns_type)
            visitor(*object.shape->type);
    } else if (object.exact_kind == Kind::Tuple) {
        visit_values(static_cast<Tuple&>(object).items(), static_cast<Tuple&>(object).size, visitor);
    } else if (object.exact_kind == Kind::List) {
        visit_values(static_cast<List&>(object).items(), static_cast<List&>(object).size, visitor);
    } else {
        struct Adapter : Tracer {
            Visitor visitor;
        };
        Adapter adapter{{[](Tracer& self, Object& target) { static_cast<Adapter&>(self).visitor(target); }}, visitor};
        trace_object(object, adapter);
    }
}

void subtract_inner_references(const ObjectSet& objects, uint8_t age) {
    objects.for_each(
        [=](Object& object) { object.flags = (object.flags & ~(reached_flag | middle_flag)) | examined_flag | age; });
    objects.for_each([](Object& object) {
        visit_references(object, [](Object& target) {
            if (target.flags & examined_flag) {
                assert(target.refcount > 0 && "a trace() reports a reference that its object does not own");
                --target.refcount;
            }
        });
    });
}

// Gives how many were reached. A target that is still to come needs no place on the stack: its count makes it a root.
size_t mark_reachable(const ObjectSet& objects) {
    size_t reached = 0;
    Objects frontier;
    auto restore_count = [&frontier](Object& target) {
        if (!(target.flags & examined_flag))
            return;
        ++target.refcount;
        if (target.flags & passed_flag) {
            target.flags &= ~passed_flag;
            frontier.push_back(&target);
        }
    };
    objects.for_each([&](Object& root) {
        if (root.refcount == 0) {
            root.flags |= passed_flag;
            return;
        }
        for (Object* object = &root;; frontier.pop_back()) {
            object->flags |= reached_flag;
            ++reached;
            visit_references(*object, restore_count);
            if (frontier.empty())
                return;
            object = frontier.back();
        }
    });
    return reached;
}

// Gives the objects that nothing else can reach, still marked as examined. All end up old, with `age`.
Objects find_unreachable(const ObjectSet& objects, uint8_t age) {
    subtract_inner_references(objects, age);
    Objects unreachable;
    if (size_t count = objects.size() - mark_reachable(objects)) {
        unreachable.reserve(count);
        objects.for_each([&](Object& object) {
            if (object.flags & reached_flag)
                return;
            unreachable.push_back(&object);
            visit_references(object, [](Object& target) { target.refcount += (target.flags & examined_flag) != 0; });
        });
    }
    objects.for_each([](Object& object) {
        bool is_alive = (object.flags & reached_flag) != 0;
        object.flags = is_alive ? object.flags & ~examined_flag : (object.flags & ~passed_flag) | old_flag;
    });
    return unreachable;
}

// A wrapper must flush before the file beneath it closes. So each native object follows those that refer to it.
Objects wrappers_first(const Objects& objects) {
    std::unordered_map<Object*, size_t> referrers;
    for (Object* object : objects) {
        if (object->kind == Kind::Native)
            referrers[object] = 0;
    }
    if (referrers.empty())
        return objects;
    auto visit_wrapped = [&referrers](Object& object, auto visitor) {
        visit_references(object, [&](Object& target) {
            if (auto found = referrers.find(&target); found != referrers.end())
                visitor(target, found->second);
        });
    };
    for (Object* object : objects)
        visit_wrapped(*object, [](Object&, size_t& count) { ++count; });
    auto is_waiting = [&referrers](Object* object) { return object->kind == Kind::Native && referrers[object] > 0; };
    Objects ordered;
    std::remove_copy_if(objects.begin(), objects.end(), std::back_inserter(ordered), is_waiting);
    for (size_t position = 0; position < ordered.size(); ++position) {
        visit_wrapped(*ordered[position], [&ordered](Object& target, size_t& count) {
            if (--count == 0)
                ordered.push_back(&target);
        });
    }
    std::copy_if(objects.begin(), objects.end(), std::back_inserter(ordered), is_waiting);
    return ordered;
}

// Gives true if any Python code may have run.
bool notify_garbage(Thread& thread, const Objects& garbage) {
    // A reference that is itself garbage dies silently, since its callback could reach objects that have been cleared.
    for (Object* object : garbage) {
        if (object->kind == Kind::WeakRef)
            detach(thread, static_cast<WeakRef&>(*object));
    }
    std::vector<Ref<WeakRef>> to_call;
    Objects to_finalize;
    for (Object* object : garbage) {
        if (object->flags & ObjectHeader::weakly_referenced)
            clear_weak_references(thread, *object, &to_call);
        if (object->shape->type->slots.finalize && !(object->flags & ObjectHeader::finalized))
            to_finalize.push_back(object);
    }
    if (to_call.empty() && to_finalize.empty())
        return false;
    run_weak_callbacks(thread, std::move(to_call));
    for (Object* object : wrappers_first(to_finalize))
        finalize_once(thread, *object);
    return true;
}

// Drops from the garbage whatever finalizers made reachable again. The collector holds a count on each object.
void spare_resurrected(Objects& garbage) {
    ObjectSet suspects;
    for (Object* object : garbage) {
        --object->refcount;
        suspects.add(*object);
    }
    garbage = find_unreachable(suspects, 0);
    for (Object* object : garbage)
        ++object->refcount;
}

// Takes away every reference that the objects hold, but for those to their classes.
void clear_references(Thread& thread, const Objects& objects) {
    // First close the two ways in that hold no count, since releasing other objects may run Python code.
    for (Object* object : objects) {
        object->flags |= ObjectHeader::finalized;
        if (object->flags & ObjectHeader::weakly_referenced)
            clear_weak_references(thread, *object, nullptr);
        if (object->kind == Kind::WeakRef)
            detach(thread, static_cast<WeakRef&>(*object));
        else if (object->kind == Kind::Type)
            retire_type(static_cast<Type&>(*object));
    }
    Tracer releaser{[](Tracer&, Object& target) { release(target); }, true};
    for (Object* object : objects)
        trace_object(*object, releaser);
}

void write_debug_line(Thread& thread, const std::string& line) {
    Owned stream = sys_namespace(thread).get_name(thread.name<"stderr">());
    if (stream && call_method(thread, stream, "write", Str::from(thread, line + "\n")).failed())
        thread.take_exception();
}

void describe_garbage(Thread& thread, const Objects& garbage) {
    for (Object* object : garbage)
        write_debug_line(thread,
                         "gc: collectable <" + object->shape->type->display_name + " " + address_of(*object) + ">");
}

void save_garbage(Thread& thread, List& saved, const Objects& garbage) {
    for (Object* object : garbage) {
        object->flags &= ~examined_flag;
        if (saved.append(thread, *object).failed())
            thread.take_exception();
    }
}

Index free_garbage(Thread& thread, Objects& garbage) {
    const CollectorControls& controls = thread.heap.state->controls;
    for (Object* object : garbage)
        retain(*object);
    if (controls.debug & DebugCollectable)
        describe_garbage(thread, garbage);
    if (notify_garbage(thread, garbage))
        spare_resurrected(garbage);
    if ((controls.debug & DebugSaveAll) && controls.garbage)
        save_garbage(thread, *controls.garbage, garbage);
    else
        clear_references(thread, garbage);
    for (Object* object : garbage)
        release(*object);
    return static_cast<Index>(garbage.size());
}

Result<void> call_back(Thread& thread, Value callback, const char* phase, int generation, Index collected) {
    Ref<Dict> details = make<Dict>(thread);
    TRY(details->set_name(thread, "generation", make_int(thread, generation)));
    TRY(details->set_name(thread, "collected", make_int(thread, collected)));
    TRY(details->set_name(thread, "uncollectable", make_int(thread, 0)));
    TRY(call(thread, callback, Str::from(thread, phase), details));
    return {};
}

void run_callbacks(Thread& thread, const char* phase, int generation, Index collected) {
    Ref<List> callbacks = thread.heap.state->controls.callbacks;
    for (Index position = 0; callbacks && position < callbacks->length(); ++position) {
        Owned callback = (*callbacks)[position];
        if (call_back(thread, callback, phase, generation, collected).failed())
            report_unraisable(thread, callback);
    }
}

size_t shortest_interval(const HeapState& heap) {
    return static_cast<size_t>(std::max(heap.controls.thresholds[0], 0)) * bytes_per_threshold_unit;
}

// Runs that find little come ever further apart, so that building a large heap takes linear time.
void plan_next_run(HeapState& heap, bool was_full, bool was_worthwhile) {
    Schedule& schedule = heap.schedule;
    size_t shortest = shortest_interval(heap);
    size_t longest = std::max(16 * shortest, heap.traced_bytes / 2);
    schedule.interval = was_worthwhile ? shortest : std::clamp(2 * schedule.interval, shortest, longest);
    schedule.young_limit = heap.traced_bytes + schedule.interval;
    schedule.bulk_since_full = was_full ? 0 : schedule.bulk_since_full + schedule.bulk_since_run;
    schedule.bulk_since_run = 0;
    if (was_full)
        schedule.full_limit = heap.traced_bytes * (was_worthwhile ? 2 : 3) + 16 * shortest;
}

// At worst, a run lists all the objects as garbage, or has them all on a growing stack. It cannot stop halfway.
bool has_memory_to_run(Thread& thread, int generation) {
    Ref<Exception> pending = std::move(thread.exception);
    bool has_memory =
        check_allocation(thread, count_in_pages(*thread.heap.state, generation == 0), 4 * sizeof(Object*)).ok();
    thread.exception = std::move(pending);
    return has_memory;
}

ObjectSet select_generations(HeapState& heap, int oldest) {
    ObjectSet objects = select_traced(heap, (oldest == 0 ? old_flag : 0) | frozen_flag | permanent_flag);
    if (oldest != 1)
        return objects;
    ObjectSet younger;
    objects.for_each([&](Object& object) {
        if (generation_of(object) != oldest_generation)
            younger.add(object);
    });
    return younger;
}

Index run_collection(Thread& thread, int generation, bool was_requested) {
    HeapState& heap = *thread.heap.state;
    if (heap.is_collecting || heap.is_closing)
        return 0;
    if (!has_memory_to_run(thread, generation)) {
        plan_next_run(heap, generation == oldest_generation, false);
        return 0;
    }
    heap.is_collecting = true;
    Ref<Exception> pending = std::move(thread.exception);
    run_callbacks(thread, "start", generation, 0);
    if (heap.controls.debug & DebugStats)
        write_debug_line(thread, "gc: collecting generation " + std::to_string(generation) + "...");

    bool is_full = generation == oldest_generation;
    ObjectSet objects = select_generations(heap, generation);
    make_pages_old(thread.heap);
    size_t examined = objects.size();
    Objects garbage = find_unreachable(objects, generation == 0 ? middle_flag : 0);
    Index collected = free_garbage(thread, garbage);
    plan_next_run(heap, is_full, was_requested || 8 * static_cast<size_t>(collected) > examined);
    heap.schedule.reuse_allowance = was_requested ? heap.schedule.interval / 2 : SIZE_MAX;

    std::fill_n(heap.controls.runs_since, generation + 1, 0);
    if (!is_full)
        ++heap.controls.runs_since[generation + 1];
    ++heap.controls.totals[generation].collections;
    heap.controls.totals[generation].collected += collected;
    if (heap.controls.debug & DebugStats)
        write_debug_line(thread, "gc: done, " + std::to_string(collected) + " unreachable, 0 uncollectable");
    run_callbacks(thread, "stop", generation, collected);
    thread.exception = std::move(pending);
    heap.is_collecting = false;
    return collected;
}

}  // namespace

CollectorControls& collector_controls(Thread& thread) { return thread.heap.state->controls; }

void reschedule_collection(Thread& thread) { plan_next_run(*thread.heap.state, false, true); }

Index collect(Thread& thread, int generation) { return run_collection(thread, generation, true); }

void collect_as_due(Thread& thread) {
    const HeapState& heap = *thread.heap.state;
    if (!heap.controls.is_enabled)
        return;
    const Schedule& schedule = heap.schedule;
    bool is_full = heap.traced_bytes > schedule.full_limit ||
                   schedule.bulk_since_full > std::max(512 * megabyte, 64 * heap.traced_bytes);
    run_collection(thread, is_full ? oldest_generation : 0, false);
}

bool is_traced(Value value) { return value.is_object() && is_traced(*value.object().shape); }

void trace_object(Object& object, Tracer& tracer) {
    const Shape& shape = *object.shape;
    if (shape.field_count != 0) {
        for (Owned& field : std::span{fields_of(object), shape.field_count})
            tracer(field);
    }
    if (auto trace = shape.type->layout->trace)
        trace(object, tracer);
    if (shape.owns_type && !tracer.clearing)
        tracer.visit(tracer, *shape.type);
}

std::vector<Owned> traced_objects(Thread& thread, int generation) {
    std::vector<Owned> found;
    for (Object* object : list_traced(*thread.heap.state, frozen_flag | examined_flag | permanent_flag)) {
        if (generation < 0 || generation == generation_of(*object))
            found.emplace_back(*object);
    }
    return found;
}

Index young_object_count(Thread& thread) {
    return std::ssize(list_traced(*thread.heap.state, old_flag | permanent_flag));
}

void freeze_objects(Thread& thread) {
    for (Object* object : list_traced(*thread.heap.state, examined_flag))
        object->flags |= frozen_flag | old_flag;
}

void unfreeze_objects(Thread& thread) {
    for (Object* object : list_traced(*thread.heap.state, 0))
        object->flags &= ~frozen_flag;
}

Index frozen_object_count(Thread& thread) {
    return std::ranges::count_if(list_traced(*thread.heap.state, 0),
                                 [](const Object* object) { return (object->flags & frozen_flag) != 0; });
}

// Each object has been pinned and taken apart, so only the links to classes and bases should be left.
static void report_leaks(Thread& thread, const Objects& objects) {
    std::unordered_map<const Object*, uint32_t> class_links;
    for (Object* object : objects) {
        class_links[object->shape->type] += object->shape->owns_type;
        if (object->kind == Kind::Type)
            ++class_links[static_cast<Type*>(object)->base.get()];
    }
    Index blocks = allocated_block_count(thread);
    for (Object* object : objects) {
        blocks -= !(object->flags & ObjectHeader::large);
        const Type* type = object->kind == Kind::Type ? static_cast<Type*>(object) : nullptr;
        if (type ? !type->has(IsClass) : object == thread.builtins.empty_tuple)
            continue;
        if (int64_t extra = int64_t{object->refcount} - 1 - (type ? class_links[type] : 0); extra != 0)
            std::fprintf(stderr, "pycore: leaked %ld references to %s '%s'\n", extra,
                         type ? "the class" : "an object of type",
                         (type ? type : object->shape->type)->display_name.c_str());
    }
    if (blocks != 0)
        std::fprintf(stderr, "pycore: leaked %ld blocks of strings, numbers, code or storage\n", blocks);
}

void destroy_all_objects(Thread& thread) {
    HeapState& heap = *thread.heap.state;
    heap.is_closing = true;
    heap.controls.callbacks = heap.controls.garbage = nullptr;
    // Traced objects are pinned and taken apart by force. The untraced ones then go by their counts.
    Objects objects = list_traced(heap, 0);
    for (Object* object : objects)
        retain(*object);
    clear_references(thread, objects);
    for (Str*& text : thread.builtins.latin1_strs)
        Ref<Str>::adopt(std::exchange(text, nullptr));
    Ref<Str>::adopt(std::exchange(thread.builtins.empty_str, nullptr));

    // Freeing anything reads its shape, and a type's destructor frees shapes.
    auto types = std::ranges::partition(objects, [](const Object* object) { return object->kind != Kind::Type; });
    for (Object* object : std::span{objects.begin(), types.begin()})
        take_apart(*object);
    for (Object* object : types)
        release_names(static_cast<Type&>(*object));
    if (heap.reports_leaks)
        report_leaks(thread, objects);
    for (Object* object : types)
        static_cast<Type*>(object)->~Type();
    for (Object* object : objects) {
        if (object->flags & ObjectHeader::large)
            free_large(*object, true);
    }
}

}  // namespace pycore
