"""Writes a table of sales, reads it back and summarises it: csv and statistics."""

import csv
import io
import random
import statistics
import zlib
from collections import defaultdict

COLUMNS = ["id", "region", "product", "units", "price", "comment"]
COMMENTS = ["", "", "repeat order", 'asked for the "large" size', "late, again", "two\nlines"]


def main() -> None:
    chance = random.Random(5)
    rows = [
        (
            n,
            f"region {n % 11}",
            f"product {chance.randrange(60)}",
            n % 17,
            chance.randrange(9999) / 100,
            COMMENTS[n % 6],
        )
        for n in range(15000)
    ]
    checksum = 0
    for _ in range(6):
        table = io.StringIO(newline="")
        csv.writer(table).writerows([COLUMNS, *rows])
        table.seek(0)
        takings = defaultdict(list)
        commented = io.StringIO(newline="")
        writer = csv.DictWriter(commented, COLUMNS, dialect="excel-tab", quoting=csv.QUOTE_ALL)
        for sale in csv.DictReader(table):
            takings[sale["region"]].append(int(sale["units"]) * float(sale["price"]))
            if sale["comment"]:
                writer.writerow(sale)
        commented.seek(0)
        assert sum(len(row) for row in csv.reader(commented, dialect="excel-tab")) == 60000
        summary = [f"{statistics.fmean(sums):.2f} {statistics.median(sums):.2f}" for sums in takings.values()]
        checksum = zlib.crc32((commented.getvalue() + "".join(summary)).encode(), checksum)
    print(checksum)


if __name__ == "__main__":
    main()
