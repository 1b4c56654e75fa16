"""Blocks of memory, and the addresses that stand for places in them.

An address is not the machine's. It is a block's number, then an offset, so that following a pointer can check both.
"""

from itertools import count
from struct import Struct
from typing import Any
from weakref import WeakValueDictionary

UNSUPPORTED = "pycore's ctypes does not support foreign calls or raw addresses"
ADDRESS = Struct("Q")
POINTER_SIZE = ADDRESS.size
OFFSET_BITS = 36
# The lowest of these gives an address above any that a process really has.
BLOCK_NUMBERS = range(1 << (48 - OFFSET_BITS), 1 << (63 - OFFSET_BITS))

_blocks: WeakValueDictionary[int, "Block"] = WeakValueDictionary()
_serial = count()


class Block:
    __slots__ = ("memory", "targets", "referent", "_number", "__weakref__")
    referent: Any

    def __init__(self, memory: memoryview) -> None:
        self.memory = memory
        self.targets: dict[int, Block] | None = None  # What the pointer at each offset keeps alive.
        self._number = 0

    @classmethod
    def holding(cls, contents: bytes) -> "Block":
        return cls(memoryview(bytearray(contents)))

    @classmethod
    def standing_for(cls, referent: Any) -> "Block":
        """Makes an empty block, whose address stands for a Python object."""
        block = cls.holding(b"")
        block.referent = referent
        return block

    def address(self) -> int:
        while not self._number:
            number = BLOCK_NUMBERS[next(_serial) % len(BLOCK_NUMBERS)]
            if _blocks.setdefault(number, self) is self:
                self._number = number
        return self._number << OFFSET_BITS

    def span(self, offset: int, size: int) -> memoryview:
        if not 0 <= offset <= offset + size <= len(self.memory):
            raise ValueError(f"{size} bytes at offset {offset} lie outside an object of {len(self.memory)} bytes")
        return self.memory[offset : offset + size]

    def load_address(self, offset: int) -> int:
        return ADDRESS.unpack_from(self.memory, offset)[0]

    def store_address(self, offset: int, address: int) -> None:
        ADDRESS.pack_into(self.memory, offset, address % (1 << 8 * POINTER_SIZE))

    def point(self, offset: int, target: "Block", target_offset: int = 0) -> None:
        self.store_address(offset, target.address() + target_offset)
        self._keep(offset, target)

    def copy_from(self, offset: int, source: "Block", source_offset: int, size: int) -> None:
        self.memory[offset : offset + size] = source.span(source_offset, size)
        if not source.targets:
            return
        places = range(source_offset, source_offset + size)
        candidates = places if size < len(source.targets) else source.targets
        kept = [(place, source.targets[place]) for place in candidates if place in places and place in source.targets]
        for place, target in kept:
            self._keep(place - source_offset + offset, target)

    def _keep(self, offset: int, target: "Block") -> None:
        if self.targets is None:
            self.targets = {}
        self.targets[offset] = target


def find(address: int) -> tuple[Block, int]:
    if not address:
        raise ValueError("NULL pointer access")
    block = _blocks.get(address >> OFFSET_BITS)
    if block is None:
        raise NotImplementedError(f"no live ctypes object lies at {address:#x}, and {UNSUPPORTED}")
    return block, address % (1 << OFFSET_BITS)


def find_referent(address: int) -> Any:
    block, _ = find(address)
    if not hasattr(block, "referent"):
        raise NotImplementedError(f"no Python object lies at {address:#x}, and {UNSUPPORTED}")
    return block.referent
