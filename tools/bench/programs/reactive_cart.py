"""Keeps the totals of a shopping cart current through signals and subscribers: closures and nonlocal state."""

from collections.abc import Callable
from typing import NamedTuple

Listener = Callable[[], None]


class Signal(NamedTuple):
    get: Callable[[], int]
    put: Callable[[int], None]
    subscribe: Callable[[Listener], None]


def signal(value: int) -> Signal:
    listeners: list[Listener] = []

    def get() -> int:
        return value

    def put(new: int) -> None:
        nonlocal value
        if new != value:
            value = new
            for listener in listeners:
                listener()

    return Signal(get, put, listeners.append)


def derived(formula: Callable[..., int], *sources: Signal) -> Signal:
    result = signal(0)

    def refresh() -> None:
        result.put(formula(*[source.get() for source in sources]))

    for source in sources:
        source.subscribe(refresh)
    refresh()
    return result


def bulk_price(threshold: int, percent: int) -> Callable[[int, int], int]:
    def cost(price: int, quantity: int) -> int:
        full = price * quantity
        return full - full * percent // 100 if quantity >= threshold else full

    return cost


def watch_peak(source: Signal) -> Callable[[], tuple[int, int]]:
    changes, peak = 0, source.get()

    def changed() -> None:
        nonlocal changes, peak
        changes += 1
        peak = max(peak, source.get())

    source.subscribe(changed)
    return lambda: (changes, peak)


def main() -> None:
    prices = [signal(199 + 37 * item) for item in range(16)]
    quantities = [signal(1) for _ in prices]
    rules = [bulk_price(3 + item % 4, 5 + item) for item in range(16)]
    lines = [derived(rule, prices[item], quantities[item]) for item, rule in enumerate(rules)]
    sections = [derived(lambda *costs: sum(costs), *lines[first : first + 4]) for first in range(0, 16, 4)]
    goods = derived(lambda *costs: sum(costs), *sections)
    rate = signal(20)
    tax = derived(lambda amount, percent: amount * percent // 100, goods, rate)
    postage = derived(lambda amount: 0 if amount > 30000 else 495, goods)
    total = derived(lambda net, duty, delivery: net + duty + delivery, goods, tax, postage)
    report = watch_peak(total)
    seed = 17
    for edit in range(250000):
        seed = seed * 48271 % 2147483647
        if seed % 5:
            quantities[seed // 5 % 16].put(seed // 100 % 9)
        else:
            prices[seed // 5 % 16].put(100 + seed // 100 % 900)
        if edit % 100 == 0:
            rate.put(5 + seed % 20)
            net = sum(rule(prices[item].get(), quantities[item].get()) for item, rule in enumerate(rules))
            assert total.get() == net + net * rate.get() // 100 + (0 if net > 30000 else 495)
    print(total.get(), *report())


if __name__ == "__main__":
    main()
