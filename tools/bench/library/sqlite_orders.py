"""Fills a database of orders in memory and runs an application's queries on it: sqlite3."""

import random
import sqlite3

SCHEMA = """
create table customer (id integer primary key, name text, region text);
create table purchase (id integer primary key, customer integer, cents integer, note text);
create index by_customer on purchase (customer);
"""


def main() -> None:
    chance = random.Random(8)
    database = sqlite3.connect(":memory:")
    database.executescript(SCHEMA)
    database.create_function("band", 1, lambda cents: cents // 2500)
    with database:
        database.executemany(
            "insert into customer values (?, ?, ?)", ((n, f"name {n}", f"r{n % 9}") for n in range(4000))
        )
        for number in range(40000):
            purchase = {"customer": chance.randrange(4000), "cents": chance.randrange(20000), "note": f"order {number}"}
            database.execute("insert into purchase values (null, :customer, :cents, :note)", purchase)
    database.row_factory = sqlite3.Row
    total = 0
    for visit in range(32000):
        customer = database.execute("select * from customer where id = ?", (visit % 4000,)).fetchone()
        for row in database.execute("select cents, note from purchase where customer = ?", (customer["id"],)):
            total += row["cents"] + len(row["note"])
    bands = database.execute("select band(cents), count(*) from purchase group by 1").fetchall()
    database.close()
    print(total, [tuple(band) for band in bands])


if __name__ == "__main__":
    main()
