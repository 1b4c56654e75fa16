"""Hyphenates, breaks and justifies paragraphs, then indexes the pages: least-cost line breaks and padded strings."""

from collections.abc import Iterator
from itertools import accumulate, groupby

SYLLABLES = ("an", "ter", "mo", "ri", "con", "sul", "e", "ta", "bright", "lo", "ver", "in", "quo", "dum")
PAGE_LINES = 38
HYPHEN_COST = 30
Piece = tuple[str, bool]


def invent_paragraphs(count: int) -> Iterator[list[list[str]]]:
    seed = 11
    for number in range(count):
        words = []
        for _ in range(40 + number * 53 % 110):
            seed = (seed * 69069 + 1) % 2**32
            words.append([SYLLABLES[(seed >> shift) % len(SYLLABLES)] for shift in range(8, 12 + (seed >> 30) * 4, 4)])
        yield words


def best_breaks(pieces: list[Piece], width: int) -> list[int]:
    offsets = [0, *accumulate(len(text) + ends_word for text, ends_word in pieces)]
    costs = [0.0] + [float("inf")] * len(pieces)
    starts = [0] * len(costs)
    for end in range(1, len(costs)):
        ends_word = pieces[end - 1][1]
        for start in reversed(range(end)):
            slack = width - (offsets[end] - offsets[start] + (-1 if ends_word else 1))
            if slack < 0:
                break
            cost = costs[start] + (0 if end == len(pieces) else slack**2) + (0 if ends_word else HYPHEN_COST)
            if cost < costs[end]:
                costs[end], starts[end] = cost, start
    breaks = [len(pieces)]
    while breaks[-1]:
        breaks.append(starts[breaks[-1]])
    return breaks[::-1]


def justify(line: str, width: int) -> str:
    *words, last = line.split()
    if not words:
        return last.ljust(width)
    each, extra = divmod(width - len(last) - sum(map(len, words)), len(words))
    return "".join(word + " " * (each + (index < extra)) for index, word in enumerate(words)) + last


def set_paragraph(words: list[list[str]], width: int) -> list[str]:
    pieces = [(syllable, index == len(word)) for word in words for index, syllable in enumerate(word, 1)]
    breaks = best_breaks(pieces, width)
    lines = []
    for start, end in zip(breaks, breaks[1:]):
        line = "".join(text + " " if ends_word else text for text, ends_word in pieces[start:end])
        lines.append(line.rstrip() if line.endswith(" ") else line + "-")
    lines[0] = lines[0].capitalize()
    return [justify(line, width) for line in lines[:-1]] + [lines[-1] + ".", ""]


def page_ranges(pages: list[int]) -> str:
    runs = [[page for _, page in run] for _, run in groupby(enumerate(pages), lambda pair: pair[1] - pair[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def main() -> None:
    lines = [line for words in invent_paragraphs(800) for line in set_paragraph(words, 64)]
    index: dict[str, set[int]] = {}
    for number, line in enumerate(lines):
        for word in line.lower().split():
            index.setdefault(word.strip(".-"), set()).add(number // PAGE_LINES + 1)
    entries = [f"{word}: {page_ranges(sorted(pages))}" for word, pages in sorted(index.items())]
    print("\n".join(lines[:3]))
    print(len(lines), len(entries), sum(map(len, entries)), entries[len(entries) // 2][:60])


if __name__ == "__main__":
    main()
