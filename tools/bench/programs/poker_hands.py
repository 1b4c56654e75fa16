"""Deals poker tables and finds each player's best five cards: named tuples, sorting and comparing tuples."""

from collections import Counter
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

FACES = "23456789TJQKA"
ACE = 14


class Card(NamedTuple):
    rank: int
    suit: str

    def __str__(self) -> str:
        return FACES[self.rank - 2] + self.suit


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    TRIPS = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    QUADS = 7
    STRAIGHT_FLUSH = 8


Strength = tuple[Category, tuple[int, ...]]

CATEGORY_OF_SHAPE: dict[tuple[int, ...], Category] = {
    (4, 1): Category.QUADS,
    (3, 2): Category.FULL_HOUSE,
    (3, 1, 1): Category.TRIPS,
    (2, 2, 1): Category.TWO_PAIR,
    (2, 1, 1, 1): Category.PAIR,
}


class Deck:
    def __init__(self, seed: int) -> None:
        self.seed = seed
        self.cards: list[Card] = []

    def shuffle(self) -> None:
        cards = [Card(rank, suit) for suit in "cdhs" for rank in range(2, ACE + 1)]
        for i in range(len(cards) - 1, 0, -1):
            self.seed = self.seed * 48271 % 2147483647
            j = self.seed % (i + 1)
            cards[i], cards[j] = cards[j], cards[i]
        self.cards = cards

    def deal(self, count: int) -> list[Card]:
        return [self.cards.pop() for _ in range(count)]


def strength(hand: tuple[Card, ...]) -> Strength:
    counts: dict[int, int] = {}
    for card in hand:
        counts[card.rank] = counts.get(card.rank, 0) + 1
    ranks = tuple(sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True))
    if len(ranks) < 5:
        return CATEGORY_OF_SHAPE[tuple(counts[rank] for rank in ranks)], ranks
    if ranks == (ACE, 5, 4, 3, 2):
        ranks = (5, 4, 3, 2, 1)  # The ace may also play low.
    flush = len({card.suit for card in hand}) == 1
    if ranks[0] - ranks[-1] == 4:
        return (Category.STRAIGHT_FLUSH if flush else Category.STRAIGHT), ranks
    return (Category.FLUSH if flush else Category.HIGH_CARD), ranks


def best_strength(cards: list[Card]) -> Strength:
    return max(strength(hand) for hand in combinations(cards, 5))


def starting_hand(hole: list[Card]) -> str:
    low, high = sorted(hole)
    name = str(high)[0] + str(low)[0]
    if low.rank == high.rank:
        return name
    return name + ("s" if low.suit == high.suit else "o")


def main() -> None:
    deck = Deck(seed=2718)
    chips = [0] * 6
    winning_categories: Counter[Category] = Counter()
    winning_starts: Counter[str] = Counter()
    for _ in range(2600):
        deck.shuffle()
        holes = [deck.deal(2) for _ in chips]
        board = deck.deal(5)
        strengths = [best_strength(hole + board) for hole in holes]
        best = max(strengths)
        winners = [seat for seat, held in enumerate(strengths) if held == best]
        winning_categories[best[0]] += 1
        for seat in winners:
            chips[seat] += 60 // len(winners)
            winning_starts[starting_hand(holes[seat])] += 1
    print(chips)
    print(" ".join(f"{category.name.lower()}={count}" for category, count in sorted(winning_categories.items())))
    print(winning_starts.most_common(4))


if __name__ == "__main__":
    main()
