"""Picks package versions that satisfy every requirement: ordered dataclasses, recursion and exceptions."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Version:
    major: int
    minor: int = 0

    @classmethod
    def parse(cls, text: str) -> Version:
        return cls(*map(int, text.split(".")))

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"


COMPARISONS: dict[str, Callable[[Version, Version], bool]] = {">=": operator.ge, "<": operator.lt, "!=": operator.ne}


class Requirement:
    def __init__(self, text: str) -> None:
        self.name, _, clauses = text.partition(" ")
        self.limits = []
        for clause in clauses.split(","):
            symbol = clause.rstrip("0123456789.")
            self.limits.append((COMPARISONS[symbol], Version.parse(clause[len(symbol) :])))

    def __contains__(self, version: Version) -> bool:
        return all(compare(version, limit) for compare, limit in self.limits)


class Conflict(Exception):
    def __init__(self, package: str) -> None:
        super().__init__(f"no version of {package} fits")
        self.package = package


Index = dict[str, dict[Version, list[Requirement]]]


class Resolver:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.retreats = 0

    def resolve(self, options: dict[str, list[Version]], pinned: dict[str, Version]) -> dict[str, Version]:
        undecided = [name for name in options if name not in pinned]
        if not undecided:
            return pinned
        name = min(undecided, key=lambda package: len(options[package]))
        for version in options[name]:
            try:
                narrowed = self.narrow({**options, name: [version]}, self.index[name][version])
                return self.resolve(narrowed, {**pinned, name: version})
            except Conflict:
                self.retreats += 1
        raise Conflict(name)

    def narrow(self, options: dict[str, list[Version]], needs: list[Requirement]) -> dict[str, list[Version]]:
        for need in needs:
            candidates = options.get(need.name) or sorted(self.index[need.name], reverse=True)
            options[need.name] = [version for version in candidates if version in need]
            if not options[need.name]:
                raise Conflict(need.name)
        return options

    def install_order(self, name: str, pinned: dict[str, Version], done: set[str]) -> Iterator[str]:
        if name not in done:
            done.add(name)
            for need in self.index[name][pinned[name]]:
                yield from self.install_order(need.name, pinned, done)
            yield f"{name}-{pinned[name]}"


class Publisher:
    def __init__(self, seed: int) -> None:
        self.seed = seed

    def below(self, limit: int) -> int:
        self.seed = self.seed * 16807 % 2147483647
        return self.seed % limit

    def requirement(self, name: str, era: int) -> Requirement:
        oldest = max(1, era - self.below(3))
        text = f"{name} >={oldest}.{self.below(3)},<{oldest + 1 + self.below(3)}"
        if self.below(4) == 0:
            text += f",!={oldest}.2"
        return Requirement(text)

    def index(self, size: int) -> Index:
        index: Index = {}
        for number in range(size):
            # Depending only on earlier packages rules out cycles.
            uses = sorted({f"lib{self.below(number)}" for _ in range(min(number, 3))})
            index[f"lib{number}"] = {
                Version(major, minor): [self.requirement(name, era=major) for name in uses]
                for major in range(1, 5)
                for minor in range(3)
            }
        return index


def main() -> None:
    publisher = Publisher(seed=404)
    installed = retreats = checksum = 0
    impossible = []
    for _ in range(28):
        resolver = Resolver(publisher.index(size=18))
        for name in resolver.index:
            try:
                pinned = resolver.resolve(resolver.narrow({}, [Requirement(f"{name} >=3")]), {})
            except Conflict as conflict:
                impossible.append(conflict.package)
                continue
            for release in resolver.install_order(name, pinned, set()):
                installed += 1
                checksum = (checksum * 31 + sum(release.encode())) % 1000003
        retreats += resolver.retreats
    print("installed", installed, "checksum", checksum)
    print("retreats", retreats, "impossible", len(impossible), impossible[:3])


if __name__ == "__main__":
    main()
