"""Packs messages with canonical Huffman codes and unpacks them: bit streams, a heap of nodes and table look-ups."""

import heapq
from collections import Counter
from typing import Optional

WORDS = ("the", "ship", "left", "harbour", "at", "dawn", "with", "42", "crates", "of", "quinces,", "wax", "and", "Jam.")


class Node:
    def __init__(self, weight: int, symbol: int, children: Optional[tuple["Node", "Node"]] = None) -> None:
        self.weight = weight
        self.symbol = symbol
        self.children = children

    def __lt__(self, other: "Node") -> bool:
        return (self.weight, self.symbol) < (other.weight, other.symbol)

    def depths(self, depth: int = 0) -> list[tuple[int, int]]:
        if self.children is None:
            return [(depth, self.symbol)]
        left, right = self.children
        return left.depths(depth + 1) + right.depths(depth + 1)


class BitWriter:
    def __init__(self) -> None:
        self.data = bytearray()
        self.held = 0
        self.count = 0

    def write(self, length: int, bits: int) -> None:
        self.held = self.held << length | bits
        self.count += length
        while self.count >= 8:
            self.count -= 8
            self.data.append(self.held >> self.count)
            self.held &= (1 << self.count) - 1

    def finish(self) -> bytes:
        self.write(-self.count % 8, 0)
        return bytes(self.data)


def choose_codes(message: bytes) -> dict[int, tuple[int, int]]:
    heap = [Node(weight, symbol) for symbol, weight in Counter(message).items()]
    heapq.heapify(heap)
    while len(heap) > 1:
        left, right = heapq.heappop(heap), heapq.heappop(heap)
        heapq.heappush(heap, Node(left.weight + right.weight, min(left.symbol, right.symbol), (left, right)))
    codes = {}
    code = previous = 0
    for length, symbol in sorted(heap[0].depths()):
        code <<= length - previous
        codes[symbol] = (length, code)
        code += 1
        previous = length
    return codes


def unpack(packed: bytes, codes: dict[int, tuple[int, int]], size: int) -> bytes:
    symbols = {code: symbol for symbol, code in codes.items()}
    message = []
    length = bits = 0
    for byte in packed:
        for shift in range(7, -1, -1):
            length += 1
            bits = bits << 1 | byte >> shift & 1
            symbol = symbols.get((length, bits))
            if symbol is not None:
                message.append(symbol)
                length = bits = 0
    return bytes(message[:size])


def main() -> None:
    seed = 7
    plain_size = packed_size = intact = 0
    for number in range(400):
        words = []
        for _ in range(200 + number * 29 % 600):
            seed = (seed * 1103515245 + 12345) % 2**31
            words.append(WORDS[(seed >> 12) % len(WORDS)])
        message = " ".join(words).encode()
        codes = choose_codes(message)
        writer = BitWriter()
        for symbol in message:
            writer.write(*codes[symbol])
        packed = writer.finish()
        intact += unpack(packed, codes, len(message)) == message
        plain_size += len(message)
        packed_size += len(packed)
    print(intact, plain_size, packed_size, f"{packed_size / plain_size:.1%}")


if __name__ == "__main__":
    main()
