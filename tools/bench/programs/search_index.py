"""Indexes articles by word stem and answers ranked and phrase queries: strings, nested dicts, sets and bytes."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

STOP_WORDS = ["the", "of", "and", "a", "to", "in", "with"]
SYLLABLES = ["bar", "cor", "del", "fin", "gal", "hum", "jat", "kol", "lum", "mar", "nor", "pel", "tak"]
SUFFIXES = ("ation", "ness", "ing", "ed", "ly", "s")


class Writer:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.roots = [a + b + c for c in ("", "en", "ot", "ur") for a in SYLLABLES for b in SYLLABLES]

    def below(self, limit: int) -> int:
        self.seed = (self.seed * 22695477 + 1) & 0xFFFFFFFF
        return (self.seed >> 12) % limit

    def word(self) -> str:
        kind = self.below(16)
        if kind < 4:
            return STOP_WORDS[self.below(len(STOP_WORDS))]
        root = self.roots[self.below(1 + self.below(len(self.roots)))]
        return root + SUFFIXES[kind - 10] if kind >= 10 else root

    def sentence(self) -> str:
        return " ".join(self.word() for _ in range(5 + self.below(12))).capitalize() + "..?!"[self.below(4)]


def stem(word: str) -> str:
    for suffix in SUFFIXES:
        if word.endswith(suffix) and len(word) > len(suffix) + 2:
            return word[: -len(suffix)]
    return word


def terms(text: str) -> Iterator[str]:
    for token in text.lower().split():
        word = token.strip(".,?!")
        if word not in STOP_WORDS:
            yield stem(word)


def pack_gaps(ascending: Iterable[int]) -> bytes:
    packed = bytearray()
    previous = 0
    for number in ascending:
        gap, previous = number - previous, number
        while gap >= 0x80:
            packed.append(gap & 0x7F | 0x80)
            gap >>= 7
        packed.append(gap)
    return bytes(packed)


class Index:
    def __init__(self) -> None:
        self.postings: dict[str, dict[int, list[int]]] = {}
        self.lengths: list[int] = []

    def add(self, text: str) -> None:
        article = len(self.lengths)
        stems = list(terms(text))
        for position, term in enumerate(stems):
            self.postings.setdefault(term, {}).setdefault(article, []).append(position)
        self.lengths.append(len(stems))

    def ranked(self, query: str, *, limit: int = 10, saturation: float = 1.2, length_bias: float = 0.75) -> list[int]:
        average_length = sum(self.lengths) / len(self.lengths)
        scores: defaultdict[int, float] = defaultdict(float)
        for term in terms(query):
            found = self.postings.get(term, {})
            rarity = math.log(1 + (len(self.lengths) - len(found) + 0.5) / (len(found) + 0.5))
            for article, positions in found.items():
                damping = saturation * (1 - length_bias + length_bias * self.lengths[article] / average_length)
                scores[article] += rarity * len(positions) * (saturation + 1) / (len(positions) + damping)
        return sorted(scores, key=lambda article: (-scores[article], article))[:limit]

    def phrase(self, query: str) -> list[int]:
        wanted = [self.postings.get(term, {}) for term in terms(query)]
        if not wanted:
            return []
        first, *rest = wanted
        return [
            article
            for article in sorted(set(first).intersection(*rest))
            if any(
                all(start + offset in found[article] for offset, found in enumerate(rest, start=1))
                for start in first[article]
            )
        ]

    def packed_size(self) -> int:
        return sum(
            len(pack_gaps(found)) + sum(len(pack_gaps(positions)) for positions in found.values())
            for found in self.postings.values()
        )


def main() -> None:
    writer = Writer(seed=1945)
    index = Index()
    for _ in range(900):
        index.add(" ".join(writer.sentence() for _ in range(6 + writer.below(16))))
    checksum = phrase_hits = 0
    for _ in range(1200):
        for article in index.ranked(" ".join(writer.word() for _ in range(3)), limit=5):
            checksum = (checksum * 131 + article) % 999983
        phrase_hits += len(index.phrase(f"{writer.word()} {writer.word()}"))
    print(len(index.postings), "stems in", index.packed_size(), "bytes")
    print("ranking", checksum, "phrase hits", phrase_hits)


if __name__ == "__main__":
    main()
