"""Matches buy and sell orders by price and time, and charts the trades: objects in queues and heaps, callbacks."""

import heapq
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Optional

OPENING_PRICES = {"CORN": 4500, "OATS": 3200, "RICE": 1700, "SOYA": 11800}


@dataclass
class Order:
    time: int
    trader: str
    buying: bool
    price: int
    quantity: int
    may_rest: bool = True


class Side:
    def __init__(self, *, highest_first: bool) -> None:
        self.sign = -1 if highest_first else 1
        self.prices: list[int] = []
        self.queues: dict[int, deque[Order]] = {}

    def add(self, order: Order) -> None:
        if order.price not in self.queues:
            self.queues[order.price] = deque()
            heapq.heappush(self.prices, self.sign * order.price)
        self.queues[order.price].append(order)

    def best(self) -> Optional[Order]:
        # Filled and cancelled orders are dropped only when they reach the front.
        while self.prices:
            price = self.sign * self.prices[0]
            queue = self.queues[price]
            while queue and queue[0].quantity == 0:
                queue.popleft()
            if queue:
                return queue[0]
            heapq.heappop(self.prices)
            del self.queues[price]
        return None


class Book:
    def __init__(self, last_price: int) -> None:
        self.last_price = last_price
        self.bids = Side(highest_first=True)
        self.asks = Side(highest_first=False)
        self.listeners: list[Callable[[Order, Order, int, int], None]] = []

    def submit(self, order: Order) -> None:
        own, opposite = (self.bids, self.asks) if order.buying else (self.asks, self.bids)
        while order.quantity and (resting := opposite.best()) is not None:
            buy, sell = (order, resting) if order.buying else (resting, order)
            if buy.price < sell.price:
                break
            quantity = min(buy.quantity, sell.quantity)
            buy.quantity -= quantity
            sell.quantity -= quantity
            self.last_price = resting.price
            for listener in self.listeners:
                listener(buy, sell, resting.price, quantity)
        if order.quantity and order.may_rest:
            own.add(order)


class Chart:
    def __init__(self, period: int) -> None:
        self.period = period
        self.candles: dict[int, dict[str, int]] = {}

    def record(self, buy: Order, sell: Order, price: int, quantity: int) -> None:
        slot = max(buy.time, sell.time) // self.period
        if slot not in self.candles:
            self.candles[slot] = {"low": price, "high": price, "volume": 0, "turnover": 0}
        candle = self.candles[slot]
        candle["low"] = min(candle["low"], price)
        candle["high"] = max(candle["high"], price)
        candle["volume"] += quantity
        candle["turnover"] += price * quantity

    def __str__(self) -> str:
        candles = self.candles.values()
        volume = sum(candle["volume"] for candle in candles)
        average = sum(candle["turnover"] for candle in candles) / volume
        widest = max(candle["high"] - candle["low"] for candle in candles)
        return f"volume {volume:,} average {average / 100:.2f} widest range {widest}"


def random_numbers(seed: int) -> Iterator[int]:
    while True:
        seed = seed * 69621 % 2147483647
        yield seed


def main() -> None:
    cash: defaultdict[str, int] = defaultdict(int)

    def settle(buy: Order, sell: Order, price: int, quantity: int) -> None:
        cash[buy.trader] -= price * quantity
        cash[sell.trader] += price * quantity

    books = {symbol: Book(price) for symbol, price in OPENING_PRICES.items()}
    charts = {symbol: Chart(period=500) for symbol in books}
    for symbol, book in books.items():
        book.listeners += [settle, charts[symbol].record]
    symbols = list(books)
    traders = [f"desk{number:02d}" for number in range(40)]
    chance = random_numbers(1848)
    recent: deque[Order] = deque()
    for time in range(220000):
        book = books[symbols[next(chance) % len(symbols)]]
        buying = next(chance) % 2 == 0
        eagerness = next(chance) % 21 - 11
        order = Order(
            time,
            trader=traders[next(chance) % len(traders)],
            buying=buying,
            price=book.last_price + (eagerness if buying else -eagerness),
            quantity=10 * (1 + next(chance) % 20),
            may_rest=eagerness < 7,
        )
        book.submit(order)
        recent.append(order)
        if len(recent) > 600:
            recent.popleft().quantity = 0
    for symbol, chart in charts.items():
        print(symbol, chart)
    print(max(cash.items(), key=lambda account: account[1]))


if __name__ == "__main__":
    main()
