"""Divides an estate among its nearest wells and surveys the plots: polygon geometry, floats and small objects."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator


class Point:
    __slots__ = ("x", "y")

    def __init__(self, x: float, y: float) -> None:
        self.x = x
        self.y = y

    def distance_to(self, other: Point) -> float:
        return math.sqrt((self.x - other.x) ** 2 + (self.y - other.y) ** 2)

    def towards(self, other: Point, fraction: float) -> Point:
        return Point(self.x + (other.x - self.x) * fraction, self.y + (other.y - self.y) * fraction)


def turn(origin: Point, a: Point, b: Point) -> float:
    return (a.x - origin.x) * (b.y - origin.y) - (a.y - origin.y) * (b.x - origin.x)


class Polygon:
    """Convex, with its corners in anticlockwise order."""

    def __init__(self, corners: list[Point]) -> None:
        self.corners = corners

    @classmethod
    def around(cls, points: list[Point]) -> Polygon:
        def half_hull(ordered: Iterable[Point]) -> list[Point]:
            chain: list[Point] = []
            for point in ordered:
                while len(chain) >= 2 and turn(chain[-2], chain[-1], point) <= 0:
                    chain.pop()
                chain.append(point)
            return chain[:-1]

        west_to_east = sorted(points, key=lambda point: (point.x, point.y))
        return cls(half_hull(west_to_east) + half_hull(reversed(west_to_east)))

    def edges(self) -> Iterator[tuple[Point, Point]]:
        return zip(self.corners, self.corners[1:] + self.corners[:1])

    def __contains__(self, point: Point) -> bool:
        return all(turn(a, b, point) >= 0 for a, b in self.edges())

    @property
    def perimeter(self) -> float:
        return math.fsum(a.distance_to(b) for a, b in self.edges())

    def area_and_centre(self) -> tuple[float, Point]:
        doubled = x = y = 0.0
        for a, b in self.edges():
            cross = a.x * b.y - b.x * a.y
            doubled += cross
            x += (a.x + b.x) * cross
            y += (a.y + b.y) * cross
        return doubled / 2, Point(x / (3 * doubled), y / (3 * doubled))

    def nearer_to(self, well: Point, rival: Point) -> Polygon:
        middle = well.towards(rival, 0.5)
        dx, dy = rival.x - well.x, rival.y - well.y

        def overshoot(point: Point) -> float:
            return (point.x - middle.x) * dx + (point.y - middle.y) * dy

        kept = []
        for a, b in self.edges():
            over_a, over_b = overshoot(a), overshoot(b)
            if over_a <= 0:
                kept.append(a)
            if over_a * over_b < 0:
                kept.append(a.towards(b, over_a / (over_a - over_b)))
        return Polygon(kept)


def parcel(estate: Polygon, well: Point, wells: list[Point]) -> Polygon:
    plot = estate
    for rival in sorted((other for other in wells if other is not well), key=well.distance_to):
        reach = max(well.distance_to(corner) for corner in plot.corners)
        if well.distance_to(rival) > 2 * reach:
            break  # No rival this far away can claim any of the plot.
        plot = plot.nearer_to(well, rival)
    return plot


def scatter(count: int, seed: int) -> list[Point]:
    points = []
    for _ in range(count):
        seed = seed * 48271 % 2147483647
        east, north = divmod(seed % 10**8, 10**4)
        points.append(Point(east / 10, north / 16))
    return points


def main() -> None:
    for seed in (1785, 1862, 1909):
        estate = Polygon.around(scatter(40, seed))
        wells = [point for point in scatter(100, seed * 7) if point in estate]
        for _ in range(52):
            plots = [parcel(estate, well, wells) for well in wells]
            surveys = [plot.area_and_centre() for plot in plots]
            wells = [centre for _, centre in surveys]
        areas = [area for area, _ in surveys]
        assert math.isclose(math.fsum(areas), estate.area_and_centre()[0])
        fence = (math.fsum(plot.perimeter for plot in plots) + estate.perimeter) / 2
        print(f"{len(plots)} plots of {min(areas):.0f} to {max(areas):.0f} square metres, {fence:.1f} m of fence")


if __name__ == "__main__":
    main()
