"""Joins, groups and ranks rows as a small database would: dict records, comprehensions and sort keys."""

Row = dict[str, int]


def join(left: list[Row], right: list[Row], *, on: str) -> list[Row]:
    index = {row[on]: row for row in right}
    return [{**row, **index[row[on]]} for row in left if row[on] in index]


def group(rows: list[Row], *columns: str, total: str) -> list[Row]:
    groups: dict[tuple[int, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple(row[column] for column in columns), []).append(row)
    return [
        {**dict(zip(columns, key)), total: sum(row[total] for row in members), "rows": len(members)}
        for key, members in groups.items()
    ]


def main() -> None:
    customers = [{"customer": number, "region": number * 7 % 23} for number in range(3000)]
    products = [{"product": number, "price": 5 + number * 13 % 90} for number in range(400)]
    orders = [{"customer": n * n % 2999, "product": n * 31 % 400, "units": 1 + n % 7} for n in range(30000)]
    leaders = []
    for minimum in range(0, 80, 8):
        sales = join(join(orders, customers, on="customer"), products, on="product")
        sales = [dict(row, value=row["units"] * row["price"]) for row in sales if row["price"] > minimum]
        sales.sort(key=lambda row: (-row["value"], row["customer"]))
        regions = group(group(sales, "region", "product", total="value"), "region", total="value")
        assert sum(row["value"] for row in regions) == sum(row["value"] for row in sales)
        leaders.append(max(regions, key=lambda row: row["value"])["value"])
    print(sum(leaders))


if __name__ == "__main__":
    main()
