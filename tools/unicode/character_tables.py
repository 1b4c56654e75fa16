"""Writes the tables behind core/src/text/unicode.cpp, by asking the Python that runs it. Usage: OUTPUT"""

from __future__ import annotations

import sys
import unicodedata
from collections.abc import Callable
from pathlib import Path

from packing import CODE_POINT_COUNT, Numbering, array, assigned_characters, trie

SIGMA = "\u03a3"
FINAL_SIGMA = "\u03c2"


def is_cased(character: str) -> bool:
    return (character + "a").title()[-1] == "a"


def is_case_ignorable(character: str) -> bool:
    """A sigma is final after a cased letter, and the search for that letter skips what is ignorable."""
    return ("A" + character + SIGMA).lower()[-1] == FINAL_SIGMA and (character + SIGMA).lower()[-1] != FINAL_SIGMA


TRAITS: dict[str, Callable[[str], bool]] = {
    "Alphabetic": str.isalpha,
    "Decimal": str.isdecimal,
    "Digit": str.isdigit,
    "Numeric": str.isnumeric,
    "Lower": str.islower,
    "Upper": str.isupper,
    "Title": lambda character: character.istitle() and not character.isupper(),
    "Cased": is_cased,
    "CaseIgnorable": is_case_ignorable,
    "Space": str.isspace,
    "LineBreak": lambda character: character.splitlines() == [""],
    "Printable": str.isprintable,
    "IdentifierStart": str.isidentifier,
    "IdentifierPart": lambda character: ("a" + character).isidentifier(),
}


def traits_of(character: str) -> str:
    return "|".join([name for name, holds in TRAITS.items() if holds(character)]) or "0"


def record_of(character: str, expansions: Numbering[str]) -> str:
    cases = [
        str(ord(mapped) - ord(character)) if len(mapped) == 1 else f"first_expansion+{expansions.add(mapped)}"
        for mapped in (character.lower(), character.upper(), character.title(), character.casefold())
    ]
    decimal = unicodedata.decimal(character, -1)
    digit = unicodedata.digit(character, -1)
    return f"{{{traits_of(character)},{decimal},{digit},{{{','.join(cases)}}}}}"


def main(output: Path) -> None:
    records: Numbering[str] = Numbering()
    expansions: Numbering[str] = Numbering()
    numbers = [records.add(record_of("\U0010ffff", expansions))] * CODE_POINT_COUNT
    for character, category in assigned_characters(unicodedata.category):
        if category not in ("Co", "Cs"):
            numbers[ord(character)] = records.add(record_of(character, expansions))
    expanded = (
        f"{{{{{','.join(str(ord(character)) for character in text)}}},{len(text)}}}" for text in expansions.items()
    )
    output.write_text(
        array("const uint16_t latin1_traits[256]", map(traits_of, map(chr, range(256))))
        + "namespace {\n"
        + array("constexpr Record records[]", records.items())
        + array("constexpr CaseMapping expansions[]", expanded)
        + trie("record_number", numbers)
        + "}\n"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
