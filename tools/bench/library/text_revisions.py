"""Wraps, compares and reports on the revisions of a text: textwrap, difflib, pprint and string."""

import difflib
import pprint
import random
import string
import textwrap
import zlib

WORDS = "river stone under bright well-known morning a the of carried slowly across village, bridge. and toward".split()
HEADING = string.Template("Revision $number changed ${count} lines")


def main() -> None:
    chance = random.Random(7)
    paragraphs = [" ".join(chance.choices(WORDS, k=70)) for _ in range(40)]
    previous: list[str] = []
    report = []
    for number in range(110):
        for position in chance.sample(range(40), 4):
            paragraphs[position] = paragraphs[position].replace(chance.choice(WORDS), chance.choice(WORDS), 2)
        lines = [line for paragraph in paragraphs for line in textwrap.wrap(paragraph, 64, initial_indent="  ")]
        changes = list(difflib.unified_diff(previous, lines, lineterm=""))
        report.append(
            {
                "heading": HEADING.substitute(number=number, count=len(changes)),
                "changes": changes[:30],
                "nearest": difflib.get_close_matches(lines[number], previous[number : number + 8], n=1),
            }
        )
        previous = lines
    print(zlib.crc32(repr(report).encode()), len(pprint.pformat(report, width=100).split()))


if __name__ == "__main__":
    main()
