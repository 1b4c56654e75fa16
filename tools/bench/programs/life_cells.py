"""Plays the Game of Life on an unbounded board: tuples in sets and dicts. Also runs on 2.7."""

OFFSETS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def step(alive):
    # type: (set[tuple[int, int]]) -> set[tuple[int, int]]
    neighbours = {}  # type: dict[tuple[int, int], int]
    for x, y in alive:
        for dx, dy in OFFSETS:
            cell = (x + dx, y + dy)
            neighbours[cell] = neighbours.get(cell, 0) + 1
    return {cell for cell, count in neighbours.items() if count == 3 or count == 2 and cell in alive}


def main():
    # type: () -> None
    alive = {(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)}
    total = 0
    for generation in range(1, 3001):
        alive = step(alive)
        total += len(alive)
        # The R-pentomino is known to settle at 116 cells.
        assert generation < 1103 or len(alive) == 116
    print(total)


if __name__ == "__main__":
    main()
