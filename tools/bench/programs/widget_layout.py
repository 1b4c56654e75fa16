"""Lays out a window of nested widgets at many widths and clicks on it: inheritance, super and keyword arguments."""

from __future__ import annotations

from collections import Counter
from typing import Any

WORDS = "open the selected file in a new window and keep all unsaved changes until tomorrow".split()


class Widget:
    def __init__(self, *, padding: int = 0, stretch: int = 1) -> None:
        self.padding = padding
        self.stretch = stretch
        self.x = self.y = self.width = self.height = 0

    def place(self, x: int, y: int, *, width: int) -> None:
        self.x, self.y, self.width = x, y, width
        inner_width = max(1, width - 2 * self.padding)
        self.height = self.arrange(x + self.padding, y + self.padding, inner_width) + 2 * self.padding

    def arrange(self, x: int, y: int, width: int) -> int:
        """Positions the content and returns its height."""
        raise NotImplementedError

    @property
    def bottom(self) -> int:
        return self.y + self.height

    def find(self, x: int, y: int) -> Widget | None:
        return self if self.x <= x < self.x + self.width and self.y <= y < self.bottom else None


class Label(Widget):
    def __init__(self, text: str, *, font_size: int = 12, **options: Any) -> None:
        super().__init__(**options)
        self.text = text
        self.font_size = font_size

    def arrange(self, x: int, y: int, width: int) -> int:
        advance = self.font_size // 2
        lines, used = 1, 0
        for word in self.text.split():
            needed = len(word) * advance
            if used and used + needed > width:
                lines += 1
                used = 0
            used += needed + advance
        return lines * (self.font_size + 2)


class Button(Label):
    def __init__(self, text: str, **options: Any) -> None:
        options.setdefault("padding", 4)
        super().__init__(text.title(), **options)

    def arrange(self, x: int, y: int, width: int) -> int:
        return max(20, super().arrange(x, y, width))


class Picture(Widget):
    def __init__(self, aspect: float, **options: Any) -> None:
        super().__init__(**options)
        self.aspect = aspect

    def arrange(self, x: int, y: int, width: int) -> int:
        return min(160, round(width / self.aspect))


class Column(Widget):
    def __init__(self, *children: Widget, gap: int = 4, **options: Any) -> None:
        super().__init__(**options)
        self.children = children
        self.gap = gap

    def arrange(self, x: int, y: int, width: int) -> int:
        top = y
        for child in self.children:
            child.place(x, top, width=width)
            top = child.bottom + self.gap
        return top - self.gap - y

    def find(self, x: int, y: int) -> Widget | None:
        if super().find(x, y) is None:
            return None
        for child in self.children:
            found = child.find(x, y)
            if found is not None:
                return found
        return self


class ResponsiveRow(Column):
    NARROWEST_CHILD = 60

    def arrange(self, x: int, y: int, width: int) -> int:
        if width < self.NARROWEST_CHILD * len(self.children):
            return super().arrange(x, y, width)
        room = width - self.gap * (len(self.children) - 1)
        shares = sum(child.stretch for child in self.children)
        for child in self.children:
            child.place(x, y, width=room * child.stretch // shares)
            x += child.width + self.gap
        return max(child.height for child in self.children)


def phrase(number: int, length: int) -> str:
    return " ".join(WORDS[(number + i * i) % len(WORDS)] for i in range(length))


def card(number: int) -> Widget:
    text = Column(Label(phrase(number, 3), font_size=18), Label(phrase(number + 1, 5 + number % 11)), stretch=3)
    buttons = [Button(phrase(number + i, 1 + i % 2), stretch=1 + i % 2) for i in range(2 + number % 3)]
    summary = ResponsiveRow(Picture(aspect=1 + number % 4 / 3, padding=2), text)
    return Column(summary, ResponsiveRow(*buttons, gap=8), padding=6)


def window(page: int) -> Widget:
    menu = Column(*(Button(word, font_size=10) for word in WORDS), gap=0)
    shelves = [ResponsiveRow(*(card(page + 5 * row + i) for i in range(2 + row % 3))) for row in range(6)]
    return ResponsiveRow(menu, Column(*shelves, gap=12, stretch=5), padding=10)


def main() -> None:
    clicked: Counter[str] = Counter()
    total_height = 0
    for page in range(140):
        root = window(page)
        for width in range(320 + page, 1920, 80):
            root.place(0, 0, width=width)
            total_height += root.height
            for click in range(1, 25):
                target = root.find(x=click * 7919 % width, y=click * 104729 % root.height)
                clicked[type(target).__name__] += 1
    print(total_height)
    print(sorted(clicked.items()))


if __name__ == "__main__":
    main()
