"""Folds strands of RNA into the nested pairs that bond most strongly: dynamic programming over intervals."""

BONDS = {("G", "C"): 3, ("C", "G"): 3, ("A", "U"): 2, ("U", "A"): 2, ("G", "U"): 1, ("U", "G"): 1}
MIN_LOOP = 3


def make_strand(seed: int, length: int) -> str:
    bases = []
    for _ in range(length):
        seed = seed * 48271 % 2147483647
        bases.append("ACGU"[seed // 16 % 4])
    return "".join(bases)


def fold(strand: str) -> tuple[int, str]:
    size = len(strand)
    best = [[0] * (size + 1) for _ in range(size + 1)]
    partner: dict[tuple[int, int], int] = {}
    for length in range(MIN_LOOP + 2, size + 1):
        for start in range(size - length + 1):
            end = start + length
            score = best[start + 1][end]
            for other in range(start + MIN_LOOP + 1, end):
                bond = BONDS.get((strand[start], strand[other]))
                if bond is not None:
                    candidate = bond + best[start + 1][other] + best[other + 1][end]
                    if candidate > score:
                        score = candidate
                        partner[start, end] = other
            best[start][end] = score
    shape = ["."] * size
    pending = [(0, size)]
    while pending:
        start, end = pending.pop()
        if (start, end) in partner:
            other = partner[start, end]
            shape[start], shape[other] = "(", ")"
            pending += [(start + 1, other), (other + 1, end)]
        elif start < end:
            pending.append((start + 1, end))
    return best[0][size], "".join(shape)


def strength(strand: str, shape: str) -> int:
    total, opened = 0, []
    for place, mark in enumerate(shape):
        if mark == "(":
            opened.append(strand[place])
        elif mark == ")":
            total += BONDS[opened.pop(), strand[place]]
    assert not opened
    return total


def main() -> None:
    total, pairs = 0, 0
    for sample in range(25):
        strand = make_strand(977 + sample, 110 + sample % 5 * 10)
        score, shape = fold(strand)
        assert score == strength(strand, shape)
        total += score
        pairs += shape.count("(")
    print(total, pairs)


if __name__ == "__main__":
    main()
