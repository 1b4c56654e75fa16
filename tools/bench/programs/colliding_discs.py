"""Bounces discs in a box with an immutable vector class: small objects, operators, floats. Also runs on 2.7."""


class Vector(object):
    def __init__(self, x, y):
        # type: (float, float) -> None
        self.x = x
        self.y = y

    def __add__(self, other):
        # type: (Vector) -> Vector
        return Vector(self.x + other.x, self.y + other.y)

    def __sub__(self, other):
        # type: (Vector) -> Vector
        return Vector(self.x - other.x, self.y - other.y)

    def __mul__(self, factor):
        # type: (float) -> Vector
        return Vector(self.x * factor, self.y * factor)

    def dot(self, other):
        # type: (Vector) -> float
        return self.x * other.x + self.y * other.y


class Disc(object):
    def __init__(self, position, velocity):
        # type: (Vector, Vector) -> None
        self.position = position
        self.velocity = velocity

    def move(self, time, size):
        # type: (float, float) -> None
        self.position = self.position + self.velocity * time
        at, speed = self.position, self.velocity
        if at.x < 0 and speed.x < 0 or at.x > size and speed.x > 0:
            self.velocity = speed = Vector(-speed.x, speed.y)
        if at.y < 0 and speed.y < 0 or at.y > size and speed.y > 0:
            self.velocity = Vector(speed.x, -speed.y)

    def collide(self, other):
        # type: (Disc) -> bool
        gap = other.position - self.position
        distance_squared = gap.dot(gap)
        if distance_squared > 1.0:
            return False
        approach = (self.velocity - other.velocity).dot(gap)
        if approach <= 0:
            return False
        impulse = gap * (approach / distance_squared)
        self.velocity = self.velocity - impulse
        other.velocity = other.velocity + impulse
        return True


def energy(discs):
    # type: (list[Disc]) -> float
    return sum(disc.velocity.dot(disc.velocity) for disc in discs)


def main():
    # type: () -> None
    discs = [Disc(Vector(n % 6 * 2.0, n // 6 * 2.0), Vector(n * 7 % 5 - 1.9, n * 3 % 7 - 3.1)) for n in range(36)]
    before = energy(discs)
    collisions = 0
    for _ in range(3000):
        for index, disc in enumerate(discs):
            disc.move(0.02, 12.0)
            for other in discs[:index]:
                collisions += disc.collide(other)
    assert collisions > 0 and abs(energy(discs) - before) < 1e-6
    print("%d %.4f" % (collisions, before))


if __name__ == "__main__":
    main()
