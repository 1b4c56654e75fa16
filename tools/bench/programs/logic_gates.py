"""Wires a multiplier from logic gates and simulates its delays: operators that build a graph, and an event wheel."""

from collections.abc import Sequence

WIDTH = 12


class Wire:
    def __init__(self) -> None:
        self.high = False
        self.feeds: list[Gate] = []

    def __and__(self, other: "Wire") -> "Wire":
        return And(self, other).output

    def __or__(self, other: "Wire") -> "Wire":
        return Or(self, other).output

    def __xor__(self, other: "Wire") -> "Wire":
        return Xor(self, other).output


class Gate:
    delay = 1

    def __init__(self, *inputs: Wire) -> None:
        self.inputs = inputs
        self.output = Wire()
        for wire in inputs:
            wire.feeds.append(self)

    def level(self) -> bool:
        raise NotImplementedError


class And(Gate):
    def level(self) -> bool:
        return all(wire.high for wire in self.inputs)


class Or(Gate):
    delay = 2

    def level(self) -> bool:
        return any(wire.high for wire in self.inputs)


class Xor(Gate):
    delay = 3

    def level(self) -> bool:
        first, second = self.inputs
        return first.high != second.high


def adder(left: Sequence[Wire], right: Sequence[Wire]) -> list[Wire]:
    carry = Wire()
    total = []
    for first, second in zip(left, right):
        partial = first ^ second
        total.append(partial ^ carry)
        carry = first & second | partial & carry
    return [*total, carry]


def multiplier(left: Sequence[Wire], right: Sequence[Wire]) -> list[Wire]:
    product = []
    running = [Wire() for _ in left]
    for bit in right:
        lowest, *running = adder(running, [wire & bit for wire in left])
        product.append(lowest)
    return product + running


def settle(changes: list[tuple[Wire, bool]]) -> tuple[int, int]:
    agenda = {0: changes}
    now = flips = 0
    while agenda:
        for wire, high in agenda.pop(now, []):
            if wire.high is not high:
                wire.high = high
                flips += 1
                for gate in wire.feeds:
                    agenda.setdefault(now + gate.delay, []).append((gate.output, gate.level()))
        now += 1
    return now, flips


def main() -> None:
    inputs = [Wire() for _ in range(2 * WIDTH)]
    product = multiplier(inputs[:WIDTH], inputs[WIDTH:])
    correct = slowest = all_flips = 0
    for trial in range(90):
        pattern = trial * 2654435761 % 4**WIDTH
        time, flips = settle([(wire, bool(pattern >> place & 1)) for place, wire in enumerate(inputs)])
        high, low = divmod(pattern, 2**WIDTH)
        correct += int("".join("01"[wire.high] for wire in reversed(product)), 2) == high * low
        slowest = max(slowest, time)
        all_flips += flips
    print(correct, slowest, all_flips)


if __name__ == "__main__":
    main()
