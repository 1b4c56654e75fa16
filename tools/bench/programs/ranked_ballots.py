"""Counts the same ranked ballots under four voting rules: dicts keyed by names and pairs, and comprehensions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import permutations

NAMES = ["Abara", "Brandt", "Castillo", "Dubois", "Eriksen", "Fujita", "Gill", "Haddad"]

Ballot = tuple[str, ...]
Ballots = dict[Ballot, int]


def uniform_numbers(seed: int) -> Iterator[float]:
    while True:
        seed = (seed * 1664525 + 1013904223) % 2**32
        yield seed / 2**32


def preferences(platforms: dict[str, tuple[float, float]], economy: float, society: float) -> list[str]:
    distances = {name: abs(x - economy) + abs(y - society) for name, (x, y) in platforms.items()}
    return sorted(distances, key=lambda name: distances[name])


def poll(voters: int, chance: Iterator[float]) -> Ballots:
    platforms = {name: (next(chance), next(chance)) for name in NAMES}
    ballots: Ballots = defaultdict(int)
    for _ in range(voters):
        ranking = preferences(platforms, next(chance), next(chance))
        patience = 2 + int(next(chance) * (len(NAMES) - 1))
        ballots[tuple(ranking[:patience])] += 1
    return ballots


def first_choices(ballots: Ballots, standing: set[str]) -> dict[str, int]:
    tally = {name: 0 for name in NAMES if name in standing}
    for ballot, count in ballots.items():
        choice = next((name for name in ballot if name in standing), None)
        if choice is not None:
            tally[choice] += count
    return tally


def leader(scores: dict[str, int]) -> str:
    return max(scores.items(), key=lambda item: item[1])[0]


def plurality(ballots: Ballots) -> str:
    return leader(first_choices(ballots, set(NAMES)))


def borda(ballots: Ballots) -> str:
    points = dict.fromkeys(NAMES, 0)
    for ballot, count in ballots.items():
        for place, name in enumerate(ballot, start=1):
            points[name] += (len(NAMES) - place) * count
    return leader(points)


def instant_runoff(ballots: Ballots) -> str:
    standing = set(NAMES)
    while True:
        tally = first_choices(ballots, standing)
        ahead = leader(tally)
        if 2 * tally[ahead] > sum(tally.values()):
            return ahead
        _, last = min((votes, name) for name, votes in tally.items())
        standing.remove(last)


def schulze(ballots: Ballots) -> str:
    prefer = {(a, b): 0 for a, b in permutations(NAMES, 2)}
    for ballot, count in ballots.items():
        below = set(NAMES)
        for name in ballot:
            below.discard(name)
            for rival in below:
                prefer[name, rival] += count
    path = {(a, b): votes if votes > prefer[b, a] else 0 for (a, b), votes in prefer.items()}
    for via, a, b in permutations(NAMES, 3):
        path[a, b] = max(path[a, b], min(path[a, via], path[via, b]))
    return next(a for a in NAMES if all(path[a, b] >= path[b, a] for b in NAMES if b != a))


RULES: list[Callable[[Ballots], str]] = [plurality, borda, instant_runoff, schulze]


def main() -> None:
    chance = uniform_numbers(1867)
    seats = {rule.__name__: dict.fromkeys(NAMES, 0) for rule in RULES}
    unanimous = 0
    for _ in range(250):
        ballots = poll(500, chance)
        winners = {rule.__name__: rule(ballots) for rule in RULES}
        for method, winner in winners.items():
            seats[method][winner] += 1
        if len(set(winners.values())) == 1:
            unanimous += 1
    for method, won in seats.items():
        print(f"{method:<15}", *won.values())
    print("all rules agree in", unanimous)


if __name__ == "__main__":
    main()
