"""Plays Reversi with each side's discs held in one 64-bit board: shifts, masks and counting bits."""

FULL = (1 << 64) - 1
NOT_LEFT = 0xFEFEFEFEFEFEFEFE
NOT_RIGHT = 0x7F7F7F7F7F7F7F7F
CORNERS = 0x8100000000000081
DIRECTIONS = [
    (1, NOT_LEFT),
    (9, NOT_LEFT),
    (-7, NOT_LEFT),
    (-1, NOT_RIGHT),
    (-9, NOT_RIGHT),
    (7, NOT_RIGHT),
    (8, FULL),
    (-8, FULL),
]


def shift(board: int, step: int, mask: int) -> int:
    return (board << step if step > 0 else board >> -step) & mask


def count_bits(board: int) -> int:
    count = 0
    while board:
        board &= board - 1
        count += 1
    return count


def legal_moves(mine: int, theirs: int) -> int:
    empty, moves = ~(mine | theirs) & FULL, 0
    for step, mask in DIRECTIONS:
        run = shift(mine, step, mask) & theirs
        while run:
            run = shift(run, step, mask)
            moves |= run & empty
            run &= theirs
    return moves


def play(mine: int, theirs: int, move: int) -> tuple[int, int]:
    flipped = 0
    for step, mask in DIRECTIONS:
        line, square = 0, shift(move, step, mask)
        while square & theirs:
            line |= square
            square = shift(square, step, mask)
        if square & mine:
            flipped |= line
    assert flipped
    return mine | move | flipped, theirs ^ flipped


def choose(mine: int, theirs: int, moves: int, seed: int) -> int:
    best, best_score = 0, -1000
    while moves:
        move = moves & -moves
        moves ^= move
        gained, left = play(mine, theirs, move)
        replies = legal_moves(left, gained)
        score = (seed >> move.bit_length() % 24 & 3) - count_bits(replies) - 8 * count_bits(replies & CORNERS)
        if move & CORNERS:
            score += 20
        if score > best_score:
            best, best_score = move, score
    return best


def main() -> None:
    seed, margin, fingerprint = 2463534242, 0, 0
    for _ in range(245):
        mine, theirs, side, passes, placed = 0x0810000000, 0x1008000000, 1, 0, 4
        while passes < 2:
            seed ^= seed << 13 & 0xFFFFFFFF
            seed ^= seed >> 17
            seed ^= seed << 5 & 0xFFFFFFFF
            moves = legal_moves(mine, theirs)
            if moves:
                mine, theirs = play(mine, theirs, choose(mine, theirs, moves, seed))
                passes, placed = 0, placed + 1
            else:
                passes += 1
            mine, theirs, side = theirs, mine, -side
        assert not mine & theirs and count_bits(mine | theirs) == placed
        margin += side * (count_bits(mine) - count_bits(theirs))
        fingerprint ^= mine
    print(margin, f"{fingerprint:016x}")


if __name__ == "__main__":
    main()
