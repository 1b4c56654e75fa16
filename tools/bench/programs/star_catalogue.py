"""Finds clusters among stars with a k-d tree and union-find: tuples of floats, range queries and sorting by key."""

import math
from operator import itemgetter
from typing import Optional

Star = tuple[float, float, float, int]


class Tree:
    def __init__(self, stars: list[Star], axis: int = 0) -> None:
        stars = sorted(stars, key=itemgetter(axis))
        middle = len(stars) // 2
        self.axis = axis
        self.star = stars[middle]
        self.below = grow(stars[:middle], axis + 1)
        self.above = grow(stars[middle + 1 :], axis + 1)

    def within(self, centre: Star, radius: float, found: list[int]) -> None:
        x, y, z, number = self.star
        if (x - centre[0]) ** 2 + (y - centre[1]) ** 2 + (z - centre[2]) ** 2 <= radius * radius:
            found.append(number)
        offset = centre[self.axis] - self.star[self.axis]
        if self.below and offset <= radius:
            self.below.within(centre, radius, found)
        if self.above and offset >= -radius:
            self.above.within(centre, radius, found)


def grow(stars: list[Star], axis: int) -> Optional[Tree]:
    return Tree(stars, axis % 3) if stars else None


class Groups:
    def __init__(self, count: int) -> None:
        self.parents = list(range(count))
        self.sizes = [1] * count

    def root(self, member: int) -> int:
        while (parent := self.parents[member]) != member:
            self.parents[member] = self.parents[parent]
            member = parent
        return member

    def join(self, first: int, second: int) -> None:
        small, large = sorted((self.root(first), self.root(second)), key=lambda root: self.sizes[root])
        if small != large:
            self.parents[small] = large
            self.sizes[large] += self.sizes[small]


def survey(count: int) -> list[Star]:
    seed = 5

    def uniform(low: float, high: float) -> float:
        nonlocal seed
        seed = seed * 48271 % 2147483647
        return low + (high - low) * seed / 2147483647

    stars = []
    for number in range(count):
        distance = uniform(2, 100)
        angle = number % 4 * math.pi / 2 + distance / 25 + uniform(-0.4, 0.4)
        stars.append((distance * math.cos(angle), distance * math.sin(angle), uniform(-6, 6), number))
    return stars


def main() -> None:
    stars = survey(18000)
    tree = Tree(stars)
    for radius in (0.8, 1.2, 1.6):
        groups = Groups(len(stars))
        for star in stars:
            neighbours: list[int] = []
            tree.within(star, radius, neighbours)
            for neighbour in neighbours:
                if neighbour > star[3]:
                    groups.join(star[3], neighbour)
        sizes = sorted((groups.sizes[root] for root in set(map(groups.root, range(len(stars))))), reverse=True)
        print(radius, len(sizes), sizes[:5])


if __name__ == "__main__":
    main()
