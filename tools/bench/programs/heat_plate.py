"""Relaxes the temperature of a plate to its steady state: floats in nested lists. Also runs on 2.7."""


def exact(row, column):
    # type: (int, int) -> float
    return (row * row - column * column + 3 * row * column) / 100.0


def relax(plate, weight):
    # type: (list[list[float]], float) -> float
    largest = 0.0
    for y in range(1, len(plate) - 1):
        above, row, below = plate[y - 1], plate[y], plate[y + 1]
        for x in range(1, len(row) - 1):
            change = 0.25 * (above[x] + below[x] + row[x - 1] + row[x + 1]) - row[x]
            row[x] += weight * change
            if abs(change) > largest:
                largest = abs(change)
    return largest


def main():
    # type: () -> None
    size = 82
    edges = (0, size - 1)
    plate = [[exact(y, x) if y in edges or x in edges else 0.0 for x in range(size)] for y in range(size)]
    sweeps = 1
    while relax(plate, 1.9) > 1e-10:
        sweeps += 1
    assert all(abs(plate[y][x] - exact(y, x)) < 1e-6 for y in range(size) for x in range(size))
    print("%d %.4f" % (sweeps, plate[size // 2][size // 2]))


if __name__ == "__main__":
    main()
