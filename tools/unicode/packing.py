"""Writes C++ tables that hold no pointers, so that loading them needs no relocations."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Generic, TypeVar

CODE_POINT_COUNT = 0x110000
Item = TypeVar("Item", bound=Hashable)


class Numbering(Generic[Item]):
    """Numbers distinct items in the order in which they are first seen."""

    def __init__(self) -> None:
        self.numbers: dict[Item, int] = {}

    def add(self, item: Item) -> int:
        return self.numbers.setdefault(item, len(self.numbers))

    def items(self) -> list[Item]:
        return list(self.numbers)


def array(declaration: str, items: Iterable[object]) -> str:
    words = [str(item) for item in items]
    rows = (",".join(words[start : start + 32]) for start in range(0, len(words), 32))
    return declaration + " = {\n" + ",\n".join(rows) + "};\n"


def number_array(name: str, numbers: Sequence[int]) -> str:
    bits = next(bits for bits in (8, 16, 32) if max(numbers) < 1 << bits)
    return array(f"constexpr uint{bits}_t {name}[]", numbers)


def share_blocks(numbers: Sequence[int], shift: int) -> tuple[list[int], list[int]]:
    """Cuts the numbers into blocks. Gives the number of each block, and the distinct blocks end to end."""
    blocks: Numbering[tuple[int, ...]] = Numbering()
    size = 1 << shift
    index = [blocks.add(tuple(numbers[start : start + size])) for start in range(0, len(numbers), size)]
    return index, [number for block in blocks.items() for number in block]


def trie(name: str, numbers: Sequence[int]) -> str:
    """Defines a function that gives the number of a code point, in three steps."""
    leaf_index, leaves = share_blocks(numbers, 4)
    roots, branches = share_blocks(leaf_index, 5)
    return (
        number_array(f"{name}_roots", roots)
        + number_array(f"{name}_branches", branches)
        + number_array(f"{name}_leaves", leaves)
        + f"inline unsigned {name}(char32_t code_point) {{\n"
        + f"    unsigned branch = {name}_roots[code_point >> 9] << 5 | (code_point >> 4 & 31);\n"
        + f"    return {name}_leaves[{name}_branches[branch] << 4 | (code_point & 15)];\n"
        + "}\n"
    )


def text_array(name: str, text: str) -> str:
    """Compilers read a string far faster than a list of numbers. The text must be ASCII."""
    escapes = {code: f"\\{code:03o}" for code in [*range(32), *b'"\\?\x7f']}
    rows = (f'"{text[start : start + 100].translate(escapes)}"' for start in range(0, len(text), 100))
    return f"constexpr char {name}[] =\n" + "\n".join(rows) + ";\n"


def assigned_characters(category_of: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    """Gives each character and its category."""
    for character in map(chr, range(CODE_POINT_COUNT)):
        category = category_of(character)
        if category != "Cn":
            yield character, category
