// What the parts of _asyncio share. The event loop itself is Lib's.
#pragma once

#include "pycore/api.h"

namespace pycore::asyncio {

struct Future : Object {
    static const TypeSpec spec;
    enum class State : uint8_t { Pending, Cancelled, Finished };

    void trace(Tracer& tracer) {
        tracer(loop, first_callback, first_context, later_callbacks, result, exception, traceback, source_traceback,
               cancel_message, cancelled_error);
    }
    bool is_pending() const { return state == State::Pending; }

    Result<void> initialize(Thread& thread, Value chosen_loop);
    Result<void> expect_initialized(Thread& thread) const;
    Result<void> add_callback(Thread& thread, Value callback, Value context);
    Result<void> set_result(Thread& thread, Value outcome);
    Result<void> set_exception(Thread& thread, Value failure);
    Result<bool> cancel(Thread& thread, Value message);
    Result<Owned> get_result(Thread& thread);
    Result<Ref<Exception>> take_cancelled_error(Thread& thread);
    // Passes a problem to the loop's exception handler, with this object under the key `role`.
    Result<void> report(Thread& thread, Value message, const char* role, Value failure = {});
    Result<void> report_unretrieved_exception(Thread& thread);

    Owned loop;  // Empty until __init__ has run.
    Owned first_callback;
    Owned first_context;
    Ref<List> later_callbacks;  // Of (callback, context).
    Owned result;
    Ref<Exception> exception;
    Ref<Traceback> traceback;  // The exception's, when it was set.
    Owned source_traceback;
    Owned cancel_message;
    Ref<Exception> cancelled_error;  // The one that ended a task.
    State state = State::Pending;
    bool is_blocking = false;
    bool logs_traceback = false;

private:
    Result<void> settle(Thread& thread, State outcome);
};

extern const TypeSpec task_spec;

struct ModuleState {
    Ref<Dict> current_tasks;  // By loop.
    Ref<Set> eager_tasks;
    Owned scheduled_tasks;  // A WeakSet.
    Owned forget_task;
    Ref<Tuple> context_keyword;
    Owned copy_context;
    Owned cancelled_error;
    uint64_t task_count = 0;
};

Result<Owned> get_event_loop(Thread& thread);
Result<Owned> copy_context(Thread& thread);
Result<Type*> cancelled_error_class(Thread& thread);
Raised raise_invalid_state(Thread& thread, Result<Ref<Str>> message);
// `object.name(*values[:-1], context=values[-1])`
Result<void> call_with_context(Thread& thread, Value object, Str& name, std::initializer_list<Value> values);
// For a property that cannot be deleted.
Result<void> expect_value(Thread& thread, Value value);

Result<void> register_task(Thread& thread, Value task);
Result<void> enter_task(Thread& thread, Value loop, Value task);
Result<void> leave_task(Thread& thread, Value loop, Value task);
Result<Owned> swap_current_task(Thread& thread, Value loop, Value task);

}  // namespace pycore::asyncio
