// _sqlite3: the module's functions and exceptions.
#include "pycore/constructors.h"
#include "pycore/exception_layouts.h"
#include "sqlite.h"

namespace pycore::sqlite {
namespace {

Error class_of_code(int code) {
    switch (code & 0xff) {
    case SQLITE_INTERNAL:
    case SQLITE_NOTFOUND:
        return Error::InternalError;
    case SQLITE_ERROR:
    case SQLITE_PERM:
    case SQLITE_ABORT:
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
    case SQLITE_READONLY:
    case SQLITE_INTERRUPT:
    case SQLITE_IOERR:
    case SQLITE_FULL:
    case SQLITE_CANTOPEN:
    case SQLITE_PROTOCOL:
    case SQLITE_EMPTY:
    case SQLITE_SCHEMA:
        return Error::OperationalError;
    case SQLITE_TOOBIG:
        return Error::DataError;
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
        return Error::IntegrityError;
    case SQLITE_MISUSE:
    case SQLITE_RANGE:
        return Error::InterfaceError;
    default:
        return Error::DatabaseError;
    }
}

Result<Owned> connect(Thread& thread, Args args) {
    constexpr size_t factory_position = 5;
    constexpr size_t parameter_count = 8;
    if (args.count > 1 && args.count <= parameter_count)
        TRY(warn_of_positional(thread, "sqlite3.connect"));
    Value factory = args.count > factory_position ? args[factory_position] : Value{thread.type<Connection>()};
    for (size_t position = 0; position < args.keyword_count(); ++position) {
        if (args.keyword_name(position).equals("factory"))
            factory = args.keyword_value(position);
    }
    return call_with(thread, factory, args);
}

Result<void> register_adapter(Thread& thread, Value type, Value adapter) {
    State& state = thread.state<State>();
    for (Kind kind : {Kind::None, Kind::Bool, Kind::Int, Kind::Float, Kind::Str, Kind::Bytes, Kind::ByteArray})
        state.adapts_plain_types |= type == Value{thread.type(kind)};
    return state.adapters->set(thread, pack(thread, type, thread.type(prepare_protocol_spec)), adapter);
}

Result<void> register_converter(Thread& thread, const Str& name, Value converter) {
    return thread.state<State>().converters->set(thread, TRY(call_method(thread, name, "upper")), converter);
}

Result<Owned> adapt_object(Thread& thread, Value object, Value protocol, Value fallback) {
    return adapt(thread, object, protocol ? protocol : Value{thread.type(prepare_protocol_spec)}, fallback);
}

bool complete_statement(Thread&, const std::string& sql) { return sqlite3_complete(sql.c_str()) != 0; }
void enable_callback_tracebacks(Thread& thread, int is_on) { thread.state<State>().shows_callback_errors = is_on != 0; }

constexpr MethodDef functions[] = {
    method<"connect(*args, **kwargs)", connect>("Opens a database, with the arguments of Connection."),
    method<"adapt(obj, proto=<unset>, alt=<unset>, /)", adapt_object>("Converts an object as a parameter would be."),
    method<"complete_statement(statement)", complete_statement>("Says whether the text ends a statement."),
    method<"enable_callback_tracebacks(enable, /)", enable_callback_tracebacks>(
        "Chooses whether exceptions in callbacks are shown."),
    method<"register_adapter(type, adapter, /)", register_adapter>("Says how to store instances of a type."),
    method<"register_converter(typename, converter, /)", register_converter>("Says how to read columns of a type."),
};

struct ErrorClass {
    const char* name;
    Error base;
};
// In the order of Error. The first two derive from Exception.
constexpr ErrorClass error_classes[] = {
    {"Warning", Error::Count},
    {"Error", Error::Count},
    {"InterfaceError", Error::Error},
    {"DatabaseError", Error::Error},
    {"InternalError", Error::DatabaseError},
    {"OperationalError", Error::DatabaseError},
    {"ProgrammingError", Error::DatabaseError},
    {"IntegrityError", Error::DatabaseError},
    {"DataError", Error::DatabaseError},
    {"NotSupportedError", Error::DatabaseError},
};

Result<void> add_errors(Thread& thread, Module& module) {
    auto& errors = thread.state<State>().errors;
    for (size_t position = 0; auto [name, base] : error_classes) {
        Ref<Type>& type = errors.entries[position++];
        if (!type) {
            type = TRY(make_class(thread, std::string{"sqlite3."} + name,
                                  base == Error::Count ? thread.type(Exc::Exception) : *errors[base]));
            TRY(thread.type<Connection>().define(thread, name, type));
        }
        TRY(module.add_type(thread, *type));
    }
    return {};
}

Result<void> initialize(Thread& thread, Module& module) {
    if (int code = sqlite3_initialize(); code != SQLITE_OK)
        return thread.raise(Exc::ImportError, "{}", sqlite3_errstr(code));
    State& state = thread.state<State>();
    if (!state.adapters) {
        state.adapters = make<Dict>(thread);
        state.converters = make<Dict>(thread);
    }
    for (const TypeSpec* spec : {&Connection::spec, &Cursor::spec, &Row::spec, &blob_spec, &prepare_protocol_spec})
        TRY(module.add_type(thread, thread.type(*spec)));
    TRY(add_errors(thread, module));
    TRY(add_constants(thread, module));
    TRY(module.add(thread, "adapters", state.adapters));
    TRY(module.add(thread, "converters", state.converters));
    // Each database has a lock of ours, so threads may share connections whenever SQLite allows threads at all.
    TRY(module.add(thread, "threadsafety", Value::small_int(sqlite3_threadsafe() ? 3 : 0)));
    TRY(module.add(thread, "_deprecated_version", Str::from(thread, "2.6.0")));
    return module.add(thread, "sqlite_version", Str::from(thread, sqlite3_libversion()));
}

constexpr ModuleSpec module_spec{
    .name = "_sqlite3", .doc = "SQLite databases.", .functions = functions, .initialize = initialize};

struct PrepareProtocol : Object {};

constexpr MethodDef prepare_protocol_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<PrepareProtocol>>("Ignores its arguments.")};

}  // namespace

constinit const TypeSpec prepare_protocol_spec{.name = "sqlite3.PrepareProtocol",
                                               .doc = "What __conform__ is passed when a parameter is adapted.",
                                               .layout = &layout_of<PrepareProtocol>,
                                               .methods = prepare_protocol_methods};

Raised raise_last_error(Thread& thread, sqlite3* handle) {
    if (thread.exception)
        return Raised{};
    int code = sqlite3_extended_errcode(handle);
    if (code == SQLITE_NOMEM)
        return thread.raise(Exc::MemoryError);
    const Owned message = Str::from(thread, sqlite3_errmsg(handle));
    Ref<Exception> error =
        TRY(make_exception(thread, *thread.state<State>().errors[class_of_code(code)], borrow(&message, 1)));
    TRY(set_attr(thread, error, "sqlite_errorcode", Value::small_int(code)));
    TRY(set_attr(thread, error, "sqlite_errorname", Str::from(thread, name_of_code(code))));
    return thread.raise_exception(std::move(error));
}

Result<void> check(Thread& thread, sqlite3* handle, int code) {
    return code == SQLITE_OK ? Result<void>{} : raise_last_error(thread, handle);
}

}  // namespace pycore::sqlite

PYCORE_MODULE(pycore::sqlite::module_spec)
