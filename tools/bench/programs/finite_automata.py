"""Makes automata deterministic, minimises them and compares their verdicts: dicts, sets and frozensets."""

ALPHABET = "abc"

Moves = dict[tuple[int, str], set[int]]
Table = list[dict[str, int]]


def make_moves(seed: int, size: int) -> Moves:
    moves: Moves = {}
    for state in range(size):
        for symbol in ALPHABET:
            for _ in range(1 + seed % 2):
                seed = seed * 48271 % 2147483647
                moves.setdefault((state, symbol), set()).add(seed // 8 % size)
    return moves


def follow(moves: Moves, states: frozenset[int], symbol: str) -> frozenset[int]:
    return frozenset(target for state in states for target in moves[state, symbol])


def determinise(moves: Moves, final: set[int]) -> tuple[Table, set[int]]:
    subsets = [frozenset({0})]
    numbers = {subsets[0]: 0}
    table: Table = []
    while len(table) < len(subsets):
        row = {}
        for symbol in ALPHABET:
            target = follow(moves, subsets[len(table)], symbol)
            if target not in numbers:
                numbers[target] = len(subsets)
                subsets.append(target)
            row[symbol] = numbers[target]
        table.append(row)
    return table, {number for subset, number in numbers.items() if subset & final}


def minimise(table: Table, accepting: set[int]) -> tuple[Table, set[int]]:
    groups = {state: int(state in accepting) for state in range(len(table))}
    while True:
        signatures: dict[tuple[int, ...], int] = {}
        refined = {}
        for state, row in enumerate(table):
            signature = (groups[state], *[groups[target] for target in row.values()])
            refined[state] = signatures.setdefault(signature, len(signatures))
        if refined == groups:
            break
        groups = refined
    smaller = [{symbol: signature[i] for i, symbol in enumerate(ALPHABET, 1)} for signature in signatures]
    return smaller, {groups[state] for state in accepting}


def main() -> None:
    before, after, accepted = 0, 0, 0
    for trial in range(31):
        moves, final = make_moves(101 + trial, 18), {5, 17}
        table, accepting = determinise(moves, final)
        before += len(table)
        table, accepting = minimise(table, accepting)
        after += len(table)
        for number in range(20):
            states, state = frozenset({0}), 0
            for place in range(9):
                symbol = ALPHABET[number * 977 // 3**place % 3]
                states, state = follow(moves, states, symbol), table[state][symbol]
            assert bool(states & final) == (state in accepting)
            accepted += state in accepting
    print(before, after, accepted)


if __name__ == "__main__":
    main()
