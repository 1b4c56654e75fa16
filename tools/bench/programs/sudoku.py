"""Solves sudokus by backtracking on the most constrained cell: search with sets. Also runs on 2.7."""

DIGITS = frozenset(range(1, 10))
UNITS = [(cell // 9, 9 + cell % 9, 18 + cell // 27 * 3 + cell % 9 // 3) for cell in range(81)]


def solve(grid, used):
    # type: (list[int], list[set[int]]) -> bool
    best, choices = -1, DIGITS
    for cell, (row, column, box) in enumerate(UNITS):
        if not grid[cell]:
            free = DIGITS - used[row] - used[column] - used[box]
            if best < 0 or len(free) < len(choices):
                best, choices = cell, free
    if best < 0:
        return True
    for digit in sorted(choices):
        grid[best] = digit
        for unit in UNITS[best]:
            used[unit].add(digit)
        if solve(grid, used):
            return True
        for unit in UNITS[best]:
            used[unit].remove(digit)
    grid[best] = 0
    return False


def digits_by_unit(grid):
    # type: (list[int]) -> list[set[int]]
    used = [set() for _ in range(27)]  # type: list[set[int]]
    for digit, units in zip(grid, UNITS):
        for unit in units if digit else ():
            used[unit].add(digit)
    return used


def main():
    # type: () -> None
    seed, checksum = 1, 0
    for number in range(200):
        grid = []
        for cell in range(81):
            seed = seed * 48271 % 2147483647
            digit = (cell // 9 * 3 + cell // 27 + cell + number) % 9 + 1
            grid.append(digit if seed % 100 < 33 else 0)
        assert solve(grid, digits_by_unit(grid))
        assert all(unit == DIGITS for unit in digits_by_unit(grid))
        checksum += sum(cell * cell * digit for cell, digit in enumerate(grid))
    print(checksum)


if __name__ == "__main__":
    main()
