"""Ray-traces shiny marbles on a chequered floor: named-tuple vectors, duck typing, floats and recursion."""

from math import floor, inf, sqrt
from typing import NamedTuple, Protocol


class Vector(NamedTuple):
    x: float
    y: float
    z: float

    def dot(self, other: "Vector") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def along(self, direction: "Vector", distance: float) -> "Vector":
        return Vector(self.x + direction.x * distance, self.y + direction.y * distance, self.z + direction.z * distance)

    def unit(self) -> "Vector":
        length = sqrt(self.dot(self))
        return Vector(self.x / length, self.y / length, self.z / length)


SUN = Vector(-1.0, 2.0, -1.0).unit()


class Shape(Protocol):
    shine: float

    def distance(self, origin: Vector, direction: Vector) -> float: ...

    def surface(self, point: Vector) -> tuple[Vector, float]: ...


class Marble:
    shine = 0.45

    def __init__(self, centre: Vector, radius: float, shade: float) -> None:
        self.centre = centre
        self.radius = radius
        self.shade = shade

    def distance(self, origin: Vector, direction: Vector) -> float:
        offset = self.centre.along(origin, -1.0)
        nearest = offset.dot(direction)
        gap = self.radius * self.radius - offset.dot(offset) + nearest * nearest
        return nearest - sqrt(gap) if gap > 0 and nearest > 0 else inf

    def surface(self, point: Vector) -> tuple[Vector, float]:
        return point.along(self.centre, -1.0).unit(), self.shade


class Floor:
    shine = 0.0

    def distance(self, origin: Vector, direction: Vector) -> float:
        return -origin.y / direction.y if direction.y < 0 else inf

    def surface(self, point: Vector) -> tuple[Vector, float]:
        return Vector(0.0, 1.0, 0.0), 0.9 if (floor(point.x) + floor(point.z)) % 2 else 0.3


def trace(scene: list[Shape], origin: Vector, direction: Vector, bounces: int = 3) -> float:
    hit, nearest = None, inf
    for shape in scene:
        distance = shape.distance(origin, direction)
        if distance < nearest:
            hit, nearest = shape, distance
    if hit is None:
        return 0.2 + 0.5 * direction.y
    point = origin.along(direction, nearest)
    normal, shade = hit.surface(point)
    point = point.along(normal, 1e-6)
    lit = all(shape.distance(point, SUN) == inf for shape in scene)
    light = shade * (0.15 + (0.85 * max(0.0, normal.dot(SUN)) if lit else 0.0))
    if hit.shine and bounces:
        mirrored = direction.along(normal, -2 * direction.dot(normal))
        light += hit.shine * (trace(scene, point, mirrored, bounces - 1) - light)
    return light


def main() -> None:
    scene: list[Shape] = [Marble(Vector(n * 1.3 - 3.2, 0.7, 4.0 + n % 3), 0.7, 0.4 + n / 10) for n in range(6)]
    scene.append(Floor())
    eye, size = Vector(0.0, 1.6, -1.0), 236
    picture = [
        [int(255 * trace(scene, eye, Vector(x / size - 0.5, 0.3 - y / size, 0.8).unit())) for x in range(size)]
        for y in range(size)
    ]
    for row in picture[size // 4 :: size // 8]:
        print("".join(" .:-=+*#%@"[level * 10 // 256] for level in row[::4]))
    print(sum(map(sum, picture)))


if __name__ == "__main__":
    main()
