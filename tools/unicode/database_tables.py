"""Writes the tables behind stdlib/unicodedata, by asking the Python that runs it. Usage: PROPERTIES NAMES"""

from __future__ import annotations

import os
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from packing import CODE_POINT_COUNT, Numbering, array, assigned_characters, number_array, text_array, trie

HANGUL_PREFIX = "HANGUL SYLLABLE "
IDEOGRAPH_PREFIX = "CJK UNIFIED IDEOGRAPH-"
NAMES_PER_GROUP = 16


class Pool:
    """Strings laid end to end, each followed by a zero. The empty one is at offset 0."""

    def __init__(self) -> None:
        self.offsets = {"": 0}
        self.size = 1

    def add(self, text: str) -> int:
        if text not in self.offsets:
            self.offsets[text] = self.size
            self.size += len(text) + 1
        return self.offsets[text]

    def text(self) -> str:
        return "\0".join(self.offsets) + "\0"


def is_hangul(character: str) -> bool:
    return "\uac00" <= character <= "\ud7a3"


class PropertyTables:
    def __init__(self) -> None:
        self.words = Pool()
        self.sequences = Pool()
        self.numerics: Numbering[float] = Numbering()
        self.records: Numbering[tuple[int, ...]] = Numbering()
        self.compositions: dict[str, str] = {}
        for character, _ in assigned_characters(unicodedata.category):
            parts = unicodedata.decomposition(character).split()
            is_pair = len(parts) == 2 and not parts[0].startswith("<") and not is_hangul(character)
            if is_pair and unicodedata.normalize("NFC", character) == character:
                self.compositions["".join(chr(int(part, 16)) for part in parts)] = character
        self.seconds = {pair[1] for pair in self.compositions}

    def add_record(self, database: Any, character: str) -> int:
        decomposition = "" if is_hangul(character) else database.decomposition(character)
        numeric = database.numeric(character, None)
        record = (
            self.words.add(database.category(character)),
            self.words.add(database.bidirectional(character)),
            self.words.add(database.east_asian_width(character)),
            self.words.add(decomposition),
            self.sequences.add(database.normalize("NFD", character)) if decomposition[:1].isalnum() else 0,
            self.sequences.add(database.normalize("NFKD", character)) if decomposition else 0,
            -1 if numeric is None else self.numerics.add(numeric),
            database.decimal(character, -1),
            database.digit(character, -1),
            database.combining(character),
            database.mirrored(character),
            int(character in self.seconds),
        )
        return self.records.add(record)

    def numbers_in(self, database: Any) -> list[int]:
        numbers: list[int] = []
        previous = None
        for character in map(chr, range(CODE_POINT_COUNT)):
            # Runs of unassigned and private code points differ only in their width.
            category = database.category(character)
            run = (category, database.east_asian_width(character)) if category in ("Cn", "Co") else None
            numbers.append(numbers[-1] if run and run == previous else self.add_record(database, character))
            previous = run
        return numbers

    def source(self) -> str:
        tries = trie("current_record", self.numbers_in(unicodedata))
        tries += trie("old_record", self.numbers_in(unicodedata.ucd_3_2_0))
        compositions = (",".join(str(ord(part)) for part in pair + whole) for pair, whole in self.compositions.items())
        return (
            f'constexpr char current_version[] = "{unicodedata.unidata_version}";\n'
            + text_array("words", self.words.text())
            + array("constexpr CodePoint sequences[]", map(ord, self.sequences.text()))
            + array("constexpr double numerics[]", self.numerics.items())
            + array("constexpr Record records[]", (f"{{{str(record)[1:-1]}}}" for record in self.records.items()))
            + array(
                "constexpr Composition compositions[]",
                (f"{{{row}}}" for row in sorted(compositions, key=lambda row: list(map(int, row.split(","))))),
            )
            + tries
        )


def aliases_and_sequences() -> Iterator[str]:
    """No Python function lists these. The module's C interface names them by code points in private use plane 15."""
    try:
        import ctypes

        capsule = vars(unicodedata)["_ucnhash_CAPI"]
    except (ImportError, KeyError):
        print("This Python cannot list the aliases of characters, so pycore will not know them.", file=sys.stderr)
        return
    open_capsule = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )
    namer = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_uint32, ctypes.c_char_p, ctypes.c_int, ctypes.c_int)
    get_name = ctypes.cast(open_capsule(capsule, b"unicodedata._ucnhash_CAPI"), ctypes.POINTER(namer))[0]
    name = ctypes.create_string_buffer(256)
    for code_point in range(0xF0000, 0xF1000):
        if get_name(code_point, name, len(name), 1):
            yield name.value.decode()


def name_source() -> str:
    """Names are sorted. Each is the size of the start that it shares with the one before, the rest, and a zero."""
    meanings = {name: unicodedata.lookup(name) for name in aliases_and_sequences()}
    own_names = {}
    ideograph_edges: set[int] = set()
    for character, _ in assigned_characters(unicodedata.category):
        name = unicodedata.name(character, "")
        if name.startswith(IDEOGRAPH_PREFIX):
            ideograph_edges ^= {ord(character), ord(character) + 1}
        elif name and not name.startswith(HANGUL_PREFIX):
            meanings[name] = own_names[name] = character

    names = sorted(meanings)
    places = [0] * CODE_POINT_COUNT
    entries, group_starts, size = [], [], 0
    for place, name in enumerate(names):
        starts_group = place % NAMES_PER_GROUP == 0
        shared = 0 if starts_group else len(os.path.commonprefix([name, names[place - 1]]))
        if starts_group:
            group_starts.append(size)
        entries.append(chr(shared) + name[shared:] + "\0")
        size += len(entries[-1])
        if name in own_names:
            places[ord(own_names[name])] = place + 1

    sequences = Pool()
    codes = [
        ord(meanings[name]) if len(meanings[name]) == 1 else CODE_POINT_COUNT + sequences.add(meanings[name])
        for name in names
    ]
    return (
        f"constexpr size_t names_per_group = {NAMES_PER_GROUP};\n"
        + text_array("name_entries", "".join(entries))
        + number_array("group_starts", group_starts)
        + number_array("meanings", codes)
        + array("constexpr CodePoint named_sequences[]", map(ord, sequences.text()))
        + array("constexpr CodePoint ideograph_edges[]", sorted(ideograph_edges))
        + trie("name_place", places)
    )


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(PropertyTables().source())
    Path(sys.argv[2]).write_text(name_source())
