"""Merges endless recurring appointments to find when a whole team is free: lazy streams from generators."""

from collections.abc import Iterable, Iterator

DAY = 24 * 60

Span = tuple[int, int]


def recurring(start: int, length: int, period: int) -> Iterator[Span]:
    while True:
        yield start, start + length
        start += period


def merge(first: Iterator[Span], second: Iterator[Span]) -> Iterator[Span]:
    left, right = next(first), next(second)
    while True:
        if left <= right:
            yield left
            left = next(first)
        else:
            yield right
            right = next(second)


def merge_all(streams: list[Iterator[Span]]) -> Iterator[Span]:
    if len(streams) == 1:
        return streams[0]
    middle = len(streams) // 2
    return merge(merge_all(streams[:middle]), merge_all(streams[middle:]))


def gaps(busy: Iterable[Span]) -> Iterator[Span]:
    free_from = 0
    for start, end in busy:
        if start > free_from:
            yield free_from, start
        free_from = max(free_from, end)


def overlap(first: Iterator[Span], second: Iterator[Span]) -> Iterator[Span]:
    left, right = next(first), next(second)
    while True:
        start, end = max(left[0], right[0]), min(left[1], right[1])
        if start < end:
            yield start, end
        if left[1] < right[1]:
            left = next(first)
        else:
            right = next(second)


def slots(free: Iterable[Span], length: int, deadline: int) -> Iterator[int]:
    for start, end in free:
        if start >= deadline:
            return
        yield from range(start, end - length + 1, length)


def diary(person: int) -> Iterator[Span]:
    streams = [recurring(-7 * 60, 16 * 60, DAY), recurring(5 * DAY, 2 * DAY, 7 * DAY)]
    for habit in range(5):
        start = (person + habit) % 5 * DAY + 9 * 60 + (person * 7 + habit * 11) % 30 * 15
        streams.append(recurring(start, 15 * (1 + (person + habit) % 4), (2 + person * habit % 9) * DAY))
    return merge_all(streams)


def main() -> None:
    found, checksum = 0, 0
    deadline = 730 * DAY
    for leader in range(96):
        team = range(leader, leader + 3 + leader % 4)
        starts = list(slots(gaps(merge_all([diary(person) for person in team])), 45, deadline))
        free = gaps(diary(leader))
        for person in team[1:]:
            free = overlap(free, gaps(diary(person)))
        assert starts == list(slots(free, 45, deadline))
        found += len(starts)
        checksum += sum(start % DAY for start in starts)
    print(found, checksum)


if __name__ == "__main__":
    main()
