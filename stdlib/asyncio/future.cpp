// Future, and the iterator that `await` drives.
#include "asyncio.h"
#include "pycore/constructors.h"
#include "pycore/exception_layouts.h"

namespace pycore::asyncio {
namespace {

Raised raise_invalid_state(Thread& thread, const char* message) {
    return asyncio::raise_invalid_state(thread, Str::from(thread, message));
}

Result<void> schedule(Thread& thread, Future& future, Value callback, Value context) {
    return call_with_context(thread, Owned{future.loop}, thread.name<"call_soon">(), {callback, future, context});
}

// Raises unless it has a result or an exception.
Result<void> expect_finished(Thread& thread, Future& self, const char* complaint) {
    if (self.state == Future::State::Finished)
        return {};
    if (self.state == Future::State::Cancelled)
        return thread.raise_exception(TRY(self.take_cancelled_error(thread)));
    return raise_invalid_state(thread, self.loop ? complaint : "Future object is not initialized.");
}

struct FutureIterator : Object {
    static const TypeSpec spec;
    explicit FutureIterator(Future& awaited) : future{awaited} {}
    void trace(Tracer& tracer) { tracer(future); }
    Ref<Future> future;  // Null once closed.
};

Result<Owned> iterator_next(Thread& thread, Value self) {
    Ref<Future> future = self.as<FutureIterator>().future;
    if (!future)
        return Owned{};
    if (future->is_pending()) {
        if (std::exchange(future->is_blocking, true))
            return thread.raise(Exc::RuntimeError, "await wasn't used with future");
        return future;
    }
    Owned result = TRY(future->get_result(thread));
    if (result.is_none())
        return Owned{};
    return raise_stop_iteration(thread, result);
}

Result<Owned> iterator_send(Thread& thread, Value self, Value) {
    if (Owned yielded = TRY(iterator_next(thread, self)))
        return yielded;
    return thread.raise(Exc::StopIteration);
}

Result<void> iterator_throw(Thread& thread, FutureIterator& self, Value thrown, Value argument, Value traceback) {
    if (argument) {
        TRY(warn(thread, Exc::DeprecationWarning,
                 "the (type, exc, tb) signature of throw() is deprecated, use the single-arg signature instead."));
    }
    bool has_argument = argument && !argument.is_none();
    if (!traceback.is_none() && !traceback.is<Traceback>())
        return thread.raise(Exc::TypeError, "throw() third argument must be a traceback");
    Ref<Exception> exception;
    if (is_exception_class(thrown)) {
        Values arguments = argument.is<Tuple>() ? argument.as<Tuple>().values() : Values{&argument, has_argument};
        exception = has_argument && has_type(thread, argument, thrown.as<Type>())
                        ? argument.as<Exception>()
                        : TRY(make_exception(thread, thrown.as<Type>(), arguments));
    } else if (!thrown.is<Exception>()) {
        return thread.raise(Exc::TypeError,
                            "exceptions must be classes deriving BaseException or instances of such a class");
    } else if (has_argument) {
        return thread.raise(Exc::TypeError, "instance exception may not have a separate value");
    } else {
        exception = thrown.as<Exception>();
    }
    if (traceback.is<Traceback>())
        exception->traceback = traceback.as<Traceback>();
    self.future = nullptr;
    return thread.restore(std::move(exception));
}

void iterator_close(Thread&, FutureIterator& self) { self.future = nullptr; }

constexpr MethodDef iterator_methods[] = {
    method<"send(self, value, /)", iterator_send>("Takes the next step, ignoring the value."),
    method<"throw(self, type, value=<unset>, traceback=None, /)", iterator_throw>("Lets the future go, and raises."),
    method<"close(self, /)", iterator_close>("Lets the future go."),
};

constinit const TypeSpec FutureIterator::spec{.name = "_asyncio.FutureIter",
                                              .layout = &layout_of<FutureIterator>,
                                              .methods = iterator_methods,
                                              .slots = [](Slots& slots) {
                                                  slots.iter = iterate_self;
                                                  slots.next = iterator_next;
                                              }};

Result<void> future_init(Thread& thread, Future& self, Value loop) { return self.initialize(thread, loop); }
Result<Owned> future_result(Thread& thread, Future& self) { return self.get_result(thread); }
Result<bool> future_cancel(Thread& thread, Future& self, Value message) { return self.cancel(thread, message); }
Result<void> future_set_result(Thread& thread, Future& self, Value result) { return self.set_result(thread, result); }
Result<void> future_set_exception(Thread& thread, Future& self, Value failure) {
    return self.set_exception(thread, failure);
}
Result<Ref<Exception>> make_cancelled_error(Thread& thread, Future& self) { return self.take_cancelled_error(thread); }
bool is_cancelled(Thread&, Future& self) { return self.state == Future::State::Cancelled; }
bool is_done(Thread&, Future& self) { return !self.is_pending(); }

Result<Ref<Exception>> future_exception(Thread& thread, Future& self) {
    TRY(expect_finished(thread, self, "Exception is not set."));
    self.logs_traceback = false;
    return self.exception;
}

Result<void> add_done_callback(Thread& thread, Future& self, Value callback, Value context) {
    return self.add_callback(thread, callback, context ? Owned{context} : TRY(copy_context(thread)));
}

// A callback's __eq__ may add or remove callbacks.
Result<Index> remove_done_callback(Thread& thread, Future& self, Value callback) {
    TRY(self.expect_initialized(thread));
    Index removed = 0;
    if (Owned first = self.first_callback; first && TRY(same_or_equal(thread, first, callback))) {
        self.first_callback = {};
        self.first_context = {};
        ++removed;
    }
    Ref<List> later = self.later_callbacks;
    if (!later)
        return removed;
    Ref<List> kept = make<List>(thread);
    for (Index position = 0; position < later->length(); ++position) {
        Owned entry = (*later)[position];
        if (TRY(same_or_equal(thread, entry.as<Tuple>()[0], callback)))
            ++removed;
        else
            TRY(kept->append(thread, std::move(entry)));
    }
    if (self.later_callbacks.get() == later.get())
        self.later_callbacks = kept->length() > 0 ? kept : nullptr;
    return removed;
}

Result<Owned> get_callbacks(Thread& thread, Future& self) {
    TRY(self.expect_initialized(thread));
    Ref<List> callbacks = make<List>(thread);
    if (self.first_callback)
        TRY(callbacks->append(thread, pack(thread, self.first_callback, self.first_context)));
    if (self.later_callbacks)
        TRY(callbacks->append_all(thread, self.later_callbacks->values()));
    return callbacks->length() > 0 ? Value{callbacks} : None;
}

template <auto Member>
Result<Owned> get_checked(Thread& thread, Future& self) {
    TRY(self.expect_initialized(thread));
    return to_python(thread, self.*Member);
}

Result<Ref<Str>> get_state(Thread& thread, Future& self) {
    TRY(self.expect_initialized(thread));
    if (self.is_pending())
        return thread.name<"PENDING">();
    return self.state == Future::State::Cancelled ? thread.name<"CANCELLED">() : thread.name<"FINISHED">();
}

bool get_blocking(Thread&, Future& self) { return self.is_blocking; }

Result<void> set_blocking(Thread& thread, Future& self, Value value) {
    TRY(self.expect_initialized(thread));
    TRY(expect_value(thread, value));
    self.is_blocking = TRY(is_true(thread, value));
    return {};
}

Result<void> set_logs_traceback(Thread& thread, Future& self, Value value) {
    TRY(expect_value(thread, value));
    if (TRY(is_true(thread, value)))
        return thread.raise(Exc::ValueError, "_log_traceback can only be set to False");
    self.logs_traceback = false;
    return {};
}

Value get_cancel_message(Thread&, Future& self) { return self.cancel_message; }

Result<void> set_cancel_message(Thread& thread, Future& self, Value value) {
    TRY(expect_value(thread, value));
    self.cancel_message = value;
    return {};
}

void future_slots(Slots& slots) {
    slots.iter = slots.await = [](Thread& thread, Value self) -> Result<Owned> {
        TRY(self.as<Future>().expect_initialized(thread));
        return make<FutureIterator>(thread, self.as<Future>());
    };
    slots.repr = [](Thread& thread, Value self) -> Result<Ref<Str>> {
        TRY(self.as<Future>().expect_initialized(thread));
        return to_str(thread,
                      TRY(call(thread, TRY(import_attr(thread, "asyncio.base_futures", "_future_repr")), self)));
    };
    slots.finalize = [](Thread& thread, Value self) { return self.as<Future>().report_unretrieved_exception(thread); };
}

constexpr MethodDef future_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Future>>("Makes a future that belongs to no loop yet."),
    method<"__init__(self, /, *, loop=None)", future_init>("Makes it pending, on this loop or the current one."),
    method<"result(self, /)", future_result>("Gives the result, or raises the exception that was set."),
    method<"exception(self, /)", future_exception>("Gives the exception that was set, or None."),
    method<"set_result(self, result, /)", future_set_result>("Finishes it with a result."),
    method<"set_exception(self, exception, /)", future_set_exception>("Finishes it with an exception."),
    method<"add_done_callback(self, fn, /, *, context=<unset>)", add_done_callback>(
        "Has the loop call fn with the future once it is done."),
    method<"remove_done_callback(self, fn, /)", remove_done_callback>("Removes equal callbacks, and counts them."),
    method<"cancel(self, /, msg=None)", future_cancel>("Cancels it if it is pending, and says whether it was."),
    method<"cancelled(self, /)", is_cancelled>("Says whether it was cancelled."),
    method<"done(self, /)", is_done>("Says whether it is finished or cancelled."),
    method<"get_loop(self, /)", get_checked<&Future::loop>>("Gives its event loop."),
    method<"_make_cancelled_error(self, /)", make_cancelled_error>("Gives the error that its cancellation raises."),
    generic_class_getitem,
};

constexpr PropertyDef future_properties[] = {
    property<get_state>("_state"),
    property<get_blocking, set_blocking>("_asyncio_future_blocking"),
    field<&Future::loop>("_loop"),
    property<get_callbacks>("_callbacks"),
    property<get_checked<&Future::result>>("_result"),
    property<get_checked<&Future::exception>>("_exception"),
    property<get_checked<&Future::logs_traceback>, set_logs_traceback>("_log_traceback"),
    field<&Future::source_traceback>("_source_traceback"),
    property<get_cancel_message, set_cancel_message>("_cancel_message"),
};

}  // namespace

constinit const TypeSpec Future::spec{.name = "_asyncio.Future",
                                      .doc = "A result that an event loop will deliver later.",
                                      .layout = &layout_of<Future>,
                                      .flags = Subclassable | HasDict | WeaklyReferenceable,
                                      .methods = future_methods,
                                      .properties = future_properties,
                                      .slots = future_slots};

Result<void> Future::initialize(Thread& thread, Value chosen_loop) {
    if (loop) {
        state = State::Pending;
        is_blocking = logs_traceback = false;
        for (Owned* member : {&first_callback, &first_context, &result, &source_traceback, &cancel_message})
            *member = {};
        later_callbacks = nullptr;
        exception = cancelled_error = nullptr;
        traceback = nullptr;
    }
    Owned new_loop = chosen_loop.is_none() ? TRY(get_event_loop(thread)) : Owned{chosen_loop};
    loop = new_loop;
    if (TRY(is_true(thread, TRY(call_method(thread, new_loop, thread.name<"get_debug">())))))
        source_traceback = TRY(call(thread, TRY(import_attr(thread, "traceback", "extract_stack"))));
    return {};
}

Result<void> Future::expect_initialized(Thread& thread) const {
    return loop ? Result<void>{} : thread.raise(Exc::RuntimeError, "Future object is not initialized.");
}

Result<void> Future::add_callback(Thread& thread, Value callback, Value context) {
    if (!loop)
        return thread.raise(Exc::RuntimeError, "uninitialized Future object");
    if (!is_pending())
        return schedule(thread, *this, callback, context);
    if (!first_callback && !later_callbacks) {
        first_callback = callback;
        first_context = context;
        return {};
    }
    if (!later_callbacks)
        later_callbacks = make<List>(thread);
    return later_callbacks->append(thread, pack(thread, callback, context));
}

Result<void> Future::settle(Thread& thread, State outcome) {
    state = outcome;
    Owned callback = std::move(first_callback);
    Owned context = std::move(first_context);
    Ref<List> later = std::move(later_callbacks);
    if (callback)
        TRY(schedule(thread, *this, callback, context.or_none()));
    for (Index position = 0; later && position < later->length(); ++position) {
        Ref<Tuple> entry = (*later)[position].as<Tuple>();
        TRY(schedule(thread, *this, (*entry)[0], (*entry)[1]));
    }
    return {};
}

Result<void> Future::set_result(Thread& thread, Value outcome) {
    TRY(expect_initialized(thread));
    if (!is_pending())
        return raise_invalid_state(thread, "invalid state");
    result = outcome;
    return settle(thread, State::Finished);
}

Result<void> Future::set_exception(Thread& thread, Value failure) {
    TRY(expect_initialized(thread));
    Owned instance = is_pending() && is_exception_class(failure) ? TRY(call(thread, failure)) : Owned{failure};
    if (!is_pending())
        return raise_invalid_state(thread, "invalid state");
    if (!instance.is<Exception>())
        return thread.raise(Exc::TypeError, "invalid exception object");
    exception = instance.as<Exception>();
    if (has_type(thread, instance, thread.type(Exc::StopIteration))) {
        const Owned message =
            Str::from(thread, "StopIteration interacts badly with generators and cannot be raised into a Future");
        Ref<Exception> substitute = TRY(make_exception(thread, thread.type(Exc::RuntimeError), borrow(&message, 1)));
        substitute->cause = substitute->context = instance.as<Exception>();
        substitute->suppress_context = true;
        exception = std::move(substitute);
    }
    traceback = exception->traceback;
    logs_traceback = true;
    return settle(thread, State::Finished);
}

Result<bool> Future::cancel(Thread& thread, Value message) {
    TRY(expect_initialized(thread));
    logs_traceback = false;
    if (!is_pending())
        return false;
    cancel_message = message;
    TRY(settle(thread, State::Cancelled));
    return true;
}

Result<Owned> Future::get_result(Thread& thread) {
    TRY(expect_finished(thread, *this, "Result is not set."));
    logs_traceback = false;
    Ref<Exception> failure = exception;
    if (!failure)
        return result.or_none();
    failure->traceback = std::move(traceback);
    return thread.raise_exception(std::move(failure));
}

Result<Ref<Exception>> Future::take_cancelled_error(Thread& thread) {
    if (cancelled_error)
        return std::move(cancelled_error);
    const Owned message = cancel_message.or_none();
    return make_exception(thread, *TRY(cancelled_error_class(thread)), borrow(&message, !message.is_none()));
}

Result<void> Future::report(Thread& thread, Value message, const char* role, Value failure) {
    Ref<Dict> details = make<Dict>(thread);
    TRY(details->set_name(thread, "message", message));
    if (failure)
        TRY(details->set_name(thread, "exception", failure));
    TRY(details->set_name(thread, role, *this));
    if (source_traceback)
        TRY(details->set_name(thread, "source_traceback", source_traceback));
    Owned handler = TRY(find_attr(thread, Owned{loop.or_none()}, "call_exception_handler"));
    if (handler && call(thread, handler, details).failed())
        report_unraisable(thread, handler);
    return {};
}

Result<void> Future::report_unretrieved_exception(Thread& thread) {
    if (!std::exchange(logs_traceback, false))
        return {};
    return report(thread, TRY(format_str(thread, "{} exception was never retrieved", *type_of(thread, *this).name)),
                  "future", exception);
}

}  // namespace pycore::asyncio
