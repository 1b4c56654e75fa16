"""Grows decision trees that predict which customers leave, and cross-validates them: records, counting, recursion."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Union

Row = dict[str, Any]
FEATURES = ("plan", "region", "months", "calls", "bill")


@dataclass(frozen=True)
class Question:
    feature: str
    value: Any

    def __call__(self, row: Row) -> bool:
        if isinstance(self.value, str):
            return row[self.feature] == self.value
        return row[self.feature] >= self.value


@dataclass
class Fork:
    question: Question
    yes: Union["Fork", str]
    no: Union["Fork", str]


def tally(rows: list[Row]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for row in rows:
        counts[row["outcome"]] = counts.get(row["outcome"], 0) + 1
    return counts


def impurity(rows: list[Row]) -> float:
    return len(rows) - sum(count**2 for count in tally(rows).values()) / len(rows)


def questions(rows: list[Row]) -> Iterator[Question]:
    for feature in FEATURES:
        values = sorted({row[feature] for row in rows})
        for value in values[:: max(1, len(values) // 8)]:
            yield Question(feature, value)


def grow(rows: list[Row], depth: int, min_leaf: int = 5) -> Union[Fork, str]:
    best, lowest = None, impurity(rows)
    if depth and lowest:
        for question in questions(rows):
            yes: list[Row] = []
            no: list[Row] = []
            for row in rows:
                (yes if question(row) else no).append(row)
            if min(len(yes), len(no)) >= min_leaf and (score := impurity(yes) + impurity(no)) < lowest:
                best, lowest = (question, yes, no), score
    if best is None:
        counts = tally(rows)
        return max(counts, key=lambda outcome: counts[outcome])
    question, yes, no = best
    return Fork(question, grow(yes, depth - 1), grow(no, depth - 1))


def predict(node: Union[Fork, str], row: Row) -> str:
    while isinstance(node, Fork):
        node = node.yes if node.question(row) else node.no
    return node


def customers(count: int, seed: int) -> Iterator[Row]:
    for _ in range(count):
        seed = seed * 16807 % 2147483647
        row: Row = {
            "plan": ("basic", "family", "premium")[seed % 3],
            "region": ("north", "south", "east", "west")[seed // 3 % 4],
            "months": seed % 59,
            "calls": seed % 7,
            "bill": 15 + seed % 331 / 4,
        }
        risk = row["calls"] * 9 + row["bill"] / 2 - row["months"] + seed % 23 + (15 if row["plan"] == "basic" else 0)
        row["outcome"] = "leaves" if risk > 65 else "haggles" if risk > 40 else "stays"
        yield row


def main() -> None:
    rows = list(customers(2400, seed=1984))
    for depth in 2, 4, 7:
        right = 0
        for fold in range(4):
            tree = grow([row for index, row in enumerate(rows) if index % 4 != fold], depth)
            right += sum(predict(tree, row) == row["outcome"] for row in rows[fold::4])
        print(f"depth {depth}: {right / len(rows):.1%}")


if __name__ == "__main__":
    main()
