"""Writes the tables of the East Asian codecs, by asking this Python's own.

usage: multibyte_tables.py OUTPUT

stdlib/multibyte/table.h describes the format.
"""

from __future__ import annotations

import codecs
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path

from packing import Numbering, array

STATELESS = (
    *("big5", "big5hkscs", "cp932", "cp949", "cp950", "euc_jis_2004", "euc_jisx0213", "euc_jp", "euc_kr"),
    *("gb18030", "gb2312", "gbk", "johab", "shift_jis", "shift_jis_2004", "shift_jisx0213"),
)
ISO_2022 = tuple(f"iso2022_{name}" for name in ("jp", "jp_1", "jp_2", "jp_2004", "jp_3", "jp_ext", "kr"))
ILLEGAL, PAIR, NODE, COMPUTED = (kind << 24 for kind in range(1, 5))
DOUBLE_BYTE = 0x80
ESCAPE = b"\x1b"
# No table holds a character outside the first plane and the plane of ideographs.
CHARACTERS = "".join(map(chr, chain(range(0xD800), range(0xE000, 0x10000), range(0x20000, 0x2A700))))


class Tables:
    def __init__(self) -> None:
        self.cells: list[int] = []
        self.nodes: dict[tuple[int, ...], int] = {}
        self.pairs: Numbering[str] = Numbering()
        self.overrides: list[str] = []
        self.rows: list[str] = []

    def cell(self, tree: object) -> int:
        """A tree is a text, the length of an illegal sequence, None if computed, or a dict of trees by next byte."""
        if isinstance(tree, str):
            return ord(tree) if len(tree) == 1 else PAIR | self.pairs.add(tree)
        if isinstance(tree, int):
            return ILLEGAL | tree
        if not isinstance(tree, dict):
            return COMPUTED
        cells = {byte: self.cell(branch) for byte, branch in tree.items()}
        fallback = Counter(cell for cell in cells.values() if cell >> 24 == ILLEGAL >> 24).most_common(1)
        default = fallback[0][0] if fallback else ILLEGAL | 1
        used = [byte for byte, cell in cells.items() if cell != default] or [0]
        span = range(min(used), max(used) + 1)
        node = (span.start | len(span) << 8 | (default & 0xFF) << 24, *(cells.get(byte, default) for byte in span))
        if node not in self.nodes:
            self.nodes[node] = len(self.cells)
            self.cells += node
        return NODE | self.nodes[node]

    def add(self, name: str, root: dict[int, object], order: list[int], codes: dict[str, bytes]) -> None:
        inverse: dict[str, bytes] = {}
        for first in order:
            for code, text in leaves(root[first], bytes([first])):
                inverse.setdefault(text, code)
        start = len(self.overrides)
        for text in sorted(inverse.keys() | codes.keys()):
            if len(text) == 1 and inverse.get(text) != (code := codes.get(text, b"")):
                self.overrides.append(f"{{{ord(text)},{len(code) << 24 | int.from_bytes(code, 'big')}}}")
        charsets = "".join(f"\\{mark:03o}" for mark in order) if name in ISO_2022 else ""
        self.rows.append(f'{{"{name}",{self.cell(root)},"{charsets}",{start},{len(self.overrides)}}}')


def leaves(tree: object, code: bytes) -> Iterator[tuple[bytes, str]]:
    if isinstance(tree, str):
        yield code, tree
    elif isinstance(tree, dict):
        for byte, branch in tree.items():
            yield from leaves(branch, code + bytes([byte]))


def explore(name: str, prefix: bytes, choices: range, is_computed: Callable[[bytes], bool]) -> dict[int, object]:
    """Tries each byte after the prefix, and goes on where the codec wants more."""
    decode = codecs.getdecoder(name)
    branches: dict[int, object] = {}
    for byte in choices:
        data = prefix + bytes([byte])
        try:
            branches[byte] = decode(data)[0]
        except UnicodeDecodeError as error:
            if not error.reason.startswith("incomplete"):
                branches[byte] = error.end - error.start
            elif is_computed(data):
                branches[byte] = None
            else:
                branches[byte] = explore(name, data, range(256), is_computed)
    return branches


def encodings_of(name: str) -> dict[str, bytes]:
    """Line feeds part the characters: they end every shift, and no code holds one."""
    characters = CHARACTERS.replace("\n", "")
    codes = "\n".join(characters).encode(name, "ignore").split(b"\n")
    return {"\n": b"\n"} | {character: code for character, code in zip(characters, codes, strict=True) if code}


def add_stateless(tables: Tables, name: str) -> None:
    root = explore(name, b"", range(256), lambda data: len(data) == 2 and name in ("euc_kr", "gb18030"))
    codes = {text: code for text, code in encodings_of(name).items() if len(code) <= 3}
    tables.add(name, root, list(range(256)), codes)


def designation(mark: int) -> bytes:
    return ESCAPE + (b"$(" if mark & DOUBLE_BYTE else b"(") + bytes([mark & ~DOUBLE_BYTE])


def marked_code(name: str, data: bytes) -> bytes:
    """Turns what is written for one character into the mark of its character set, and its bytes in that set."""
    if name == "iso2022_kr":
        return bytes([ord("C") | DOUBLE_BYTE]) + data[-3:-1]
    data = data.removesuffix(ESCAPE + b"(B")
    return bytes([data[-3] | DOUBLE_BYTE]) + data[-2:] if data[1] == ord("$") else data[-2:]


def add_iso_2022(tables: Tables, name: str) -> None:
    root: dict[int, object] = {}
    for mark in chain(b"@AFIJ", (final | DOUBLE_BYTE for final in b"@ABCDOPQ")):
        if not designation(mark).decode(name, "replace"):
            root[mark] = explore(name, designation(mark), range(0x20, 0x80), lambda _: False)
    codes = {text: marked_code(name, code) for text, code in encodings_of(name).items() if not text.isascii()}
    uses = Counter(code[0] for code in codes.values())
    order = sorted(root, key=lambda mark: -uses[mark])
    if name == "iso2022_jp_2":
        for mark in b"AF":
            root[mark & 0x1F] = explore(name, ESCAPE + b"." + bytes([mark]) + ESCAPE + b"N", range(256), bool)
    tables.add(name, root, order, codes)


def gb18030_runs() -> Iterator[str]:
    """Gives each run of code points in the first plane whose four-byte codes are consecutive."""
    runs: list[list[int]] = []
    for text, code in sorted(encodings_of("gb18030").items()):
        if len(code) == 4 and ord(text) < 0x10000:
            number = (((code[0] - 0x81) * 10 + code[1] - 0x30) * 126 + code[2] - 0x81) * 10 + code[3] - 0x30
            if runs and ord(text) - runs[-1][0] == number - runs[-1][1] == runs[-1][2]:
                runs[-1][2] += 1
            else:
                runs.append([ord(text), number, 1])
    return (f"{{{first},{number},{count}}}" for first, number, count in runs)


def hangul_letters() -> str:
    """Gives the bytes with which EUC-KR spells out a syllable's initial, vowel and final."""
    letters: list[dict[int, int]] = [{}, {}, {}]
    for number in range(19 * 21 * 28):
        if len(code := chr(0xAC00 + number).encode("euc_kr")) == 8:
            parts = (number // 588, number // 28 % 21, number % 28)
            for known, part, byte in zip(letters, parts, code[3::2], strict=True):
                known[part] = byte
    return "".join(
        array(f"constexpr uint8_t hangul_{name}[]", (known[part] for part in range(len(known))))
        for name, known in zip(("initials", "vowels", "finals"), letters, strict=True)
    )


def main() -> None:
    tables = Tables()
    for name in STATELESS:
        add_stateless(tables, name)
    for name in ISO_2022:
        add_iso_2022(tables, name)
    Path(sys.argv[1]).write_text(
        array("constexpr uint32_t cells[]", tables.cells)
        + array("constexpr Pair pairs[]", (f"{{{ord(pair[0])},{ord(pair[1])}}}" for pair in tables.pairs.items()))
        + array("constexpr Override overrides[]", tables.overrides)
        + array("constexpr Table tables[]", tables.rows)
        + array("constexpr Run gb18030_runs[]", gb18030_runs())
        + hangul_letters(),
        encoding="ascii",
    )


if __name__ == "__main__":
    main()
