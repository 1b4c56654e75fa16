"""Solves a small take-away game and counts coin changes by plain recursion: calls. Also runs on 2.7."""


def first_player_wins(left, right):
    # type: (int, int) -> bool
    """A move takes any number from one pile, or the same number from both."""
    wins = False
    for taken in range(1, left + 1):
        wins = not first_player_wins(left - taken, right) or wins
    for taken in range(1, right + 1):
        wins = not first_player_wins(left, right - taken) or wins
    for taken in range(1, min(left, right) + 1):
        wins = not first_player_wins(left - taken, right - taken) or wins
    return wins


def count_changes(amount, coins, kinds):
    # type: (int, list[int], int) -> int
    if amount == 0:
        return 1
    if amount < 0 or kinds == 0:
        return 0
    return count_changes(amount, coins, kinds - 1) + count_changes(amount - coins[kinds - 1], coins, kinds)


def main():
    # type: () -> None
    losing = [(left, right) for right in range(8) for left in range(right + 1) if not first_player_wins(left, right)]
    golden_ratio = (1 + 5**0.5) / 2
    assert all(left == int((right - left) * golden_ratio) for left, right in losing)

    amount, coins = 360, [1, 5, 10, 25, 50]
    table = [1] + [0] * amount
    for coin in coins:
        for total in range(coin, amount + 1):
            table[total] += table[total - coin]
    assert count_changes(amount, coins, len(coins)) == table[amount]
    print("%s %d" % (losing, table[amount]))


if __name__ == "__main__":
    main()
