"""Streams readings through stages that filter, smooth and batch them: generators."""

from collections.abc import Iterable, Iterator


def readings(count: int) -> Iterator[tuple[int, int]]:
    seed = 3
    for time in range(count):
        seed = seed * 75 % 65537
        yield time, seed % 1000 - 50


def valid(source: Iterable[tuple[int, int]]) -> Iterator[int]:
    for time, value in source:
        if value >= 0 and time % 97:
            yield value


def differences(source: Iterable[int]) -> Iterator[int]:
    previous = 0
    for value in source:
        yield value - previous
        previous = value


def running_total(source: Iterable[int]) -> Iterator[int]:
    total = 0
    for value in source:
        total += value
        yield total


def batches(source: Iterable[int], size: int) -> Iterator[list[int]]:
    batch = []
    for value in source:
        batch.append(value)
        if len(batch) == size:
            yield batch
            batch = []
    yield batch


def main() -> None:
    count, alarms = 1400000, 0
    restored = running_total(differences(valid(readings(count))))
    for batch, original in zip(batches(restored, 16), batches(valid(readings(count)), 16)):
        assert batch == original
        alarms += sum(1 for value in batch if value > 900)
    print(alarms)


if __name__ == "__main__":
    main()
