// Task: a future that steps a coroutine, and sleeps on each future that the coroutine yields.
#include "asyncio.h"
#include "pycore/constructors.h"
#include "pycore/exception_layouts.h"
#include "pycore/generator.h"

namespace pycore::asyncio {
namespace {

struct Task : Future {
    static constexpr const TypeSpec& spec = task_spec;
    void trace(Tracer& tracer) {
        Future::trace(tracer);
        tracer(coroutine, context, name, awaited);
    }

    Owned coroutine;
    Owned context;
    Owned name;  // Until it is first read, a default name is only its number.
    Owned awaited;
    int64_t cancel_requests = 0;
    bool must_cancel = false;
    bool logs_if_destroyed = false;
};

// The callback that takes a task's next step.
struct NextStep : Object {
    static const TypeSpec spec;
    NextStep(Task& stepped, Ref<Exception> failure) : task{stepped}, thrown{std::move(failure)} {}
    void trace(Tracer& tracer) { tracer(task, thrown); }

    Ref<Task> task;
    Ref<Exception> thrown;
};

Result<void> step_soon(Thread& thread, Task& task, Ref<Exception> thrown = nullptr) {
    return call_with_context(thread, Owned{task.loop}, thread.name<"call_soon">(),
                             {make<NextStep>(thread, task, std::move(thrown)), Owned{task.context.or_none()}});
}

// Has the next step throw RuntimeError into the coroutine.
template <class... Parts>
Result<void> complain_soon(Thread& thread, Task& task, std::string_view format, const Parts&... parts) {
    const Owned message = TRY(format_str(thread, format, parts...));
    return step_soon(thread, task, TRY(make_exception(thread, thread.type(Exc::RuntimeError), borrow(&message, 1))));
}

// A subclass may override anything, so only these two are used directly.
Future* as_plain_future(Thread& thread, Value value) {
    const Type& type = type_of(thread, value);
    bool is_plain = !type.has(IsClass) && (type.spec_of_layout == &Future::spec || type.spec_of_layout == &task_spec);
    return is_plain ? &value.as<Future>() : nullptr;
}

Result<Owned> loop_of(Thread& thread, Value future) {
    if (Owned getter = TRY(find_attr(thread, future, thread.name<"get_loop">())))
        return call(thread, getter);
    return get_attr(thread, future, thread.name<"_loop">());
}

Result<bool> cancel_awaited(Thread& thread, Task& task, Value message) {
    Owned awaited = task.awaited;
    return is_true(thread, TRY(call_method(thread, awaited, thread.name<"cancel">(), message)));
}

Result<void> wake_up(Thread& thread, Task& task, Value awaited);
constexpr MethodDef wake_up_def = method<"task_wakeup(self, future, /)", wake_up>("Resumes the task.");

Result<void> sleep_on(Thread& thread, Task& task, Value future, bool is_blocking) {
    Future* plain = as_plain_future(thread, future);
    if (plain ? plain->loop != task.loop : TRY(loop_of(thread, future)) != task.loop)
        return complain_soon(thread, task, "Task {} got Future {} attached to a different loop", Repr{task},
                             Repr{future});
    if (!is_blocking) {
        return complain_soon(thread, task, "yield was used instead of yield from in task {} with {}", Repr{task},
                             Repr{future});
    }
    Owned callback = NativeFunction::create(thread, wake_up_def, task);
    Owned context = task.context.or_none();
    if (plain) {
        plain->is_blocking = false;
        TRY(plain->add_callback(thread, callback, context));
    } else {
        TRY(set_attr(thread, future, thread.name<"_asyncio_future_blocking">(), False));
        TRY(call_with_context(thread, future, thread.name<"add_done_callback">(), {callback, context}));
    }
    task.awaited = future;
    if (task.must_cancel && TRY(cancel_awaited(thread, task, Owned{task.cancel_message.or_none()})))
        task.must_cancel = false;
    return {};
}

Result<void> handle_yielded(Thread& thread, Task& task, Value yielded) {
    if (yielded.is_none())
        return step_soon(thread, task);
    if (yielded == Value{task})
        return complain_soon(thread, task, "Task cannot await on itself: {}", Repr{task});
    if (Future* plain = as_plain_future(thread, yielded))
        return sleep_on(thread, task, yielded, plain->is_blocking);
    Owned blocking = TRY(find_attr(thread, yielded, thread.name<"_asyncio_future_blocking">()));
    if (blocking && !blocking.is_none())
        return sleep_on(thread, task, yielded, TRY(is_true(thread, blocking)));
    if (yielded.has_kind(Kind::Generator)) {
        return complain_soon(thread, task, "yield was used instead of yield from for generator in task {} with {}",
                             Repr{task}, Repr{yielded});
    }
    return complain_soon(thread, task, "Task got bad yield: {}", Repr{yielded});
}

Result<Resumed> resume(Thread& thread, Value coroutine, Ref<Exception> thrown) {
    if (coroutine.has_kind(Kind::Coroutine)) {
        auto& generator = coroutine.as<Generator>();
        return thrown ? generator_throw(thread, generator, std::move(thrown)) : generator_send(thread, generator, None);
    }
    Result<Owned> yielded = thrown ? call_method(thread, coroutine, thread.name<"throw">(), thrown)
                                   : call_method(thread, coroutine, thread.name<"send">(), None);
    if (yielded.ok())
        return Resumed{std::move(yielded).take()};
    if (!thread.exception_is(Exc::StopIteration))
        return Raised{};
    return Resumed{stop_iteration_value(*thread.take_exception()), true};
}

Result<void> handle_failure(Thread& thread, Task& task, Ref<Exception> failure) {
    if (has_type(thread, failure, *TRY(cancelled_error_class(thread)))) {
        task.cancelled_error = std::move(failure);
        TRY(task.cancel(thread, {}));
        return {};
    }
    TRY(task.set_exception(thread, failure));
    if (has_type(thread, failure, thread.type(Exc::KeyboardInterrupt)) ||
        has_type(thread, failure, thread.type(Exc::SystemExit)))
        return thread.restore(std::move(failure));
    return {};
}

// The task must be its loop's current one.
Result<void> advance(Thread& thread, Task& task, Ref<Exception> thrown) {
    if (!task.is_pending())
        return raise_invalid_state(
            thread, format_str(thread, "_step(): already done: {} {}", Repr{task}, Repr{thrown.or_none()}));
    if (task.must_cancel) {
        if (!thrown || !has_type(thread, thrown, *TRY(cancelled_error_class(thread))))
            thrown = TRY(task.take_cancelled_error(thread));
        task.must_cancel = false;
    }
    task.awaited = {};
    Owned coroutine = task.coroutine;
    if (!coroutine)
        return thread.raise(Exc::RuntimeError, "uninitialized Task object");
    Result<Resumed> resumed = resume(thread, coroutine, std::move(thrown));
    if (resumed.failed())
        return handle_failure(thread, task, thread.take_exception());
    if (!resumed.value().finished)
        return handle_yielded(thread, task, resumed.value().value);
    if (!std::exchange(task.must_cancel, false))
        return task.set_result(thread, resumed.value().value);
    TRY(task.cancel(thread, Owned{task.cancel_message}));
    return {};
}

// Runs `cleanup` as a `finally` clause would, after an action that had this outcome.
template <class Cleanup>
Result<void> finally(Thread& thread, Result<void> outcome, Cleanup cleanup) {
    if (outcome.ok())
        return cleanup();
    Ref<Exception> failure = thread.take_exception();
    if (cleanup().ok())
        return thread.restore(std::move(failure));
    thread.exception->context = std::move(failure);
    return Raised{};
}

Result<void> step(Thread& thread, Task& task, Ref<Exception> thrown) {
    Owned loop = task.loop;
    TRY(enter_task(thread, loop, task));
    return finally(thread, advance(thread, task, std::move(thrown)), [&] { return leave_task(thread, loop, task); });
}

Result<void> wake_up(Thread& thread, Task& task, Value awaited) {
    Future* plain = as_plain_future(thread, awaited);
    bool failed = (plain ? plain->get_result(thread) : call_method(thread, awaited, thread.name<"result">())).failed();
    return step(thread, task, failed ? thread.take_exception() : nullptr);
}

constexpr PropertyDef next_step_properties[] = {field<&NextStep::task>("__self__")};

constinit const TypeSpec NextStep::spec{
    .name = "_asyncio.TaskStepMethWrapper",
    .layout = &layout_of<NextStep>,
    .properties = next_step_properties,
    .slots = [](Slots& slots) {
        slots.call = [](Thread& thread, Value self, Args args) -> Result<Owned> {
            if (args.names || args.count > 0)
                return thread.raise(Exc::TypeError, "function takes no {} arguments",
                                    args.names ? "keyword" : "positional");
            TRY(step(thread, *self.as<NextStep>().task, self.as<NextStep>().thrown));
            return None;
        };
    }};

Result<void> first_step(Thread& thread, Task& task) { return advance(thread, task, nullptr); }
constexpr MethodDef first_step_def = method<"first_step(self, /)", first_step>("Starts an eager task.");

Result<void> start_eagerly(Thread& thread, Task& task) {
    Set& eager_tasks = *thread.state<ModuleState>().eager_tasks;
    Owned loop = task.loop;
    Owned previous = TRY(swap_current_task(thread, loop, task));
    auto run = [&]() -> Result<void> {
        TRY(eager_tasks.add(thread, task));
        TRY(call_method(thread, Owned{task.context}, thread.name<"run">(),
                        NativeFunction::create(thread, first_step_def, task)));
        return {};
    };
    return finally(thread, run(), [&]() -> Result<void> {
        TRY(swap_current_task(thread, loop, previous));
        TRY(eager_tasks.discard(thread, task));
        if (task.is_pending())
            return register_task(thread, task);
        task.coroutine = {};
        return {};
    });
}

Result<bool> is_coroutine(Thread& thread, Value value) {
    if (value.has_kind(Kind::Coroutine))
        return true;
    return is_true(thread, TRY(call(thread, TRY(import_attr(thread, "asyncio.coroutines", "iscoroutine")), value)));
}

Result<void> set_name(Thread& thread, Task& self, Value name) {
    self.name = TRY(to_str(thread, name));
    return {};
}

Result<void> task_init(Thread& thread, Task& self, Value coroutine, Value loop, Value name, Value context,
                       bool starts_eagerly) {
    TRY(self.initialize(thread, loop));
    self.logs_if_destroyed = TRY(is_coroutine(thread, coroutine));
    if (!self.logs_if_destroyed)
        return thread.raise(Exc::TypeError, "a coroutine was expected, got {}", Repr{coroutine});
    self.context = context.is_none() ? TRY(copy_context(thread)) : Owned{context};
    self.awaited = {};
    self.must_cancel = false;
    self.cancel_requests = 0;
    self.coroutine = coroutine;
    if (name.is_none())
        self.name = make_int(thread, ++thread.state<ModuleState>().task_count);
    else
        TRY(set_name(thread, self, name));
    if (starts_eagerly && TRY(call_method(thread, Owned{self.loop}, thread.name<"is_running">())) == True)
        return start_eagerly(thread, self);
    TRY(step_soon(thread, self));
    return register_task(thread, self);
}

Result<bool> task_cancel(Thread& thread, Task& self, Value message) {
    self.logs_traceback = false;
    if (!self.is_pending())
        return false;
    ++self.cancel_requests;
    if (!self.awaited || !TRY(cancel_awaited(thread, self, message))) {
        self.must_cancel = true;
        self.cancel_message = message;
    }
    return true;
}

int64_t cancelling(Thread&, Task& self) { return self.cancel_requests; }

int64_t uncancel(Thread&, Task& self) {
    if (self.cancel_requests > 0 && --self.cancel_requests == 0)
        self.must_cancel = false;
    return self.cancel_requests;
}

Result<Owned> get_name(Thread& thread, Task& self) {
    if (self.name.is_small_int())
        self.name = TRY(format_str(thread, "Task-{}", self.name.as_small_int()));
    return self.name.or_none();
}

template <FixedString Operation>
Result<void> refuse(Thread& thread, Value, Value) {
    return thread.raise(Exc::RuntimeError, "Task does not support {} operation", Operation.view());
}

template <class... Arguments>
Result<Owned> call_helper(Thread& thread, const char* name, const Arguments&... arguments) {
    return call(thread, TRY(import_attr(thread, "asyncio.base_tasks", name)), arguments...);
}
Result<Owned> get_stack(Thread& thread, Value self, Value limit) {
    return call_helper(thread, "_task_get_stack", self, limit);
}
Result<Owned> print_stack(Thread& thread, Value self, Value limit, Value file) {
    return call_helper(thread, "_task_print_stack", self, limit, file);
}
Value get_coroutine(Thread&, Task& self) { return self.coroutine; }
Value get_context(Thread&, Task& self) { return self.context; }
bool get_logs_if_destroyed(Thread&, Task& self) { return self.logs_if_destroyed; }

Result<void> set_logs_if_destroyed(Thread& thread, Task& self, Value value) {
    TRY(expect_value(thread, value));
    self.logs_if_destroyed = TRY(is_true(thread, value));
    return {};
}

void task_slots(Slots& slots) {
    slots.repr = [](Thread& thread, Value self) -> Result<Ref<Str>> {
        TRY(self.as<Task>().expect_initialized(thread));
        return to_str(thread, TRY(call_helper(thread, "_task_repr", self)));
    };
    slots.finalize = [](Thread& thread, Value self) -> Result<void> {
        auto& task = self.as<Task>();
        if (task.is_pending() && task.logs_if_destroyed)
            TRY(task.report(thread, Str::from(thread, "Task was destroyed but it is pending!"), "task"));
        return task.report_unretrieved_exception(thread);
    };
}

constexpr MethodDef task_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Task>>("Makes a task that has no coroutine yet."),
    method<"__init__(self, /, coro, *, loop=None, name=None, context=None, eager_start=False)", task_init>(
        "Schedules a coroutine, or starts it at once."),
    method<"cancel(self, /, msg=None)", task_cancel>("Arranges for CancelledError to be thrown into the coroutine."),
    method<"cancelling(self, /)", cancelling>("Counts the calls of cancel(), less those of uncancel()."),
    method<"uncancel(self, /)", uncancel>("Withdraws one request to cancel, and counts those left."),
    method<"set_result(self, result, /)", refuse<"set_result">>("Refuses: only the coroutine finishes a task."),
    method<"set_exception(self, exception, /)", refuse<"set_exception">>(
        "Refuses: only the coroutine finishes a task."),
    method<"get_stack(self, /, *, limit=None)", get_stack>("Lists the frames where it waits or where it failed."),
    method<"print_stack(self, /, *, limit=None, file=None)", print_stack>("Prints those frames as a traceback."),
    method<"get_name(self, /)", get_name>("Gives its name."),
    method<"set_name(self, value, /)", set_name>("Names it str(value)."),
    method<"get_coro(self, /)", get_coroutine>("Gives its coroutine."),
    method<"get_context(self, /)", get_context>("Gives the context that it runs in."),
};

constexpr PropertyDef task_properties[] = {
    property<get_logs_if_destroyed, set_logs_if_destroyed>("_log_destroy_pending"),
    field<&Task::must_cancel>("_must_cancel"),
    field<&Task::coroutine>("_coro"),
    field<&Task::awaited>("_fut_waiter"),
};

}  // namespace

constinit const TypeSpec task_spec{.name = "_asyncio.Task",
                                   .doc = "A future that runs a coroutine.",
                                   .layout = &layout_of<Task>,
                                   .base = native_base<Future>,
                                   .flags = Subclassable | HasDict | WeaklyReferenceable,
                                   .methods = task_methods,
                                   .properties = task_properties,
                                   .slots = task_slots};

}  // namespace pycore::asyncio
