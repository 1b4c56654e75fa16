"""Draws lines and rings, flood-fills, blurs and dithers a grey picture: a bytearray behind __getitem__."""

from collections.abc import Iterator

Point = tuple[int, int]


class Canvas:
    def __init__(self, width: int, height: int, shade: int = 255) -> None:
        self.width = width
        self.height = height
        self.pixels = bytearray([shade]) * (width * height)

    def __contains__(self, point: Point) -> bool:
        x, y = point
        return 0 <= x < self.width and 0 <= y < self.height

    def __getitem__(self, point: Point) -> int:
        x, y = point
        return self.pixels[y * self.width + x]

    def __setitem__(self, point: Point, shade: int) -> None:
        if point in self:
            x, y = point
            self.pixels[y * self.width + x] = max(0, min(255, shade))

    def fill(self, start: Point, shade: int) -> None:
        old = self[start]
        pending = [start] if old != shade else []
        while pending:
            x, y = point = pending.pop()
            if point in self and self[point] == old:
                self[point] = shade
                pending.extend([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)])

    def blurred(self) -> "Canvas":
        result = Canvas(self.width, self.height)
        for y in range(1, self.height - 1):
            for x in range(1, self.width - 1):
                result[x, y] = sum(self[x + dx, y + dy] for dx in (-1, 0, 1) for dy in (-1, 0, 1)) // 9
        return result

    def dither(self) -> None:
        for y in range(self.height):
            for x in range(self.width):
                old = self[x, y]
                self[x, y] = new = 255 if old > 127 else 0
                for neighbour in (x + 1, y), (x, y + 1):
                    if neighbour in self:
                        self[neighbour] += (old - new) // 2


def line(start: Point, end: Point) -> Iterator[Point]:
    (x0, y0), (x1, y1) = start, end
    steps = max(abs(x1 - x0), abs(y1 - y0), 1)
    for step in range(steps + 1):
        yield x0 + (x1 - x0) * step // steps, y0 + (y1 - y0) * step // steps


def ring(centre: Point, radius: int) -> Iterator[Point]:
    x, y = radius, 0
    while x >= y:
        for dx, dy in (x, y), (y, x), (-x, y), (-y, x):
            yield centre[0] + dx, centre[1] + dy
            yield centre[0] - dx, centre[1] - dy
        y += 1
        if x * x + y * y > radius * radius:
            x -= 1


def main() -> None:
    canvas = Canvas(500, 370)
    spots = [(n * n * 37 % canvas.width, n * 101 % canvas.height) for n in range(240)]
    for n in range(40):
        for shape in line(spots[n], spots[n + 40]), ring(spots[n + 80], 10 + n):
            for point in shape:
                canvas[point] = 0
    for n, spot in enumerate(spots):
        if canvas[spot] == 255:
            canvas.fill(spot, 40 + n * 13 % 200)
    print(len(set(canvas.pixels)), sum(canvas.pixels))
    canvas = canvas.blurred()
    canvas.dither()
    print(canvas.pixels.count(0), canvas.pixels[60000:60016].hex())


if __name__ == "__main__":
    main()
