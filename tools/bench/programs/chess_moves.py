"""Plays a simplified chess against itself, four plies deep: a board in a string, move generators and pruning."""

from collections.abc import Iterator

NORTH, EAST, SOUTH, WEST = -10, 1, 10, -1
STRAIGHT = (NORTH, EAST, SOUTH, WEST)
DIAGONAL = (NORTH + EAST, SOUTH + EAST, SOUTH + WEST, NORTH + WEST)
STEPS = {
    "N": (-21, -19, -12, -8, 8, 12, 19, 21),
    "B": DIAGONAL,
    "R": STRAIGHT,
    "Q": STRAIGHT + DIAGONAL,
    "K": STRAIGHT + DIAGONAL,
}
WORTH = {".": 0, "p": 100, "n": 300, "b": 320, "r": 500, "q": 900, "k": 20000}
RANKS = ["rnbqkbnr", "p" * 8, *["." * 8] * 4, "P" * 8, "RNBQKBNR"]
OPENING = "#" * 20 + "".join(f"#{rank}#" for rank in RANKS) + "#" * 20
Move = tuple[int, int]


def pawn_targets(board: str, square: int) -> Iterator[int]:
    ahead = square + NORTH
    if board[ahead] == ".":
        yield ahead
        if square > 80 and board[ahead + NORTH] == ".":
            yield ahead + NORTH
    for side in (WEST, EAST):
        if board[ahead + side].islower():
            yield ahead + side


def moves(board: str) -> Iterator[Move]:
    for square, piece in enumerate(board):
        if piece == "P":
            for target in pawn_targets(board, square):
                yield square, target
        elif piece.isupper():
            for step in STEPS[piece]:
                target = square + step
                while board[target] == "." or board[target].islower():
                    yield square, target
                    if board[target] != "." or piece in "NK":
                        break
                    target += step


def remoteness(square: int) -> int:
    rank, file = divmod(square, 10)
    return abs(2 * rank - 11) + abs(2 * file - 9)


def gain(board: str, move: Move) -> int:
    origin, target = move
    return WORTH[board[target]] + remoteness(origin) - remoteness(target)


def play(board: str, move: Move) -> str:
    origin, target = move
    squares = list(board)
    squares[target] = "Q" if board[origin] == "P" and target < 30 else board[origin]
    squares[origin] = "."
    # The side to move is always in capitals, at the bottom.
    return "".join(reversed(squares)).swapcase()


def search(board: str, depth: int, floor: int, ceiling: int) -> tuple[int, Move]:
    best = (0, 0)
    if depth == 0 or "K" not in board:
        return 0, best
    for move in sorted(moves(board), key=lambda move: -gain(board, move)):
        won = gain(board, move)
        score = won - search(play(board, move), depth - 1, won - ceiling, won - floor)[0]
        if score > floor:
            floor, best = score, move
            if floor >= ceiling:
                break
    return floor, best


def main() -> None:
    board = OPENING
    scores: list[int] = []
    while len(scores) < 24 and "K" in board:
        score, move = search(board, 4, -99999, 99999)
        scores.append(score)
        board = play(board, move)
    print(len(scores), scores[-8:])
    print("/".join(board.replace("#", " ").split()))


if __name__ == "__main__":
    main()
