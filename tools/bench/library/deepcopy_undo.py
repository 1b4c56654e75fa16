"""Keeps an editor's undo history as snapshots of its document: copy and dataclasses."""

import copy
import dataclasses
import enum
from collections import deque
from typing import Any


class Shape(enum.Enum):
    BOX = 1
    CIRCLE = 2


@dataclasses.dataclass(frozen=True)
class Style:
    colour: tuple[int, int, int]
    width: float


@dataclasses.dataclass
class Figure:
    shape: Shape
    style: Style
    points: list[list[int]]
    notes: dict[str, Any]


class Layer:
    def __init__(self, document: dict[str, Any], figures: list[Figure]) -> None:
        self.document = document
        self.figures = figures


def make_document() -> dict[str, Any]:
    styles = [Style((shade, 0, 255 - shade), shade / 8) for shade in range(6)]
    document: dict[str, Any] = {"title": "Plan", "settings": {"grid": [8, 8], "units": "mm", "locked": {1, 2}}}
    figures = [
        Figure(Shape(1 + n % 2), styles[n % 6], [[n, n + step] for step in range(4)], {"label": f"figure {n}", "z": n})
        for n in range(60)
    ]
    document["layers"] = [Layer(document, figures[first::4]) for first in range(4)]
    return document


def main() -> None:
    document = make_document()
    history: deque[dict[str, Any]] = deque(maxlen=20)
    total = 0
    for edit in range(420):
        history.append(copy.deepcopy(document))
        figure = document["layers"][edit % 4].figures[edit % 15]
        figure.points[0][0] += edit
        figure.style = dataclasses.replace(figure.style, width=edit / 4)
        total += len(dataclasses.asdict(copy.copy(figure))["points"]) + figure.points[0][0]
        if edit % 7 == 6:
            document = history.pop()
        assert document["layers"][0].document is document
    print(total)


if __name__ == "__main__":
    main()
