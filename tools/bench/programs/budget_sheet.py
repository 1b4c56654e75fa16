"""Edits a spreadsheet and recalculates the cells that depend on each edit: postfix formulas and a dependency graph."""

import operator
from collections import defaultdict
from collections.abc import Callable
from typing import Union

COLUMNS = "ABCDEF"
ROWS = 60
OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "max": max,
}
Token = Union[int, str, list[str]]


def parse_word(word: str) -> Token:
    if word.isdigit():
        return int(word)
    first, colon, last = word.partition(":")
    if colon:
        return [f"{first[0]}{row}" for row in range(int(first[1:]), int(last[1:]) + 1)]
    return word if word in OPERATORS else [word]


class Sheet:
    def __init__(self) -> None:
        self.formulas: dict[str, list[Token]] = {}
        self.values: dict[str, int] = {}
        self.readers: dict[str, set[str]] = defaultdict(set)
        self.evaluations = 0

    def inputs(self, cell: str) -> list[str]:
        return [name for token in self.formulas.get(cell, ()) if isinstance(token, list) for name in token]

    def __setitem__(self, cell: str, formula: str) -> None:
        for name in self.inputs(cell):
            self.readers[name].discard(cell)
        self.formulas[cell] = [parse_word(word) for word in formula.split()]
        for name in self.inputs(cell):
            self.readers[name].add(cell)
        self.invalidate(cell)

    def invalidate(self, cell: str) -> None:
        pending = [cell]
        while pending:
            name = pending.pop()
            if self.values.pop(name, None) is not None:
                pending.extend(self.readers[name])

    def __getitem__(self, cell: str) -> int:
        if cell not in self.values:
            self.values[cell] = self.evaluate(self.formulas.get(cell, [0]))
        return self.values[cell]

    def evaluate(self, formula: list[Token]) -> int:
        self.evaluations += 1
        stack = []
        for token in formula:
            if isinstance(token, int):
                stack.append(token)
            elif isinstance(token, list):
                stack.append(sum(self[name] for name in token))
            else:
                right = stack.pop()
                stack.append(OPERATORS[token](stack.pop(), right))
        return stack.pop()


def main() -> None:
    sheet = Sheet()
    for row in range(1, ROWS + 1):
        sheet[f"A{row}"] = str(2000 + row * 37 % 500)
        sheet[f"B{row}"] = str(900 + row * 91 % 700)
        sheet[f"C{row}"] = f"A{row} 800 - 0 max 20 * 100 /"
        sheet[f"D{row}"] = f"A{row} B{row} - C{row} -"
        sheet[f"E{row}"] = f"E{row - 1} 1003 * 1000 / D{row} +"
        sheet[f"F{row}"] = f"E{max(1, row - 5)}:E{row} 6 /"
    checksum = 0
    for edit in range(6500):
        sheet[f"{COLUMNS[edit % 2]}{1 + edit * 17 % ROWS}"] = f"{1000 + edit * 13 % 1500} {edit % 50} +"
        checksum = (checksum * 31 + sum(sheet[f"F{row}"] for row in range(1, ROWS + 1))) % 1000003
    print([sheet[f"{column}{ROWS}"] for column in COLUMNS])
    print(sheet.evaluations, checksum)


if __name__ == "__main__":
    main()
