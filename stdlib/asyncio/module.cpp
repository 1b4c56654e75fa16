// _asyncio: the running loop, and the registries of tasks.
#include "asyncio.h"
#include "pycore/threading.h"
#include "pycore/weakref.h"

namespace pycore::asyncio {
namespace {

// Each thread that has set a loop keeps one until it ends.
struct RunningLoop : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(loop); }
    Owned loop = None;
};
constinit const TypeSpec RunningLoop::spec{.name = "_asyncio.RunningLoop", .layout = &layout_of<RunningLoop>};

RunningLoop* find_holder(Thread& thread) {
    for (Value kept : thread.details->kept) {
        if (auto* holder = kept.as_if<RunningLoop>())
            return holder;
    }
    return nullptr;
}

Value find_running_loop(Thread& thread) {
    RunningLoop* holder = find_holder(thread);
    return holder ? holder->loop.get() : None;
}

void set_running_loop(Thread& thread, Value loop) {
    if (!find_holder(thread))
        thread.details->kept.emplace_back(make<RunningLoop>(thread));
    find_holder(thread)->loop = loop;
}

Result<Owned> get_running_loop(Thread& thread) {
    if (Value loop = find_running_loop(thread); !loop.is_none())
        return loop;
    return thread.raise(Exc::RuntimeError, "no running event loop");
}

Result<Value> current_task(Thread& thread, Value loop) {
    return thread.state<ModuleState>().current_tasks->get(thread,
                                                          loop.is_none() ? TRY(get_running_loop(thread)) : Owned{loop});
}

// WeakSet's add() and its callback are Python functions, and would cost more than the rest of a short task.
// This and register_task() do their work on its set of references.
Result<Ref<Set>> scheduled_references(Thread& thread) {
    Owned references = TRY(get_attr(thread, thread.state<ModuleState>().scheduled_tasks, thread.name<"data">()));
    if (!references.has_exact_kind(Kind::Set))
        return thread.raise(Exc::TypeError, "the set of scheduled tasks is damaged");
    return std::move(references).cast<Set>();
}

Result<void> forget_task(Thread& thread, Value reference) {
    Value tasks = thread.state<ModuleState>().scheduled_tasks;
    Owned iterations = TRY(find_attr(thread, tasks, thread.name<"_iterating">()));
    if (iterations && TRY(is_true(thread, iterations)))
        TRY(call_method(thread, tasks, "_remove", reference));
    else
        TRY(TRY(scheduled_references(thread))->discard(thread, reference));
    return {};
}
constexpr MethodDef forget_task_def = method<"forget_task(reference, /)", forget_task>("Drops a task that has died.");

Result<Owned> unregister_task(Thread& thread, Value task) {
    return call_method(thread, thread.state<ModuleState>().scheduled_tasks, "discard", task);
}

Result<void> register_eager_task(Thread& thread, Value task) {
    return thread.state<ModuleState>().eager_tasks->add(thread, task);
}

Result<void> unregister_eager_task(Thread& thread, Value task) {
    TRY(thread.state<ModuleState>().eager_tasks->discard(thread, task));
    return {};
}

constexpr MethodDef functions[] = {
    method<"current_task(loop=None)", current_task>("Gives the task that a loop is running, or None."),
    method<"get_event_loop()", get_event_loop>("Gives the running loop, or else the policy's."),
    method<"get_running_loop()", get_running_loop>("Gives this thread's running loop, or raises RuntimeError."),
    method<"_get_running_loop()", find_running_loop>("Gives this thread's running loop, or None."),
    method<"_set_running_loop(loop, /)", set_running_loop>("Sets this thread's running loop."),
    method<"_register_task(task)", register_task>("Adds a task to those that all_tasks() knows."),
    method<"_unregister_task(task)", unregister_task>("Undoes _register_task()."),
    method<"_register_eager_task(task)", register_eager_task>("Notes a task that is taking its eager first step."),
    method<"_unregister_eager_task(task)", unregister_eager_task>("Undoes _register_eager_task()."),
    method<"_enter_task(loop, task)", enter_task>("Makes a task the loop's current one."),
    method<"_leave_task(loop, task)", leave_task>("Undoes _enter_task()."),
    method<"_swap_current_task(loop, task)", swap_current_task>("Replaces the current task, and gives the old one."),
};

Result<void> initialize(Thread& thread, Module& module) {
    ModuleState& state = thread.state<ModuleState>();
    if (!state.scheduled_tasks) {
        state.current_tasks = make<Dict>(thread);
        state.eager_tasks = make<Set>(thread);
        state.forget_task = NativeFunction::create(thread, forget_task_def, None);
        state.context_keyword = pack(thread, thread.name<"context">());
        state.copy_context = TRY(import_attr(thread, "_contextvars", "copy_context"));
        state.scheduled_tasks = TRY(call(thread, TRY(import_attr(thread, "_weakrefset", "WeakSet"))));
    }
    TRY(module.add(thread, "_current_tasks", state.current_tasks));
    TRY(module.add(thread, "_eager_tasks", state.eager_tasks));
    TRY(module.add(thread, "_scheduled_tasks", state.scheduled_tasks));
    TRY(module.add_type(thread, thread.type<Future>()));
    return module.add_type(thread, thread.type(task_spec));
}

constexpr ModuleSpec module_spec{
    .name = "_asyncio", .doc = "Futures and tasks for asyncio.", .functions = functions, .initialize = initialize};

}  // namespace

Result<Owned> get_event_loop(Thread& thread) {
    if (Value loop = find_running_loop(thread); !loop.is_none())
        return loop;
    Owned policy = TRY(call(thread, TRY(import_attr(thread, "asyncio.events", "get_event_loop_policy"))));
    return call_method(thread, policy, "get_event_loop");
}

Result<Owned> copy_context(Thread& thread) { return call(thread, thread.state<ModuleState>().copy_context); }

Result<Type*> cancelled_error_class(Thread& thread) {
    Owned& known = thread.state<ModuleState>().cancelled_error;
    if (!known)
        known = TRY(import_attr(thread, "asyncio.exceptions", "CancelledError"));
    if (!is_exception_class(known))
        return thread.raise(Exc::TypeError, "asyncio.CancelledError is not an exception class");
    return &known.as<Type>();
}

Raised raise_invalid_state(Thread& thread, Result<Ref<Str>> message) {
    Owned text = TRY(std::move(message));
    Owned error = TRY(call(thread, TRY(import_attr(thread, "asyncio.exceptions", "InvalidStateError")), text));
    return thread.raise_exception(TRY(to_exception(thread, error)));
}

Result<void> call_with_context(Thread& thread, Value object, Str& name, std::initializer_list<Value> values) {
    Args args{values.begin(), values.size() - 1, thread.state<ModuleState>().context_keyword.get()};
    TRY(call_method_with(thread, object, name, args));
    return {};
}

Result<void> expect_value(Thread& thread, Value value) {
    return value ? Result<void>{} : thread.raise(Exc::AttributeError, "cannot delete attribute");
}

Result<void> register_task(Thread& thread, Value task) {
    Ref<WeakRef> reference = TRY(WeakRef::create(thread, task, thread.state<ModuleState>().forget_task));
    return TRY(scheduled_references(thread))->add(thread, reference);
}

Result<void> enter_task(Thread& thread, Value loop, Value task) {
    Dict& current = *thread.state<ModuleState>().current_tasks;
    Hash loop_hash = TRY(hash(thread, loop));
    if (DictEntry* entry = TRY(current.find(thread, loop, loop_hash))) {
        Owned other = entry->value;
        return thread.raise(Exc::RuntimeError, "Cannot enter into task {} while another task {} is being executed.",
                            Repr{task}, Repr{other});
    }
    return current.add_absent(thread, loop, loop_hash, task);
}

Result<void> leave_task(Thread& thread, Value loop, Value task) {
    Dict& current = *thread.state<ModuleState>().current_tasks;
    DictEntry* entry = TRY(current.find(thread, loop, TRY(hash(thread, loop))));
    if (!entry || entry->value != task) {
        Owned other = entry ? entry->value.get() : None;
        return thread.raise(Exc::RuntimeError, "Leaving task {} does not match the current task {}.", Repr{task},
                            Repr{other});
    }
    current.remove(*entry);
    return {};
}

Result<Owned> swap_current_task(Thread& thread, Value loop, Value task) {
    Dict& current = *thread.state<ModuleState>().current_tasks;
    Owned previous = TRY(current.get(thread, loop));
    if (!task.is_none())
        TRY(current.set(thread, loop, task));
    else if (!TRY(current.pop(thread, loop)))
        return thread.raise_with(Exc::KeyError, loop);
    return previous.or_none();
}

}  // namespace pycore::asyncio

PYCORE_MODULE(pycore::asyncio::module_spec)
