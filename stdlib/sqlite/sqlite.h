// What the parts of _sqlite3 share.
//
// SQLite runs with the interpreter's lock released, and may call Python code that does anything. So each use of a
// database holds the database's own lock, and closing it only takes effect once nothing is using it.
#pragma once

#include <sqlite3.h>

#include <list>
#include <mutex>

#include "pycore/api.h"
#include "pycore/library_calls.h"

namespace pycore::sqlite {

enum class Error : uint8_t {
    Warning,
    Error,
    InterfaceError,
    DatabaseError,
    InternalError,
    OperationalError,
    ProgrammingError,
    IntegrityError,
    DataError,
    NotSupportedError,
    Count,
};

struct State {
    EnumArray<Error, Ref<Type>> errors;
    Ref<Dict> adapters;
    Ref<Dict> converters;
    bool adapts_plain_types = false;
    bool shows_callback_errors = false;
};

template <class... Parts>
Raised raise(Thread& thread, Error kind, std::string_view format, const Parts&... parts) {
    return thread.raise(*thread.state<State>().errors[kind], format, parts...);
}
// Raises the database's last error, unless a collation has already raised.
Raised raise_last_error(Thread& thread, sqlite3* handle);
Result<void> check(Thread& thread, sqlite3* handle, int code);

// What SQLite is given with a function, to pass back to it.
struct Callback {
    Owned callable;
    bool is_retired = false;
};

// An open database. It outlives its connection while statements that were prepared on it remain.
struct Database : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer);
    Callback* add_callback(Value callable);

    sqlite3* handle = nullptr;
    std::recursive_mutex mutex;
    int pins = 0;
    int backups = 0;
    bool is_open = true;
    std::list<Callback> callbacks;
    Callback authorizer;
    Callback progress_handler;
    Callback tracer_callback;
    std::vector<sqlite3_blob**> blobs;
};

// Keeps a database's handle valid.
class Pin {
public:
    Pin(Thread& thread, Database& database) : thread_{thread}, database_{database} { ++database.pins; }
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;
    ~Pin();

    Database& database() const { return *database_; }
    sqlite3* handle() const { return database_->handle; }

private:
    Thread& thread_;
    Ref<Database> database_;
};

// Also keeps other threads out.
class Use : public Pin {
public:
    Use(Thread& thread, Database& database);
    ~Use() { database().mutex.unlock(); }
};

struct Statement : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(database); }

    Ref<Database> database;
    sqlite3_stmt* handle = nullptr;  // Null if the text is blank.
    bool changes_rows = false;
    bool is_taken = false;  // By a cursor.
    Ref<Tuple> description;
    int described_version = -1;
};

enum class Autocommit : int8_t { Legacy = -1, Off, On };
enum Detection : int { DeclaredTypes = 1, ColumnNames = 2 };

struct Connection : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(database, statements, row_factory, text_factory); }

    Result<void> check_thread(Thread& thread) const;
    Result<void> check_open(Thread& thread) const;
    // Checks both. Make a Pin or Use of it before any Python code runs.
    Result<Database*> usable(Thread& thread) const;

    Ref<Database> database;  // Null until __init__ has run.
    Ref<Dict> statements;    // By their text, the most recently used last.
    Index most_statements = 0;
    Owned row_factory;
    Owned text_factory;
    const char* isolation_level = nullptr;
    Autocommit autocommit = Autocommit::Legacy;
    int detection = 0;
    std::optional<uint64_t> owning_thread;
};

struct Cursor : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(connection, statement, description, converters, row_factory); }

    Ref<Connection> connection;  // Null until __init__ has run.
    Ref<Statement> statement;    // Set while it has a row to give.
    Ref<Tuple> description;
    Ref<Tuple> converters;  // One for each column, or None. Null if no types are detected.
    Owned row_factory;
    std::optional<int64_t> last_row_id;
    int64_t row_count = -1;
    int array_size = 1;
    bool is_closed = false;
    bool is_busy = false;
};

struct Row : Object {
    static const TypeSpec spec;
    Row(Ref<Tuple> columns, Ref<Tuple> items) : description{std::move(columns)}, values{std::move(items)} {}
    void trace(Tracer& tracer) { tracer(description, values); }

    Ref<Tuple> description;  // May be null.
    Ref<Tuple> values;
};

extern const TypeSpec blob_spec;
extern const TypeSpec prepare_protocol_spec;

// statements.cpp
Result<void> check_query_length(Thread& thread, sqlite3* handle, size_t length);
Result<Ref<Statement>> prepare(Thread& thread, const Use& use, const Str& sql);
Result<bool> step(Thread& thread, sqlite3_stmt* statement);  // Says whether there is a row.
Result<void> run_script(Thread& thread, const Use& use, const char* sql);
Result<void> bind_parameters(Thread& thread, Statement& statement, Value parameters);
Result<Owned> adapt(Thread& thread, Value object, Value protocol, Value fallback);
std::string_view bytes_of(sqlite3_value* value);
Result<Owned> from_sql(Thread& thread, sqlite3_value* value);

// A Python value, ready for SQLite.
struct Datum {
    static constexpr int unsupported = 0;
    Result<void> read(Thread& thread, Value value);

    int type = unsupported;
    int64_t integer = 0;
    double real = 0;
    std::string_view bytes;
    std::string encoded;
    Buffer buffer;
};

// connection.cpp
Result<void> begin_implicitly(Thread& thread, Connection& self, const Use& use);
Result<void> commit(Thread& thread, Connection& self);
Result<void> warn_of_positional(Thread& thread, const char* function);
// Calls a method that was hidden behind a check of how its arguments are passed.
Result<Owned> forward(Thread& thread, const MethodDef& def, Value self, Args args);

// callbacks.cpp
Result<void> add_callback_methods(Thread& thread, Type& connection_type);

// cursor.cpp
Result<void> cursor_init(Thread& thread, Cursor& self, Connection& connection);
Result<Owned> execute(Thread& thread, Cursor& self, const Str& sql, Value parameters);
Result<Owned> execute_many(Thread& thread, Cursor& self, const Str& sql, Value parameter_sets);
Result<Owned> execute_script(Thread& thread, Cursor& self, const std::string& script);

// blob.cpp
Result<Owned> open_blob(Thread& thread, Connection& self, const std::string& table, const std::string& column,
                        int64_t row, bool is_read_only, const std::string& name);

// constants.cpp
Result<void> add_constants(Thread& thread, Module& module);
const char* name_of_code(int code);
bool is_switch(int option);

}  // namespace pycore::sqlite
