"""sqlite3: values, transactions, callbacks, blobs, threads, and callbacks that misuse their own connection."""
import gc, sqlite3, sys, threading, warnings

sys.path.append(sys.path[0] + "/../_support")
from preamble import show

db = sqlite3.connect(":memory:", detect_types=sqlite3.PARSE_DECLTYPES | sqlite3.PARSE_COLNAMES)
db.executescript("create table t(id integer primary key, name text unique, data); create table p(at point(2)); -- done")
rows = lambda sql, *parameters: db.execute(sql, *parameters).fetchall()
values = [None, -(2**63), 1.5, "é\0𐀀", b"", bytearray(b"ab"), memoryview(b"c"), True]
cursor = db.executemany("insert into t(name, data) values (?, ?)", ((f"n{i}", value) for i, value in enumerate(values)))
print(cursor.rowcount, db.in_transaction, db.total_changes, rows("select data, typeof(data) from t"))
db.commit()
show(
    *[lambda p=p: rows("select ?", p) for p in ([2**63], [object], (), 1, {"a": 1}, ["\ud800"])],
    lambda: rows("select :a, :b", {"a": 1}),
    lambda: rows("select 1; select 2"),
    lambda: rows("select 1; /* only a comment"),
    lambda: rows("select\0"),
    lambda: rows(""),
    lambda: rows("selekt"),
    lambda: rows("select cast(x'ff' as text) as bad"),
    lambda: db.executemany("select ?", [[1]]),
    lambda: db.execute('select 1 as "a [x]", 2 as b').description,
    lambda: setattr(db, "isolation_level", "odd"),
    lambda: sqlite3.Connection.__new__(sqlite3.Connection).cursor(),
)
try:
    with db:
        print(db.execute("insert into t(name) values ('new')").lastrowid)
        db.execute("insert into t(name) values ('n0')")
except sqlite3.IntegrityError as error:
    print(error, error.sqlite_errorname, rows("select count(*) from t"))

sqlite3.register_adapter(complex, lambda z: f"{z.real};{z.imag}")
sqlite3.register_converter("point", lambda data: complex(*map(float, data.split(b";"))))
print(rows("insert into p values (?) returning at", [1 + 2j]), rows("select at from p"), rows("select '3;4' as 'z [point]'"))
for change in "", "alter table p add column more":
    db.execute(change)
    print([column[0] for column in db.execute("select * from p").description])
db.row_factory = sqlite3.Row
row = db.execute("select id, name from t").fetchone()
show(lambda: (row["NAME"], row[-1], row[:1], row.keys(), dict(row), len(row)), lambda: row["x"], lambda: row[2], lambda: row[1.0])
db.row_factory = None


class Sum:
    total = 0

    def step(self, value):
        self.total += value

    def inverse(self, value):
        self.total -= value

    def value(self):
        return self.total

    finalize = value


db.create_function("apply", -1, lambda code, *arguments: eval(code)(*arguments))
db.create_window_function("moving", 1, Sum)
db.create_collation("backwards", lambda a, b: (a < b) - (a > b))
plain = sqlite3.connect(":memory:")
plain.create_collation("broken", lambda a, b: 1 / 0)
show(
    lambda: rows("select apply('max', 1, 2.5), apply('bytes', 2), apply('lambda: rows(\"select 7\")[0][0]')"),
    lambda: rows("select apply('list')"),
    lambda: rows("select apply('lambda: 2**64')"),
    lambda: rows("select moving(id) over (rows 1 preceding) from t"),
    lambda: rows("select moving(name) from t"),
    lambda: rows("select name from t order by name collate backwards limit 2"),
    lambda: plain.execute("select 'a' < 'b' collate broken"),
    plain.close,
    lambda: cursor.execute("select apply('cursor.close')"),
)
db.set_trace_callback(print)
db.set_authorizer(lambda action, table, column, *_: sqlite3.SQLITE_IGNORE if column == "name" else sqlite3.SQLITE_OK)
print(rows("select id, name from t where id = ?", [2]))
db.set_trace_callback(None)
db.set_authorizer(None)
db.set_progress_handler(lambda: True, 50)
show(lambda: rows("with recursive r(n) as (select 1 union all select n + 1 from r) select max(n) from r"))
db.set_progress_handler(None, 0)

db.execute("update t set data = zeroblob(8) where id = 1")
with db.blobopen("t", "data", 1) as blob:
    blob.write(b"abc")
    blob[4::2] = b"xy"
    blob[-1] = 33
    show(blob.tell, blob.read, lambda: blob[:], lambda: blob[8], lambda: blob.write(b"z"), lambda: blob.seek(9))
show(blob.read)
db.commit()
twin = sqlite3.connect("twin.db", autocommit=False, check_same_thread=False)
twin.autocommit = True
db.backup(twin, pages=2, progress=lambda *counts: print(counts))
db.deserialize(twin.serialize())
print(list(db.iterdump(filter="p")))


def work():
    twin.executemany("insert into p values (?, 0)", [[1]] * 5)
    try:
        db.cursor()
    except sqlite3.ProgrammingError as error:
        print(str(error)[:60])


twin.execute("begin")
worker = threading.Thread(target=work)
worker.start()
worker.join()
print(twin.execute("select count(*) from p").fetchone())

# A writer waits for another's lock, while other threads run.
waiting = sqlite3.connect("twin.db", timeout=30, autocommit=True, check_same_thread=False)
worker = threading.Thread(target=waiting.execute, args=["delete from p"])
worker.start()
twin.execute("commit")
worker.join()
print(twin.execute("select count(*) from p").fetchone())
twin.close()
with warnings.catch_warnings(record=True, action="always") as caught:
    del waiting, worker
    gc.collect()
print([warning.category.__name__ for warning in caught])
db.close()
show(db.close, db.commit, cursor.fetchone)
