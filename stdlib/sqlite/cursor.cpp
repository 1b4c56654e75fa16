// Cursor. It always stands one step ahead, so that a statement ends as soon as its last row is read.
#include <cstring>

#include "pycore/codecs.h"
#include "pycore/constructors.h"
#include "sqlite.h"

namespace pycore::sqlite {
namespace {

// Keeps callbacks and other threads from using the cursor meanwhile.
class Busy {
public:
    explicit Busy(Cursor& cursor) : cursor_{cursor} { cursor.is_busy = true; }
    Busy(const Busy&) = delete;
    Busy& operator=(const Busy&) = delete;
    ~Busy() { cursor_.is_busy = false; }

private:
    Cursor& cursor_;
};

Result<void> check_idle(Thread& thread, const Cursor& self) {
    return self.is_busy ? raise(thread, Error::ProgrammingError, "Recursive use of cursors not allowed.")
                        : Result<void>{};
}

Result<Database*> check_attached(Thread& thread, const Cursor& self) {
    if (!self.connection)
        return raise(thread, Error::ProgrammingError, "Base Cursor.__init__ not called.");
    TRY(check_idle(thread, self));
    return self.connection->usable(thread);
}

Result<Database*> check_usable(Thread& thread, const Cursor& self) {
    if (self.is_closed)
        return raise(thread, Error::ProgrammingError, "Cannot operate on a closed cursor.");
    return check_attached(thread, self);
}

void drop_statement(Thread& thread, Cursor& self) {
    Ref<Statement> statement = std::move(self.statement);
    if (!statement)
        return;
    Use use{thread, *statement->database};
    // Ending a statement early may commit, which waits for the disk.
    if (sqlite3_stmt_busy(statement->handle))
        (LibraryCall{thread}, sqlite3_reset(statement->handle));
    else
        sqlite3_reset(statement->handle);
    statement->is_taken = false;
}

Result<Ref<Statement>> find_statement(Thread& thread, Connection& connection, const Use& use, const Str& sql) {
    if (!Value{sql}.is_exact<Str>() || connection.most_statements <= 0)
        return prepare(thread, use, sql);
    Ref<Dict> cache = connection.statements;
    if (DictEntry* entry = cache->find_name(sql)) {
        Ref<Statement> cached = entry->value.as<Statement>();
        if (cached->is_taken || cached->database.get() != &use.database())
            return prepare(thread, use, sql);
        if (cache->length() * 2 > connection.most_statements)  // Until it is filling up, the order is of no use.
            TRY(cache->move_to_back(thread, *entry));
        return cached;
    }
    Ref<Statement> statement = TRY(prepare(thread, use, sql));
    statement->is_taken = true;
    TRY(cache->set(thread, sql, statement));
    if (size_t oldest = cache->first_entry; cache->length() > connection.most_statements)
        cache->remove(*cache->next(oldest));
    return statement;
}

std::string_view column_name(const Statement& statement, int column) {
    const char* name = sqlite3_column_name(statement.handle, column);
    return name ? name : "";
}

Result<Owned> converter_named(Thread& thread, std::string_view type) {
    Owned key = TRY(call_method(thread, Str::from(thread, type), thread.name<"upper">()));
    return TRY(thread.state<State>().converters->get(thread, key));
}

Result<Owned> choose_converter(Thread& thread, const Statement& statement, int column, int detection) {
    if (detection & ColumnNames) {
        std::string_view name = column_name(statement, column);
        size_t close = name.find(']', name.find('['));
        if (close != name.npos) {
            size_t start = name.rfind('[', close) + 1;
            if (Owned converter = TRY(converter_named(thread, name.substr(start, close - start))))
                return converter;
        }
    }
    const char* declared = detection & DeclaredTypes ? sqlite3_column_decltype(statement.handle, column) : nullptr;
    return declared ? TRY(converter_named(thread, {declared, std::strcspn(declared, " (")})).or_none() : None;
}

Result<Ref<Tuple>> describe_columns(Thread& thread, const Statement& statement, int count, int detection) {
    Ref<Tuple> description = TRY(Tuple::with_length(thread, count));
    for (int column = 0; column < count; ++column) {
        std::string_view name = column_name(statement, column);
        if (size_t bracket = name.find('['); detection & ColumnNames && bracket != name.npos)
            name = name.substr(0, bracket - (bracket > 0 && name[bracket - 1] == ' '));
        description->items()[column] =
            Tuple::of(thread, {TRY(decode_utf8(thread, name)), None, None, None, None, None, None});
    }
    return description;
}

Result<void> describe(Thread& thread, Cursor& self, Statement& statement) {
    int count = sqlite3_column_count(statement.handle);
    if (count == 0)
        return {};
    int detection = self.connection->detection;
    // A change of schema prepares the statement again, perhaps with other columns.
    int version = sqlite3_stmt_status(statement.handle, SQLITE_STMTSTATUS_REPREPARE, 0);
    if (version != statement.described_version) {
        statement.description = TRY(describe_columns(thread, statement, count, detection));
        statement.described_version = version;
    }
    self.description = statement.description;
    if (!detection)
        return {};
    Ref<List> converters = make<List>(thread);
    for (int column = 0; column < count; ++column)
        TRY(converters->append(thread, TRY(choose_converter(thread, statement, column, detection))));
    self.converters = TRY(Tuple::from(thread, converters->values()));
    return {};
}

// Says whether there is a row.
Result<bool> advance(Thread& thread, Cursor& self, Statement& statement) {
    bool has_row = TRY(step(thread, statement.handle));
    if (!has_row && statement.changes_rows && statement.handle)
        self.row_count += sqlite3_changes64(sqlite3_db_handle(statement.handle));
    return has_row;
}

Result<void> start(Thread& thread, Cursor& self, const Use& use, const Str& sql, bool is_repeated) {
    drop_statement(thread, self);
    self.description = self.converters = nullptr;
    self.statement = TRY(find_statement(thread, *self.connection, use, sql));
    self.statement->is_taken = true;
    self.row_count = self.statement->changes_rows ? 0 : -1;
    if (is_repeated && sqlite3_stmt_readonly(self.statement->handle))
        return raise(thread, Error::ProgrammingError, "executemany() can only execute DML statements.");
    return self.statement->changes_rows ? begin_implicitly(thread, *self.connection, use) : Result<void>{};
}

Result<void> run_once(Thread& thread, Cursor& self, Database& database, const Str& sql, Value parameters) {
    Use use{thread, database};
    TRY(start(thread, self, use, sql, false));
    Statement& statement = *self.statement;
    TRY(bind_parameters(thread, statement, parameters));
    bool has_row = TRY(advance(thread, self, statement));
    TRY(describe(thread, self, statement));
    self.last_row_id = sqlite3_last_insert_rowid(use.handle());
    if (!has_row)
        drop_statement(thread, self);
    return {};
}

// The database is not locked while the iterator runs, since that may wait for another thread.
Result<void> run_for_each(Thread& thread, Cursor& self, Database& database, const Str& sql, Value parameter_sets) {
    Pin pin{thread, database};
    Owned iterator = TRY(get_iterator(thread, parameter_sets));
    TRY(start(thread, self, Use{thread, database}, sql, true));
    Statement& statement = *self.statement;
    while (Owned parameters = TRY(next_item(thread, iterator))) {
        TRY(self.connection->check_open(thread));
        Use use{thread, database};
        TRY(bind_parameters(thread, statement, parameters));
        while (TRY(advance(thread, self, statement))) {
        }
        sqlite3_reset(statement.handle);
        TRY(thread.poll());
    }
    drop_statement(thread, self);
    return {};
}

Raised abandon(Thread& thread, Cursor& self) {
    drop_statement(thread, self);
    self.row_count = -1;
    return Raised{};
}

template <auto Run>
Result<Owned> execute_with(Thread& thread, Cursor& self, const Str& sql, Value parameters) {
    Database& database = *TRY(check_usable(thread, self));
    Busy busy{self};
    if (Run(thread, self, database, sql, parameters).failed())
        return abandon(thread, self);
    return self;
}

Result<Owned> read_text(Thread& thread, const Cursor& self, int column, std::string_view text) {
    Value factory = self.connection->text_factory.or_none();
    if (factory != Value{thread.type(Kind::Str)})
        return call(thread, Owned{factory}, TRY(Bytes::from(thread, text)));
    Result<Ref<Str>> decoded = decode_utf8(thread, text);
    if (decoded.ok() || !thread.catch_exception(Exc::UnicodeDecodeError))
        return decoded;
    constexpr size_t longest_message = 198;
    std::string message = "Could not decode to UTF-8 column '" + std::string{column_name(*self.statement, column)} +
                          "' with text '" + std::string{text.substr(0, std::min(text.find('\0'), longest_message))} +
                          "'";
    return raise(thread, Error::OperationalError, "{}",
                 *TRY(decode(thread, message.substr(0, longest_message), "ascii", "replace")));
}

Result<Owned> read_column(Thread& thread, const Cursor& self, int column) {
    sqlite3_value* value = sqlite3_column_value(self.statement->handle, column);
    if (self.converters && column < self.converters->length() && !(*self.converters)[column].is_none()) {
        std::string_view stored = bytes_of(value);
        return stored.empty() ? None : call(thread, (*self.converters)[column], TRY(Bytes::from(thread, stored)));
    }
    if (sqlite3_value_type(value) == SQLITE_TEXT)
        return read_text(thread, self, column, bytes_of(value));
    return from_sql(thread, value);
}

Result<Ref<Tuple>> take_row(Thread& thread, Cursor& self) {
    Busy busy{self};
    Statement& statement = *self.statement;
    Use use{thread, *statement.database};
    int count = sqlite3_data_count(statement.handle);
    Ref<Tuple> row = TRY(Tuple::with_length(thread, count));
    for (int column = 0; column < count; ++column)
        row->items()[column] = TRY(read_column(thread, self, column));
    Result<bool> has_more = advance(thread, self, statement);
    if (has_more.failed())
        return abandon(thread, self);
    if (!has_more.value())
        drop_statement(thread, self);
    return row;
}

Result<Owned> next_row(Thread& thread, Value cursor) {
    auto& self = cursor.as<Cursor>();
    TRY(check_usable(thread, self));
    if (!self.statement)
        return Owned{};
    Ref<Tuple> row = TRY(take_row(thread, self));
    Owned factory = self.row_factory.or_none();
    if (factory.is_none())
        return row;
    if (factory == Value{thread.type<Row>()})
        return make<Row>(thread, self.description, std::move(row));
    return call(thread, factory, self, row);
}

Result<Owned> fetch_one(Thread& thread, Value self) { return TRY(next_row(thread, self)).or_none(); }

// A limit that is not positive means all.
Result<Ref<List>> fetch_up_to(Thread& thread, Value self, Index limit) {
    Ref<List> rows = make<List>(thread);
    while (Owned row = TRY(next_row(thread, self))) {
        TRY(rows->append(thread, std::move(row)));
        if (rows->length() == limit)
            break;
        TRY(thread.poll());
    }
    return rows;
}

Result<Ref<List>> fetch_all(Thread& thread, Value self) { return fetch_up_to(thread, self, 0); }

Result<Ref<List>> fetch_many(Thread& thread, Cursor& self, Value size) {
    return fetch_up_to(thread, self, size ? TRY(convert<int>(thread, size, {})) : self.array_size);
}

Result<void> close(Thread& thread, Cursor& self) {
    TRY(check_attached(thread, self));
    self.is_closed = true;
    drop_statement(thread, self);
    return {};
}

void set_input_sizes(Thread&, Value, Value) {}
void set_output_size(Thread&, Value, Value, Value) {}
int get_array_size(Thread&, Cursor& self) { return self.array_size; }

Result<void> set_array_size(Thread& thread, Cursor& self, Value size) {
    if (!size)
        return thread.raise(Exc::TypeError, "can't delete numeric/char attribute");
    self.array_size = TRY(convert<int>(thread, size, {}));
    return {};
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Cursor>>("Makes a cursor that has no connection yet."),
    method<"__init__(self, connection, /)", cursor_init>("Attaches it to a connection."),
    method<"execute(self, sql, parameters=(), /)", execute>("Runs one statement."),
    method<"executemany(self, sql, seq_of_parameters, /)", execute_many>(
        "Runs a statement for each set of parameters."),
    method<"executescript(self, sql_script, /)", execute_script>("Commits, then runs several statements."),
    method<"fetchone(self, /)", fetch_one>("Gives the next row, or None."),
    method<"fetchmany(self, /, size=<unset>)", fetch_many>("Lists the next rows: arraysize of them, by default."),
    method<"fetchall(self, /)", fetch_all>("Lists the remaining rows."),
    method<"close(self, /)", close>("Ends its statement, and makes it unusable."),
    method<"setinputsizes(self, sizes, /)", set_input_sizes>("Does nothing, as the DB-API allows."),
    method<"setoutputsize(self, size, column=None, /)", set_output_size>("Does nothing, as the DB-API allows."),
};

constexpr PropertyDef properties[] = {
    field<&Cursor::connection>("connection"),
    field<&Cursor::description>("description"),
    field<&Cursor::last_row_id>("lastrowid"),
    field<&Cursor::row_count>("rowcount"),
    property<get_array_size, set_array_size>("arraysize"),
    writable_field<&Cursor::row_factory>("row_factory"),
};

void cursor_slots(Slots& slots) {
    slots.iter = iterate_self;
    slots.next = next_row;
    slots.finalize = [](Thread& thread, Value self) -> Result<void> {
        if (!self.as<Cursor>().is_busy)  // A program can call __del__ at any time.
            drop_statement(thread, self.as<Cursor>());
        return {};
    };
}

}  // namespace

constinit const TypeSpec Cursor::spec{.name = "sqlite3.Cursor",
                                      .doc = "Runs statements, and gives their rows.",
                                      .layout = &layout_of<Cursor>,
                                      .flags = Subclassable | WeaklyReferenceable,
                                      .methods = methods,
                                      .properties = properties,
                                      .slots = cursor_slots};

Result<void> cursor_init(Thread& thread, Cursor& self, Connection& connection) {
    TRY(check_idle(thread, self));
    TRY(connection.check_thread(thread));
    Busy busy{self};
    drop_statement(thread, self);
    self.connection = connection;
    self.description = self.converters = nullptr;
    self.row_factory = {};
    self.last_row_id.reset();
    self.row_count = -1;
    self.array_size = 1;
    return {};
}

Result<Owned> execute(Thread& thread, Cursor& self, const Str& sql, Value parameters) {
    return execute_with<run_once>(thread, self, sql, parameters);
}

Result<Owned> execute_many(Thread& thread, Cursor& self, const Str& sql, Value parameter_sets) {
    return execute_with<run_for_each>(thread, self, sql, parameter_sets);
}

Result<Owned> execute_script(Thread& thread, Cursor& self, const std::string& script) {
    Use use{thread, *TRY(check_usable(thread, self))};
    TRY(check_query_length(thread, use.handle(), script.size()));
    if (Ref<Connection> connection = self.connection; connection->autocommit == Autocommit::Legacy)
        TRY(commit(thread, *connection));
    TRY(run_script(thread, use, script.c_str()));
    return self;
}

}  // namespace pycore::sqlite
