"""Replays typing, replacing and undoing in a line editor: command objects, grouped edits and string slices."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

PHRASES = ("total = total + price", "if price > limit:", "report(total, limit)", "# check the price", "return total")


class Edit(NamedTuple):
    row: int
    removed: list[str]
    added: list[str]

    def inverse(self) -> "Edit":
        return Edit(self.row, self.added, self.removed)


class Editor:
    def __init__(self) -> None:
        self.lines = [""]
        self.row = self.column = 0
        self.history: list[list[Edit]] = []

    @property
    def line(self) -> str:
        return self.lines[self.row]

    @contextmanager
    def step(self) -> Iterator[None]:
        self.history.append([])
        try:
            yield
        finally:
            if not self.history[-1]:
                self.history.pop()
            del self.history[:-50]

    def apply(self, edit: Edit) -> None:
        self.lines[edit.row : edit.row + len(edit.removed)] = edit.added

    def change(self, row: int, *added: str, count: int = 1) -> None:
        edit = Edit(row, self.lines[row : row + count], list(added))
        self.history[-1].append(edit)
        self.apply(edit)

    def move(self, row: int, column: int) -> None:
        self.row = max(0, min(row, len(self.lines) - 1))
        self.column = max(0, min(column, len(self.line)))

    def press(self, key: str) -> None:
        before, after = self.line[: self.column], self.line[self.column :]
        if key == "\n":
            indent = (len(before) - len(before.lstrip()) + 4 * before.endswith(":")) % 16
            self.change(self.row, before.rstrip(), " " * indent + after)
            self.move(self.row + 1, indent)
        elif key == "\b":
            self.change(self.row, before[:-1] + after)
            self.move(self.row, self.column - 1)
        else:
            self.change(self.row, before + key + after)
            self.column += 1

    def replace_nearby(self, old: str, new: str) -> None:
        for row, line in enumerate(self.lines[self.row : self.row + 30], self.row):
            if old in line:
                self.change(row, line.replace(old, new))

    def undo(self) -> None:
        for edit in reversed(self.history.pop()):
            self.apply(edit.inverse())
        self.move(self.row, self.column)


def main() -> None:
    editor = Editor()
    seed = 3
    for _ in range(60000):
        seed = (seed * 214013 + 2531011) % 2**31
        choice, detail = (seed >> 8) % 10, seed >> 14
        if choice < 2 and editor.history:
            editor.undo()
            continue
        with editor.step():
            if choice < 7:
                for key in PHRASES[detail % len(PHRASES)] + "x\b" * (detail % 3) + "\n":
                    editor.press(key)
            elif choice < 8:
                editor.replace_nearby(*(("price", "cost") if detail % 2 else ("total", "amount")))
            else:
                editor.move(detail % len(editor.lines), 0)
    print(len(editor.lines), len("\n".join(editor.lines)), len(set(editor.lines)))
    print(editor.lines[100:103])


if __name__ == "__main__":
    main()
