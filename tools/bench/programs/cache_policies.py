"""Replays page requests against caches that evict in different ways: abstract classes, linked nodes and dunders."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator


class Entry:
    def __init__(self, key: str, size: int) -> None:
        self.key = key
        self.size = size
        self.hits = 0
        self.older = self.newer = self

    def unlink(self) -> None:
        self.older.newer = self.newer
        self.newer.older = self.older


class Ring:
    def __init__(self) -> None:
        self.anchor = Entry("", 0)

    def __bool__(self) -> bool:
        return self.anchor.newer is not self.anchor

    def push(self, entry: Entry) -> None:
        entry.older, entry.newer = self.anchor.older, self.anchor
        entry.older.newer = self.anchor.older = entry

    def pop_oldest(self) -> Entry:
        entry = self.anchor.newer
        entry.unlink()
        return entry


class Cache(ABC):
    def __init__(self, capacity: int) -> None:
        self.free = capacity
        self.entries: dict[str, Entry] = {}
        self.queue = Ring()

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, key: str) -> int:
        entry = self.entries[key]
        self.touch(entry)
        return entry.size

    def __setitem__(self, key: str, size: int) -> None:
        while self.free < size:
            self.free += self.entries.pop(self.evict().key).size
        self.entries[key] = entry = Entry(key, size)
        self.free -= size
        self.queue.push(entry)

    @abstractmethod
    def touch(self, entry: Entry) -> None: ...

    def evict(self) -> Entry:
        return self.queue.pop_oldest()


class LeastRecent(Cache):
    def touch(self, entry: Entry) -> None:
        entry.unlink()
        self.queue.push(entry)


class SecondChance(Cache):
    MOST_CHANCES = 1

    def touch(self, entry: Entry) -> None:
        if entry.hits < self.MOST_CHANCES:
            entry.hits += 1

    def evict(self) -> Entry:
        while (entry := super().evict()).hits:
            entry.hits -= 1
            self.queue.push(entry)
        return entry


class FourthChance(SecondChance):
    MOST_CHANCES = 3


class Segmented(Cache):
    def __init__(self, capacity: int) -> None:
        super().__init__(capacity)
        self.protected = Ring()
        self.protected_room = capacity * 3 // 4

    def touch(self, entry: Entry) -> None:
        if not entry.hits:
            self.protected_room -= entry.size
        entry.hits += 1
        entry.unlink()
        self.protected.push(entry)
        while self.protected_room < 0:
            demoted = self.protected.pop_oldest()
            demoted.hits = 0
            self.protected_room += demoted.size
            self.queue.push(demoted)

    def evict(self) -> Entry:
        return (self.queue or self.protected).pop_oldest()


def requests(count: int, seed: int) -> Iterator[tuple[str, int]]:
    for tick in range(count):
        seed = seed * 40692 % 2147483399
        if tick % 5000 < 400:
            section, page = "archive", tick  # A crawler reads pages that nobody asks for again.
        else:
            section, page = "news", tick // 2000 + seed // 16 % (2 << seed % 13)
        yield f"/{section}/{page}", 1 + page * 37 % 64


def replay(cache: Cache, trace: list[tuple[str, int]]) -> str:
    misses = served = 0
    for path, size in trace:
        try:
            served += cache[path]
        except KeyError:
            misses += 1
            cache[path] = size
    return f"{misses / len(trace):.2%} missed, {served} kB served, {len(cache)} held"


def main() -> None:
    trace = list(requests(140000, seed=1966))
    policies: list[type[Cache]] = [LeastRecent, SecondChance, FourthChance, Segmented]
    for policy in policies:
        print(policy.__name__, "; ".join(replay(policy(capacity), trace) for capacity in (4000, 30000)))


if __name__ == "__main__":
    main()
