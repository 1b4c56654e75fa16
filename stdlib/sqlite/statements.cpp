// The lives of databases and statements, and the way from Python values to parameters.
#include <strings.h>

#include <climits>
#include <cstring>

#include "pycore/codecs.h"
#include "sqlite.h"

namespace pycore::sqlite {
namespace {

const char* skip_blanks_and_comments(const char* sql) {
    for (;;) {
        sql += std::strspn(sql, " \t\f\n\r");
        if (sql[0] == '-' && sql[1] == '-') {
            sql += std::strcspn(sql, "\n");
        } else if (sql[0] == '/' && sql[1] == '*') {
            const char* end = std::strstr(sql + 2, "*/");
            sql = end ? end + 2 : sql + std::strlen(sql);
        } else {
            return sql;
        }
    }
}

bool changes_rows(const char* sql) {
    sql = skip_blanks_and_comments(sql);
    for (std::string_view verb : {"insert", "update", "delete", "replace"}) {
        if (strncasecmp(sql, verb.data(), verb.size()) == 0)
            return true;
    }
    return false;
}

Result<void> finalize_statement(Thread& thread, Value statement) {
    auto& self = statement.as<Statement>();
    Use use{thread, *self.database};
    sqlite3_finalize(std::exchange(self.handle, nullptr));
    return {};
}

Result<void> finalize_database(Thread& thread, Value database) {
    Pin closes_on_leaving{thread, database.as<Database>()};
    database.as<Database>().is_open = false;
    return {};
}

bool is_plain(Value value) {
    if (!value.is_object())
        return value.is_small_int() || value.is_small_float() || value.is_none() || value.is_bool();
    Kind kind = value.object().exact_kind;
    return kind == Kind::Str || kind == Kind::Bytes || kind == Kind::Int || kind == Kind::Float ||
           kind == Kind::ByteArray;
}

int bind_datum(sqlite3_stmt* statement, int position, const Datum& datum) {
    auto size = static_cast<int>(datum.bytes.size());
    switch (datum.type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, position, datum.integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, position, datum.real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, position, datum.bytes.data(), size, SQLITE_TRANSIENT);
    case SQLITE_BLOB:
        return sqlite3_bind_blob(statement, position, datum.bytes.data(), size, SQLITE_TRANSIENT);
    default:
        return sqlite3_bind_null(statement, position);
    }
}

Result<void> bind_parameter(Thread& thread, Statement& statement, int position, Owned value) {
    if (!is_plain(value) || thread.state<State>().adapts_plain_types)
        value = TRY(adapt(thread, value, thread.type(prepare_protocol_spec), value));
    Datum datum;
    TRY(datum.read(thread, value));
    if (datum.type == Datum::unsupported) {
        return raise(thread, Error::ProgrammingError, "Error binding parameter {}: type '{}' is not supported",
                     position, TypeName{value});
    }
    return check(thread, sqlite3_db_handle(statement.handle), bind_datum(statement.handle, position, datum));
}

Result<void> bind_sequence(Thread& thread, Statement& statement, int count, Value parameters) {
    bool is_tuple = parameters.is_exact<Tuple>();
    Index given = is_tuple ? parameters.as<Tuple>().length() : TRY(length(thread, parameters));
    if (given != count) {
        return raise(thread, Error::ProgrammingError,
                     "Incorrect number of bindings supplied. The current statement uses {}, and there are {} supplied.",
                     count, given);
    }
    for (int position = 0; position < count; ++position) {
        Owned value = is_tuple ? Owned{parameters.as<Tuple>()[position]}
                               : TRY(get_item(thread, parameters, Value::small_int(position)));
        if (const char* name = sqlite3_bind_parameter_name(statement.handle, position + 1); name && name[0] != '?') {
            Ref<Str> message = TRY(format_str(
                thread,
                "Binding {} ('{}') is a named parameter, but you supplied a sequence which requires nameless (qmark) "
                "placeholders. Starting with Python 3.14 an sqlite3.ProgrammingError will be raised.",
                position + 1, name));
            TRY(warn(thread, Exc::DeprecationWarning, message->utf8()));
        }
        TRY(bind_parameter(thread, statement, position + 1, std::move(value)));
    }
    return {};
}

Result<void> bind_dict(Thread& thread, Statement& statement, int count, Value parameters) {
    for (int position = 1; position <= count; ++position) {
        const char* marked_name = sqlite3_bind_parameter_name(statement.handle, position);
        if (!marked_name) {
            return raise(thread, Error::ProgrammingError,
                         "Binding {} has no name, but you supplied a dictionary (which has only names).", position);
        }
        Ref<Str> name = Str::from(thread, marked_name + 1);
        Result<Owned> value = get_item(thread, parameters, name);
        if (value.failed() && thread.catch_exception(Exc::LookupError))
            return raise(thread, Error::ProgrammingError, "You did not supply a value for binding parameter :{}.",
                         *name);
        TRY(bind_parameter(thread, statement, position, TRY(std::move(value))));
    }
    return {};
}

// Empty if there is no such method, or if it declines.
Result<Owned> ask_to_adapt(Thread& thread, Value asked, Str& name, Value argument) {
    Owned method = TRY(find_attr(thread, asked, name));
    if (!method)
        return Owned{};
    Result<Owned> adapted = call(thread, method, argument);
    if (adapted.ok() ? adapted.value().is_none() : thread.catch_exception(Exc::TypeError))
        return Owned{};
    return adapted;
}

}  // namespace

constinit const TypeSpec Database::spec{.name = "sqlite3.Database",
                                        .layout = &layout_of<Database>,
                                        .slots = [](Slots& slots) { slots.finalize = finalize_database; }};

constinit const TypeSpec Statement::spec{.name = "sqlite3.Statement",
                                         .layout = &layout_of<Statement>,
                                         .slots = [](Slots& slots) { slots.finalize = finalize_statement; }};

void Database::trace(Tracer& tracer) {
    tracer(authorizer.callable, progress_handler.callable, tracer_callback.callable);
    for (Callback& callback : callbacks)
        tracer(callback.callable);
}

Callback* Database::add_callback(Value callable) { return &callbacks.emplace_back(Callback{callable}); }

Pin::~Pin() {
    Database& self = *database_;
    if (--self.pins > 0 || self.is_open || !self.handle)
        return;
    // Other threads may still be finishing statements.
    sqlite3* handle = std::exchange(self.handle, nullptr);
    Use use{thread_, self};
    for (sqlite3_blob** blob : std::exchange(self.blobs, {}))
        sqlite3_blob_close(std::exchange(*blob, nullptr));
    (LibraryCall{thread_}, sqlite3_close_v2(handle));
    for (Callback* callback : {&self.authorizer, &self.progress_handler, &self.tracer_callback})
        callback->callable = {};
}

Use::Use(Thread& thread, Database& database) : Pin{thread, database} {
    if (!database.mutex.try_lock())
        (AllowThreads{thread}, database.mutex.lock());
}

Result<void> check_query_length(Thread& thread, sqlite3* handle, size_t length) {
    if (length > static_cast<size_t>(sqlite3_limit(handle, SQLITE_LIMIT_SQL_LENGTH, -1)))
        return raise(thread, Error::DataError, "query string is too large");
    return {};
}

Result<Ref<Statement>> prepare(Thread& thread, const Use& use, const Str& text) {
    std::string sql = TRY(to_utf8(thread, text));
    TRY(check_query_length(thread, use.handle(), sql.size()));
    if (sql.find('\0') != sql.npos)
        return raise(thread, Error::ProgrammingError, "the query contains a null character");
    Ref<Statement> statement = make<Statement>(thread);
    statement->database = use.database();
    statement->changes_rows = changes_rows(sql.c_str());
    const char* rest;
    int size = static_cast<int>(sql.size()) + 1;
    int code = (LibraryCall{thread}, sqlite3_prepare_v2(use.handle(), sql.c_str(), size, &statement->handle, &rest));
    TRY(check(thread, use.handle(), code));
    if (*skip_blanks_and_comments(rest))
        return raise(thread, Error::ProgrammingError, "You can only execute one statement at a time.");
    return statement;
}

Result<bool> step(Thread& thread, sqlite3_stmt* statement) {
    if (!statement)
        return false;
    int code = (LibraryCall{thread}, sqlite3_step(statement));
    if ((code != SQLITE_ROW && code != SQLITE_DONE) || thread.exception)
        return raise_last_error(thread, sqlite3_db_handle(statement));
    return code == SQLITE_ROW;
}

Result<void> run_script(Thread& thread, const Use& use, const char* sql) {
    while (*sql) {
        sqlite3_stmt* prepared = nullptr;
        int code = (LibraryCall{thread}, sqlite3_prepare_v2(use.handle(), sql, -1, &prepared, &sql));
        Handle<sqlite3_stmt, sqlite3_finalize> statement{prepared};
        TRY(check(thread, use.handle(), code));
        while (TRY(step(thread, prepared)))
            TRY(thread.poll());
    }
    return {};
}

Result<void> bind_parameters(Thread& thread, Statement& statement, Value parameters) {
    int count = sqlite3_bind_parameter_count(statement.handle);
    if (parameters.is<Dict>())
        return bind_dict(thread, statement, count, parameters);
    if (const Type& type = type_of(thread, parameters); type.slots.get_item && !type.has(IsMapping))
        return bind_sequence(thread, statement, count, parameters);
    return raise(thread, Error::ProgrammingError, "parameters are of unsupported type");
}

Result<Owned> adapt(Thread& thread, Value object, Value protocol, Value fallback) {
    if (Owned adapter =
            TRY(thread.state<State>().adapters->get(thread, pack(thread, type_of(thread, object), protocol))))
        return call(thread, adapter, object);
    if (Owned adapted = TRY(ask_to_adapt(thread, protocol, thread.name<"__adapt__">(), object)))
        return adapted;
    if (Owned adapted = TRY(ask_to_adapt(thread, object, thread.name<"__conform__">(), protocol)))
        return adapted;
    if (fallback)
        return fallback;
    return raise(thread, Error::ProgrammingError, "can't adapt");
}

std::string_view bytes_of(sqlite3_value* value) {
    const void* data = sqlite3_value_type(value) == SQLITE_TEXT ? sqlite3_value_text(value) : sqlite3_value_blob(value);
    if (!data)
        return "";
    return {static_cast<const char*>(data), static_cast<size_t>(sqlite3_value_bytes(value))};
}

Result<Owned> from_sql(Thread& thread, sqlite3_value* value) {
    switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER:
        return make_int(thread, sqlite3_value_int64(value));
    case SQLITE_FLOAT:
        return make_float(thread, sqlite3_value_double(value));
    case SQLITE_TEXT:
        return decode_utf8(thread, bytes_of(value));
    case SQLITE_BLOB:
        return Bytes::from(thread, bytes_of(value));
    default:
        return None;
    }
}

Result<void> Datum::read(Thread& thread, Value value) {
    if (is_int(value)) {
        type = SQLITE_INTEGER;
        if (!int_fits(value, integer))
            return thread.raise(Exc::OverflowError, "Python int too large to convert to SQLite INTEGER");
    } else if (is_float(value)) {
        type = SQLITE_FLOAT;
        real = float_value(value);
    } else if (const Str* text = value.as_if<Str>()) {
        type = SQLITE_TEXT;
        bytes = text->is_ascii() ? text->bytes() : (encoded = TRY(to_utf8(thread, *text)));
    } else if (value.is_none()) {
        type = SQLITE_NULL;
    } else if (has_buffer(thread, value)) {
        type = SQLITE_BLOB;
        buffer = TRY(Buffer::of(thread, value));
        bytes = buffer.size > 0 ? buffer.view() : "";  // A null pointer would be stored as NULL.
    }
    if (bytes.size() > INT_MAX)
        return thread.raise(Exc::OverflowError, "{} longer than INT_MAX bytes",
                            type == SQLITE_TEXT ? "string" : "BLOB");
    return {};
}

}  // namespace pycore::sqlite
