"""Compares edited copies of a file line by line and merges them three ways: lists of strings, slices, generators."""

from collections.abc import Iterator
from dataclasses import dataclass

NOUNS = ["total", "index", "buffer", "result", "count", "offset", "name", "limit"]
TEMPLATES = ["{0} = {1} + {2}", "if {0} > {2}:", "    return {1}", "", "log({0}, {1})", "for {0} in {1}[:{2}]:"]


@dataclass
class Hunk:
    start: int
    end: int
    lines: list[str]


class Author:
    def __init__(self, seed: int) -> None:
        self.seed = seed

    def below(self, limit: int) -> int:
        self.seed = (self.seed * 1103515245 + 12345) & 0x7FFFFFFF
        return (self.seed >> 8) % limit

    def write(self, count: int) -> list[str]:
        lines = []
        for _ in range(count):
            template = TEMPLATES[self.below(len(TEMPLATES))]
            lines.append(template.format(NOUNS[self.below(8)], NOUNS[self.below(8)], self.below(100)))
        return lines

    def revise(self, original: list[str], edits: int) -> list[str]:
        lines = original.copy()
        for _ in range(edits):
            at = self.below(len(lines))
            lines[at : at + self.below(4)] = self.write(self.below(4))
        return lines


def matching_lines(old: list[str], new: list[str]) -> list[tuple[int, int]]:
    """Follows Myers: for each number of edits, keeps the furthest point reached on every diagonal."""
    furthest = {1: 0}
    history: list[dict[int, int]] = []
    while furthest.get(len(old) - len(new), -1) < len(old):
        edits = len(history)
        history.append(furthest)
        previous, furthest = furthest, {}
        for diagonal in range(-edits, edits + 1, 2):
            x = max(previous.get(diagonal + 1, -1), previous.get(diagonal - 1, -2) + 1)
            while x < len(old) and x - diagonal < len(new) and old[x] == new[x - diagonal]:
                x += 1
            furthest[diagonal] = x
    matches: list[tuple[int, int]] = []
    x, diagonal = len(old), len(old) - len(new)
    for previous in reversed(history):
        inserted, deleted = previous.get(diagonal + 1, -1), previous.get(diagonal - 1, -2) + 1
        matches.extend((i, i - diagonal) for i in range(x - 1, max(inserted, deleted) - 1, -1))
        diagonal += 1 if inserted >= deleted else -1
        x = previous[diagonal]
    return matches[::-1]


def differences(old: list[str], new: list[str]) -> Iterator[Hunk]:
    old_at = new_at = 0
    for i, j in [*matching_lines(old, new), (len(old), len(new))]:
        if i > old_at or j > new_at:
            yield Hunk(old_at, i, new[new_at:j])
        old_at, new_at = i + 1, j + 1


def patched(base: list[str], hunks: list[Hunk], start: int, end: int) -> Iterator[str]:
    for hunk in hunks:
        yield from base[start : hunk.start]
        yield from hunk.lines
        start = hunk.end
    yield from base[start:end]


def overlapping(ours: list[Hunk], theirs: list[Hunk]) -> Iterator[tuple[int, int, list[Hunk], list[Hunk]]]:
    pending = [(hunk, side) for side, hunks in enumerate((ours, theirs)) for hunk in hunks]
    pending.sort(key=lambda entry: entry[0].start, reverse=True)
    while pending:
        start = end = pending[-1][0].start
        sides: tuple[list[Hunk], list[Hunk]] = ([], [])
        while pending and pending[-1][0].start <= end:
            hunk, side = pending.pop()
            sides[side].append(hunk)
            end = max(end, hunk.end)
        yield start, end, sides[0], sides[1]


def merge(base: list[str], ours: list[Hunk], theirs: list[Hunk]) -> str:
    resolved = []
    for start, end, our_hunks, their_hunks in overlapping(ours, theirs):
        mine = list(patched(base, our_hunks, start, end))
        other = list(patched(base, their_hunks, start, end))
        if our_hunks and their_hunks and mine != other:
            resolved.append(Hunk(start, end, ["<<<<<<< ours", *mine, "=======", *other, ">>>>>>> theirs"]))
        else:
            resolved.append(Hunk(start, end, mine if our_hunks else other))
    return "\n".join(patched(base, resolved, 0, len(base)))


def main() -> None:
    author = Author(seed=1986)
    base = author.write(400)
    added = removed = conflicts = characters = 0
    for _ in range(580):
        branches = []
        for edits in (14, 22):
            revision = author.revise(base, edits)
            hunks = list(differences(base, revision))
            assert list(patched(base, hunks, 0, len(base))) == revision
            added += sum(len(hunk.lines) for hunk in hunks)
            removed += sum(hunk.end - hunk.start for hunk in hunks)
            branches.append(hunks)
        text = merge(base, *branches)
        conflicts += text.count("=======")
        characters += len(text)
        kept = [line for line in text.split("\n") if not line.startswith(("<<<", "===", ">>>"))]
        base = kept[:400]
    print(f"+{added} -{removed}, {conflicts} conflicts, {characters} characters")
    print(base[100:102])


if __name__ == "__main__":
    main()
