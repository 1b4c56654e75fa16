// Python functions that SQLite calls: functions, aggregates, collations and hooks.
#include "pycore/codecs.h"
#include "pycore/type_methods.h"
#include "sqlite.h"

namespace pycore::sqlite {
namespace {

// SQLite may call back while an exception is pending, as when a failed statement is reset.
class CallbackScope : public Reentry {
public:
    explicit CallbackScope(void* callback)
        : pending_{thread.exception ? thread.take_exception() : nullptr},
          callable{static_cast<Callback*>(callback)->callable.or_none()} {}
    explicit CallbackScope(sqlite3_context* context) : CallbackScope{sqlite3_user_data(context)} {}
    ~CallbackScope() {
        if (pending_)
            static_cast<void>(thread.restore(std::move(pending_)));
    }

    void drop_exception() {
        if (thread.state<State>().shows_callback_errors)
            report_unraisable(thread, callable);
        else
            thread.take_exception();
    }

    // Makes the statement fail in place of the exception.
    void fail(sqlite3_context* context, const std::string& message) {
        if (thread.exception_is(Exc::MemoryError))
            sqlite3_result_error_nomem(context);
        else if (thread.exception_is(Exc::OverflowError))
            sqlite3_result_error_toobig(context);
        else
            sqlite3_result_error(context, message.c_str(), -1);
        drop_exception();
    }

private:
    Ref<Exception> pending_;

public:
    const Owned callable;
};

Result<Owned> call_on_values(Thread& thread, Value callee, int count, sqlite3_value** values) {
    Ref<Tuple> arguments = TRY(Tuple::with_length(thread, count));
    for (int position = 0; position < count; ++position)
        arguments->items()[position] = TRY(from_sql(thread, values[position]));
    return call_with(thread, callee, arguments->values());
}

Result<void> give_result(Thread& thread, sqlite3_context* context, Result<Owned> outcome) {
    Owned result = TRY(std::move(outcome));
    Datum datum;
    TRY(datum.read(thread, result));
    auto size = static_cast<int>(datum.bytes.size());
    switch (datum.type) {
    case Datum::unsupported:
        return raise(thread, Error::ProgrammingError, "User-defined functions cannot return '{}' values to SQLite",
                     TypeName{result});
    case SQLITE_INTEGER:
        sqlite3_result_int64(context, datum.integer);
        break;
    case SQLITE_FLOAT:
        sqlite3_result_double(context, datum.real);
        break;
    case SQLITE_TEXT:
        sqlite3_result_text(context, datum.bytes.data(), size, SQLITE_TRANSIENT);
        break;
    case SQLITE_BLOB:
        sqlite3_result_blob(context, datum.bytes.data(), size, SQLITE_TRANSIENT);
        break;
    default:
        sqlite3_result_null(context);
    }
    return {};
}

void run_function(sqlite3_context* context, int count, sqlite3_value** values) {
    CallbackScope scope{context};
    if (give_result(scope.thread, context, call_on_values(scope.thread, scope.callable, count, values)).failed())
        scope.fail(context, "user-defined function raised exception");
}

void fail_in_method(CallbackScope& scope, sqlite3_context* context, std::string_view name, bool is_missing) {
    scope.fail(context, "user-defined aggregate's '" + std::string{name} + "' method " +
                            (is_missing ? "not defined" : "raised error"));
}

// SQLite keeps this with each running aggregate, zeroed at first.
struct AggregateSlot {
    bool is_filled;
    Value instance;  // Owned.
};

AggregateSlot* slot_of(sqlite3_context* context) {
    return static_cast<AggregateSlot*>(sqlite3_aggregate_context(context, sizeof(AggregateSlot)));
}

// Makes it on first use. Empty if that fails.
Owned aggregate_of(CallbackScope& scope, sqlite3_context* context) {
    AggregateSlot* slot = slot_of(context);
    if (!slot) {
        sqlite3_result_error_nomem(context);
        return {};
    }
    if (!slot->is_filled) {
        Result<Owned> made = call(scope.thread, scope.callable);
        if (made.failed()) {
            fail_in_method(scope, context, "__init__", false);
            return {};
        }
        *slot = {true, made.value().leak()};
    }
    return slot->instance;
}

template <FixedString Name>
void feed_aggregate(sqlite3_context* context, int count, sqlite3_value** values) {
    CallbackScope scope{context};
    Owned instance = aggregate_of(scope, context);
    if (!instance)
        return;
    Result<Owned> method = get_attr(scope.thread, instance, scope.thread.name<Name>());
    if (method.failed() || call_on_values(scope.thread, method.value(), count, values).failed())
        fail_in_method(scope, context, Name.view(), method.failed());
}

void ask_aggregate(CallbackScope& scope, sqlite3_context* context, Value instance, Str& name) {
    if (instance && give_result(scope.thread, context, call_method(scope.thread, instance, name)).failed())
        fail_in_method(scope, context, name.bytes(), scope.thread.exception_is(Exc::AttributeError));
}

void read_aggregate(sqlite3_context* context) {
    CallbackScope scope{context};
    ask_aggregate(scope, context, aggregate_of(scope, context), scope.thread.name<"value">());
}

void finish_aggregate(sqlite3_context* context) {
    CallbackScope scope{context};
    if (AggregateSlot* slot = slot_of(context); slot && std::exchange(slot->is_filled, false))
        ask_aggregate(scope, context, Owned::adopt(slot->instance), scope.thread.name<"finalize">());
}

Result<int> ask_collation(Thread& thread, Value callable, std::string_view left, std::string_view right) {
    Ref<Str> first = TRY(decode_utf8(thread, left));
    Owned order = TRY(call(thread, callable, first, TRY(decode_utf8(thread, right))));
    return is_int(order) ? int_sign(order) : 0;
}

// A comparison cannot fail, so an exception stays pending until the step is over.
int collate(void* callback, int left_size, const void* left, int right_size, const void* right) {
    Reentry scope;
    if (scope.thread.exception)
        return 0;
    return ask_collation(scope.thread, Owned{static_cast<Callback*>(callback)->callable.or_none()},
                         {static_cast<const char*>(left), static_cast<size_t>(left_size)},
                         {static_cast<const char*>(right), static_cast<size_t>(right_size)})
        .take();
}

Result<int> ask_authorizer(Thread& thread, Value callable, int action, std::initializer_list<const char*> details) {
    auto text = [&](size_t position) {
        const char* detail = details.begin()[position];
        return detail ? to_python(thread, detail) : Owned{None};
    };
    Owned verdict = TRY(call(thread, callable, Value::small_int(action), text(0), text(1), text(2), text(3)));
    return is_int(verdict) ? convert<int>(thread, verdict, {}) : SQLITE_DENY;
}

int authorize(void* callback, int action, const char* first, const char* second, const char* database,
              const char* trigger) {
    CallbackScope scope{callback};
    Result<int> verdict = ask_authorizer(scope.thread, scope.callable, action, {first, second, database, trigger});
    if (verdict.ok())
        return verdict.value();
    scope.drop_exception();
    return SQLITE_DENY;
}

int report_progress(void* callback) {
    CallbackScope scope{callback};
    Result<Owned> answer = call(scope.thread, scope.callable);
    Result<bool> stops = answer.ok() ? is_true(scope.thread, answer.value()) : Raised{};
    if (stops.failed())
        scope.drop_exception();
    return stops.failed() || stops.value();
}

int trace_statement(unsigned, void* callback, void* statement, void* sql) {
    CallbackScope scope{callback};
    Handle<char, sqlite3_free> expanded{sqlite3_expanded_sql(static_cast<sqlite3_stmt*>(statement))};
    if (!expanded) {
        static_cast<void>(
            raise(scope.thread, Error::DataError, "Expanded SQL string exceeds the maximum string length"));
        scope.drop_exception();
    }
    Ref<Str> text = Str::from(scope.thread, expanded ? expanded.get() : static_cast<const char*>(sql));
    if (call(scope.thread, scope.callable, text).failed())
        scope.drop_exception();
    return 0;
}

// SQLite calls this in the middle of its work, when no finalizer may run.
void retire(void* callback) { static_cast<Callback*>(callback)->is_retired = true; }

// `define` takes the handle and the callback, and gives SQLite's code.
template <class Define>
Result<void> define_callback(Thread& thread, Connection& self, Value callable, Define define) {
    Use use{thread, *TRY(self.usable(thread))};
    Result<void> outcome = define(use.handle(), use.database().add_callback(callable));
    std::list<Callback> retired;
    std::list<Callback>& all = use.database().callbacks;
    for (auto next = all.begin(); next != all.end();) {
        if (auto callback = next++; callback->is_retired)
            retired.splice(retired.end(), all, callback);
    }
    return outcome;
}

Result<void> create_function(Thread& thread, Connection& self, const std::string& name, int arity, Value function,
                             bool is_deterministic) {
    return define_callback(thread, self, function, [&](sqlite3* handle, Callback* callback) -> Result<void> {
        int flags = SQLITE_UTF8 | (is_deterministic ? SQLITE_DETERMINISTIC : 0);
        if (sqlite3_create_function_v2(handle, name.c_str(), arity, flags, callback, run_function, nullptr, nullptr,
                                       retire))
            return raise(thread, Error::OperationalError, "Error creating function");
        return {};
    });
}

Result<void> create_aggregate(Thread& thread, Connection& self, const std::string& name, int arity, Value type) {
    return define_callback(thread, self, type, [&](sqlite3* handle, Callback* callback) -> Result<void> {
        if (sqlite3_create_function_v2(handle, name.c_str(), arity, SQLITE_UTF8, callback, nullptr,
                                       feed_aggregate<"step">, finish_aggregate, retire))
            return raise(thread, Error::OperationalError, "Error creating aggregate");
        return {};
    });
}

Result<void> create_window_function(Thread& thread, Connection& self, const std::string& name, int arity, Value type) {
    return define_callback(thread, self, type, [&](sqlite3* handle, Callback* callback) -> Result<void> {
        auto unless_removed = [&](auto function) { return type.is_none() ? nullptr : function; };
        int code = sqlite3_create_window_function(handle, name.c_str(), arity, SQLITE_UTF8, callback,
                                                  unless_removed(&feed_aggregate<"step">),
                                                  unless_removed(finish_aggregate), unless_removed(read_aggregate),
                                                  unless_removed(&feed_aggregate<"inverse">), retire);
        return code == SQLITE_OK ? Result<void>{} : raise(thread, Error::ProgrammingError, "{}", sqlite3_errstr(code));
    });
}

Result<void> create_collation(Thread& thread, Connection& self, const std::string& name, Value function) {
    TRY(self.usable(thread));
    if (!function.is_none() && !is_callable(thread, function))
        return thread.raise(Exc::TypeError, "parameter must be callable");
    return define_callback(thread, self, function, [&](sqlite3* handle, Callback* callback) {
        int code = sqlite3_create_collation_v2(handle, name.c_str(), SQLITE_UTF8, callback,
                                               function.is_none() ? nullptr : collate, retire);
        // Unlike SQLite's other functions, this one does not retire the callback when it fails.
        callback->is_retired = code != SQLITE_OK;
        return check(thread, handle, code);
    });
}

Result<void> set_authorizer(Thread& thread, Connection& self, Value function) {
    Use use{thread, *TRY(self.usable(thread))};
    sqlite3_set_authorizer(use.handle(), function.is_none() ? nullptr : authorize, &use.database().authorizer);
    use.database().authorizer.callable = function;
    return {};
}

Result<void> set_progress_handler(Thread& thread, Connection& self, Value function, int period) {
    Use use{thread, *TRY(self.usable(thread))};
    Callback& handler = use.database().progress_handler;
    sqlite3_progress_handler(use.handle(), function.is_none() ? 0 : period, report_progress, &handler);
    handler.callable = function;
    return {};
}

Result<void> set_trace_callback(Thread& thread, Connection& self, Value function) {
    Use use{thread, *TRY(self.usable(thread))};
    Callback& tracer = use.database().tracer_callback;
    sqlite3_trace_v2(use.handle(), function.is_none() ? 0 : SQLITE_TRACE_STMT, trace_statement, &tracer);
    tracer.callable = function;
    return {};
}

// Warns if any of the first `Count` parameters, which `Names` lists, is passed by keyword.
template <FixedString Text, auto Function, size_t Count, FixedString Names>
Result<Owned> discouraging_keywords(Thread& thread, Value self, Args args) {
    static constexpr MethodDef def = method<Text, Function>(nullptr);
    if (args.count < Count && args.count + args.keyword_count() >= def.signature.required - 1u) {
        const char* plural = Count > 1 ? "s" : "";
        Ref<Str> message = TRY(format_str(thread,
                                          "Passing keyword argument{} {} to _sqlite3.Connection.{}() is deprecated. "
                                          "Parameter{} {} will become positional-only in Python 3.15.",
                                          plural, Names.view(), def.name(), plural, Names.view()));
        TRY(warn(thread, Exc::DeprecationWarning, message->bytes()));
    }
    return forward(thread, def, self, args);
}

#define KEYWORDS_DEPRECATED(function, parameters, count, names) \
    method<#function "(self, /, *args, **kwargs)",              \
           discouraging_keywords<#function "(self, /, " parameters ")", function, count, names>>

constexpr MethodDef methods[] = {
    KEYWORDS_DEPRECATED(create_function, "name, narg, func, *, deterministic=False", 3, "'name', 'narg' and 'func'")(
        "Defines an SQL function, given its name, its number of arguments and a callable."),
    KEYWORDS_DEPRECATED(create_aggregate, "name, n_arg, aggregate_class", 3, "'name', 'n_arg' and 'aggregate_class'")(
        "Defines an aggregate, given its name, its number of arguments and a class with step() and finalize()."),
    KEYWORDS_DEPRECATED(set_authorizer, "authorizer_callback", 1, "'authorizer_callback'")(
        "Has a callable allow or deny each access that a statement would make."),
    KEYWORDS_DEPRECATED(set_progress_handler, "progress_handler, n", 1, "'progress_handler'")(
        "Has a callable asked, every n of SQLite's instructions, whether to stop."),
    KEYWORDS_DEPRECATED(set_trace_callback, "trace_callback", 1,
                        "'trace_callback'")("Has a callable told of each statement that runs."),
    method<"create_window_function(self, name, num_params, aggregate_class, /)", create_window_function>(
        "Defines an aggregate whose class also has inverse() and value(). None removes it."),
    method<"create_collation(self, name, callback, /)", create_collation>(
        "Defines an order of texts. None removes it."),
};

}  // namespace

Result<void> add_callback_methods(Thread& thread, Type& connection_type) {
    return add_methods(thread, connection_type, methods);
}

}  // namespace pycore::sqlite
