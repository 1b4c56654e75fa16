// Connection: opening and closing, transactions, copies and settings.
#include <strings.h>

#include <algorithm>
#include <climits>
#include <cstring>

#include "pycore/codecs.h"
#include "pycore/constructors.h"
#include "pycore/threading.h"
#include "sqlite.h"

namespace pycore::sqlite {
namespace {

bool in_transaction(const Use& use) { return !sqlite3_get_autocommit(use.handle()); }

int to_milliseconds(double seconds) {
    return seconds > 0 ? static_cast<int>(std::min(seconds * 1000, 1.0 * INT_MAX)) : 0;
}

Result<const char*> read_isolation_level(Thread& thread, Value given) {
    if (given.is_none())
        return nullptr;
    if (!given.is<Str>())
        return thread.raise(Exc::TypeError, "isolation_level must be str or None");
    std::string text = TRY(convert_string(thread, given, {}));
    for (const char* level : {"", "DEFERRED", "IMMEDIATE", "EXCLUSIVE"}) {
        if (strcasecmp(level, text.c_str()) == 0)
            return level;
    }
    return thread.raise(Exc::ValueError, "isolation_level string must be '', 'DEFERRED', 'IMMEDIATE', or 'EXCLUSIVE'");
}

Result<Autocommit> read_autocommit(Thread& thread, Value given) {
    if (given.is_bool())
        return given.as_bool() ? Autocommit::On : Autocommit::Off;
    if (int64_t number; is_int(given) && int_fits(given, number) && number == static_cast<int>(Autocommit::Legacy))
        return Autocommit::Legacy;
    return thread.raise(Exc::ValueError, "autocommit must be True, False, or sqlite3.LEGACY_TRANSACTION_CONTROL");
}

Result<void> close_database(Thread& thread, Connection& self) {
    if (!self.database || !self.database->is_open)
        return {};
    Use use{thread, *self.database};
    use.database().is_open = false;
    self.statements = make<Dict>(thread);
    if (self.autocommit == Autocommit::Off && in_transaction(use))
        return run_script(thread, use, "ROLLBACK");
    return {};
}

Result<void> open(Thread& thread, Connection& self, Value path, double timeout, int detection, Value isolation_level,
                  bool checks_thread, Value, int most_statements, bool is_uri, Value autocommit) {
    const char* level = TRY(read_isolation_level(thread, isolation_level));
    Autocommit mode = TRY(read_autocommit(thread, autocommit));
    TRY(audit(thread, "sqlite3.connect", {path}));
    std::string name = TRY(to_system_path(thread, path));
    TRY(close_database(thread, self));
    self.database = nullptr;

    Ref<Database> database = make<Database>(thread);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX | (is_uri ? SQLITE_OPEN_URI : 0);
    int code = (LibraryCall{thread}, sqlite3_open_v2(name.c_str(), &database->handle, flags, nullptr));
    TRY(check(thread, database->handle, code));
    sqlite3_busy_timeout(database->handle, to_milliseconds(timeout));

    Use use{thread, *database};
    self.statements = make<Dict>(thread);
    self.most_statements = most_statements;
    self.isolation_level = level;
    self.autocommit = mode;
    self.detection = detection;
    self.owning_thread = checks_thread ? std::optional{thread.details->ident} : std::nullopt;
    self.row_factory = None;
    self.text_factory = thread.type(Kind::Str);
    TRY(audit(thread, "sqlite3.connect/handle", {self}));
    self.database = database;
    return mode == Autocommit::Off ? run_script(thread, use, "BEGIN") : Result<void>{};
}

constexpr MethodDef open_def =
    method<"Connection(self, /, database, timeout=5.0, detect_types=0, isolation_level='', check_same_thread=True, "
           "factory=None, cached_statements=128, uri=False, *, autocommit=-1)",
           open>("Opens a database.");

Result<Owned> connection_init(Thread& thread, Value self, Args args) {
    if (args.count > 1 && args.count < open_def.signature.positional)
        TRY(warn_of_positional(thread, "_sqlite3.Connection"));
    return forward(thread, open_def, self, args);
}

Raised raise_uninitialized(Thread& thread) {
    return raise(thread, Error::ProgrammingError, "Base Connection.__init__ not called.");
}

Result<void> close(Thread& thread, Connection& self) {
    TRY(self.check_thread(thread));
    return self.database ? close_database(thread, self) : raise_uninitialized(thread);
}

Result<void> finalize(Thread& thread, Value connection) {
    auto& self = connection.as<Connection>();
    if (!self.database || !self.database->is_open)
        return {};
    Ref<Str> message = TRY(format_str(thread, "unclosed database in {}", Repr{self}));
    if (warn(thread, Exc::ResourceWarning, message->utf8(), 1, self).failed())
        report_unraisable(thread, self);
    return close_database(thread, self);
}

Result<void> end_transaction(Thread& thread, Connection& self, const char* verb) {
    Use use{thread, *TRY(self.usable(thread))};
    if (self.autocommit == Autocommit::Off) {
        TRY(run_script(thread, use, verb));
        return run_script(thread, use, "BEGIN");
    }
    return self.autocommit == Autocommit::Legacy && in_transaction(use) ? run_script(thread, use, verb)
                                                                        : Result<void>{};
}

Result<void> rollback(Thread& thread, Connection& self) { return end_transaction(thread, self, "ROLLBACK"); }

Result<Owned> enter(Thread& thread, Connection& self) {
    TRY(self.check_open(thread));
    return self;
}

Result<bool> leave(Thread& thread, Connection& self, Value type, Value value, Value traceback) {
    if (!type.is_none() || !value.is_none() || !traceback.is_none()) {
        TRY(rollback(thread, self));
        return false;
    }
    if (commit(thread, self).ok())
        return false;
    // Otherwise the database would stay locked.
    Ref<Exception> failure = thread.take_exception();
    if (rollback(thread, self).ok())
        return thread.restore(std::move(failure));
    thread.exception->context = std::move(failure);
    return Raised{};
}

Result<Ref<Cursor>> new_cursor(Thread& thread, Connection& self, Value factory) {
    TRY(self.usable(thread));
    Owned made = factory ? TRY(call(thread, factory, self)) : Owned{make<Cursor>(thread)};
    if (!made.is<Cursor>())
        return thread.raise(Exc::TypeError, "factory must return a cursor, not {}", TypeName{made});
    if (!factory)
        TRY(cursor_init(thread, made.as<Cursor>(), self));
    if (!self.row_factory.or_none().is_none())
        made.as<Cursor>().row_factory = self.row_factory;
    return std::move(made).cast<Cursor>();
}

template <auto Execute>
Result<Owned> execute_on_new_cursor(Thread& thread, Connection& self, const Str& sql, Value parameters) {
    return Execute(thread, *TRY(new_cursor(thread, self, {})), sql, parameters);
}

Result<Owned> run_script_on_new_cursor(Thread& thread, Connection& self, Value script) {
    return call_method(thread, TRY(new_cursor(thread, self, {})), "executescript", script);
}

Result<Ref<Statement>> compile(Thread& thread, Connection& self, const Str& sql) {
    return prepare(thread, Use{thread, *TRY(self.usable(thread))}, sql);
}
constexpr MethodDef compile_def = method<"sqlite3.Connection(self, sql, /)", compile>("Prepares a statement.");

// Without the database's lock, which the thread to be interrupted holds.
Result<void> interrupt(Thread& thread, Connection& self) {
    TRY(self.check_open(thread));
    sqlite3_interrupt(self.database->handle);
    return {};
}

Result<Owned> iterate_dump(Thread& thread, Connection& self, Value filter) {
    TRY(self.check_open(thread));
    const Value arguments[] = {self, filter};
    return call_with(thread, TRY(import_attr(thread, "sqlite3.dump", "_iterdump")),
                     {arguments, 1, pack(thread, thread.name<"filter">()).get()});
}

// The locks are taken in the order of their addresses, so that two backups cannot wait for each other.
template <class Action>
auto with_both(Thread& thread, const Pin& one, const Pin& other, Action action) {
    Use first{thread, *std::min(&one.database(), &other.database())};
    Use second{thread, *std::max(&one.database(), &other.database())};
    return action();
}

Result<void> copy_pages(Thread& thread, const Pin& source, const Pin& target, sqlite3_backup* copy, int pages,
                        Value progress, double pause) {
    for (;;) {
        int code =
            with_both(thread, source, target, [&] { return (LibraryCall{thread}, sqlite3_backup_step(copy, pages)); });
        if (!progress.is_none()) {
            TRY(call(thread, progress, Value::small_int(code), Value::small_int(sqlite3_backup_remaining(copy)),
                     Value::small_int(sqlite3_backup_pagecount(copy))));
        }
        if (code == SQLITE_BUSY || code == SQLITE_LOCKED)
            (AllowThreads{thread}, sqlite3_sleep(to_milliseconds(pause)));
        else if (code != SQLITE_OK)
            return {};
        TRY(thread.poll());
    }
}

Result<void> backup(Thread& thread, Connection& self, Connection& other, int pages, Value progress,
                    const std::string& name, double pause) {
    Pin source{thread, *TRY(self.usable(thread))};
    TRY(other.check_open(thread));
    Pin target{thread, *other.database};
    if (&other == &self)
        return thread.raise(Exc::ValueError, "target cannot be the same connection instance");
    if (!progress.is_none() && !is_callable(thread, progress))
        return thread.raise(Exc::TypeError, "progress argument must be a callable");
    sqlite3_backup* copy = TRY(with_both(thread, source, target, [&]() -> Result<sqlite3_backup*> {
        if (auto* started = sqlite3_backup_init(target.handle(), "main", source.handle(), name.c_str()))
            return started;
        return raise_last_error(thread, target.handle());
    }));
    ++source.database().backups;
    ++target.database().backups;
    Result<void> outcome = copy_pages(thread, source, target, copy, pages == 0 ? -1 : pages, progress, pause);
    --source.database().backups;
    --target.database().backups;
    TRY(with_both(thread, source, target, [&] { return check(thread, target.handle(), sqlite3_backup_finish(copy)); }));
    return outcome;
}

Result<Ref<Bytes>> serialize(Thread& thread, Connection& self, const std::string& name) {
    Use use{thread, *TRY(self.usable(thread))};
    sqlite3_int64 size = -1;
    Handle<unsigned char, sqlite3_free> image{
        (LibraryCall{thread}, sqlite3_serialize(use.handle(), name.c_str(), &size, 0))};
    if (!image)
        return raise(thread, Error::OperationalError, "unable to serialize '{}'", name);
    return Bytes::from(thread, {reinterpret_cast<char*>(image.get()), static_cast<size_t>(size)});
}

Result<void> deserialize(Thread& thread, Connection& self, const Buffer& image, const std::string& name) {
    Use use{thread, *TRY(self.usable(thread))};
    // SQLite would free the pages that these are reading.
    if (use.database().backups > 0 || sqlite3_txn_state(use.handle(), name.c_str()) > SQLITE_TXN_NONE)
        return raise(thread, Error::OperationalError, "database is locked");
    auto* copy = static_cast<unsigned char*>(sqlite3_malloc64(image.size));
    if (!copy)
        return thread.raise(Exc::MemoryError);
    std::memcpy(copy, image.data, image.size);
    constexpr unsigned flags = SQLITE_DESERIALIZE_FREEONCLOSE | SQLITE_DESERIALIZE_RESIZEABLE;
    int code =
        (LibraryCall{thread}, sqlite3_deserialize(use.handle(), name.c_str(), copy, image.size, image.size, flags));
    return check(thread, use.handle(), code);
}

Result<int> set_limit(Thread& thread, Connection& self, int category, int limit) {
    Use use{thread, *TRY(self.usable(thread))};
    int previous = sqlite3_limit(use.handle(), category, limit);
    if (previous < 0)
        return raise(thread, Error::ProgrammingError, "'category' is out of bounds");
    return previous;
}
Result<int> get_limit(Thread& thread, Connection& self, int category) { return set_limit(thread, self, category, -1); }

// A setting of -1 changes nothing.
Result<bool> configure(Thread& thread, Connection& self, int option, int setting) {
    Use use{thread, *TRY(self.usable(thread))};
    if (!is_switch(option))
        return thread.raise(Exc::ValueError, "unknown config 'op': {}", option);
    int current;
    TRY(check(thread, use.handle(), sqlite3_db_config(use.handle(), option, setting, &current)));
    return current != 0;
}
Result<bool> get_config(Thread& thread, Connection& self, int option) { return configure(thread, self, option, -1); }

Result<void> set_config(Thread& thread, Connection& self, int option, bool is_on) {
    if (TRY(configure(thread, self, option, is_on)) != is_on)
        return raise(thread, Error::OperationalError, "Unable to set config");
    return {};
}

Result<Owned> get_isolation_level(Thread& thread, Connection& self) {
    TRY(self.check_open(thread));
    return self.isolation_level ? to_python(thread, self.isolation_level) : Owned{None};
}

Result<void> set_isolation_level(Thread& thread, Connection& self, Value given) {
    if (!given)
        return thread.raise(Exc::AttributeError, "cannot delete attribute");
    self.isolation_level = TRY(read_isolation_level(thread, given));
    return self.isolation_level ? Result<void>{} : commit(thread, self);
}

Result<Value> get_autocommit(Thread& thread, Connection& self) {
    TRY(self.usable(thread));
    if (self.autocommit == Autocommit::Legacy)
        return Value::small_int(static_cast<int>(Autocommit::Legacy));
    return Value::boolean(self.autocommit == Autocommit::On);
}

Result<void> set_autocommit(Thread& thread, Connection& self, Value given) {
    if (!given)
        return thread.raise(Exc::AttributeError, "cannot delete attribute");
    self.autocommit = TRY(read_autocommit(thread, given));
    Use use{thread, *TRY(self.usable(thread))};
    if (self.autocommit == (in_transaction(use) ? Autocommit::On : Autocommit::Off))
        return run_script(thread, use, in_transaction(use) ? "COMMIT" : "BEGIN");
    return {};
}

Result<bool> get_in_transaction(Thread& thread, Connection& self) {
    TRY(self.check_open(thread));
    return in_transaction(Use{thread, *self.database});
}

Result<int64_t> get_total_changes(Thread& thread, Connection& self) {
    TRY(self.check_open(thread));
    return sqlite3_total_changes64(Use{thread, *self.database}.handle());
}

const char* get_text_signature(Thread&, Value) { return "(sql, /)"; }

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Connection>>("Makes a connection to nothing yet."),
    method<"__init__(self, /, *args, **kwargs)", connection_init>("Opens a database."),
    method<"close(self, /)", close>("Closes the database, committing nothing."),
    method<"commit(self, /)", commit>("Commits the open transaction, if any."),
    method<"rollback(self, /)", rollback>("Undoes the open transaction, if any."),
    method<"__enter__(self, /)", enter>("Gives the connection."),
    method<"__exit__(self, type, value, traceback, /)", leave>("Commits, or after an exception rolls back."),
    method<"cursor(self, /, factory=<unset>)", new_cursor>("Makes a cursor."),
    method<"execute(self, sql, parameters=(), /)", execute_on_new_cursor<execute>>("Runs a statement on a new cursor."),
    method<"executemany(self, sql, parameters, /)", execute_on_new_cursor<execute_many>>(
        "Runs a statement for each set of parameters, on a new cursor."),
    method<"executescript(self, sql_script, /)", run_script_on_new_cursor>("Runs several statements on a new cursor."),
    method<"blobopen(self, table, column, row, /, *, readonly=False, name='main')", open_blob>(
        "Opens one stored BLOB like a file."),
    method<"interrupt(self, /)", interrupt>("Stops the statements that are running. Any thread may call it."),
    method<"iterdump(self, /, *, filter=None)", iterate_dump>("Gives the SQL that would rebuild the database."),
    method<"backup(self, /, target, *, pages=-1, progress=None, name='main', sleep=0.25)", backup>(
        "Copies the database into another."),
    method<"serialize(self, /, *, name='main')", serialize>("Gives the bytes that the database's file would hold."),
    method<"deserialize(self, data, /, *, name='main')", deserialize>("Replaces the database with one in memory."),
    method<"getlimit(self, category, /)", get_limit>("Gives one of SQLite's limits."),
    method<"setlimit(self, category, limit, /)", set_limit>("Sets one of SQLite's limits, and gives the old one."),
    method<"getconfig(self, op, /)", get_config>("Says whether an option is on."),
    method<"setconfig(self, op, enable=True, /)", set_config>("Turns an option on or off."),
};

constexpr PropertyDef properties[] = {
    writable_field<&Connection::row_factory>("row_factory"),
    writable_field<&Connection::text_factory>("text_factory"),
    property<get_isolation_level, set_isolation_level>("isolation_level"),
    property<get_autocommit, set_autocommit>("autocommit"),
    property<get_in_transaction>("in_transaction"),
    property<get_total_changes>("total_changes"),
    property<get_text_signature>("__text_signature__"),
};

void connection_slots(Slots& slots) {
    slots.finalize = finalize;
    slots.call = [](Thread& thread, Value self, Args args) -> Result<Owned> {
        TRY(self.as<Connection>().usable(thread));
        return forward(thread, compile_def, self, args);
    };
}

}  // namespace

constinit const TypeSpec Connection::spec{.name = "sqlite3.Connection",
                                          .doc = "An open SQLite database.",
                                          .layout = &layout_of<Connection>,
                                          .flags = Subclassable,
                                          .methods = methods,
                                          .properties = properties,
                                          .slots = connection_slots,
                                          .finish = add_callback_methods};

Result<void> Connection::check_thread(Thread& thread) const {
    if (!owning_thread || *owning_thread == thread.details->ident)
        return {};
    return raise(thread, Error::ProgrammingError,
                 "SQLite objects created in a thread can only be used in that same thread. "
                 "The object was created in thread id {} and this is thread id {}.",
                 *owning_thread, thread.details->ident);
}

Result<void> Connection::check_open(Thread& thread) const {
    if (!database)
        return raise_uninitialized(thread);
    if (!database->is_open)
        return raise(thread, Error::ProgrammingError, "Cannot operate on a closed database.");
    return {};
}

Result<Database*> Connection::usable(Thread& thread) const {
    TRY(check_thread(thread));
    TRY(check_open(thread));
    return database.get();
}

Result<void> begin_implicitly(Thread& thread, Connection& self, const Use& use) {
    if (self.autocommit != Autocommit::Legacy || !self.isolation_level || in_transaction(use))
        return {};
    return run_script(thread, use, (std::string{"BEGIN "} + self.isolation_level).c_str());
}

Result<void> commit(Thread& thread, Connection& self) { return end_transaction(thread, self, "COMMIT"); }

Result<void> warn_of_positional(Thread& thread, const char* function) {
    return warn(thread, Exc::DeprecationWarning,
                std::string{"Passing more than 1 positional argument to "} + function +
                    "() is deprecated. Parameters 'timeout', 'detect_types', 'isolation_level', 'check_same_thread', "
                    "'factory', 'cached_statements' and 'uri' will become keyword-only parameters in Python 3.15.");
}

Result<Owned> forward(Thread& thread, const MethodDef& def, Value self, Args args) {
    return call_with(thread, NativeFunction::create(thread, def, self), args);
}

}  // namespace pycore::sqlite
