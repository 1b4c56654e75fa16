"""C's data types, without foreign calls. All memory is reached through memoryviews, so no mistake can crash pycore."""

import _thread
import os
from typing import Any

from .aggregates import Array, Structure, Union
from .data import Data, DataType, Reference, address_in, location_of
from .memory import POINTER_SIZE, UNSUPPORTED, Block
from .pointers import POINTER, CFuncPtr, _Pointer, _pointer_type_cache, cast, pointer
from .scalars import WIDE_SIZE, _SimpleCData, decode_wide, read_terminated

__all__ = [
    "POINTER",
    "Array",
    "CFuncPtr",
    "Structure",
    "Union",
    "_Pointer",
    "_SimpleCData",
    "_pointer_type_cache",
    "pointer",
]
__version__ = "1.1.0"

RTLD_LOCAL = os.RTLD_LOCAL
RTLD_GLOBAL = os.RTLD_GLOBAL
FUNCFLAG_CDECL = 1
FUNCFLAG_PYTHONAPI = 4
FUNCFLAG_USE_ERRNO = 8
FUNCFLAG_USE_LASTERROR = 16
SIZEOF_TIME_T = POINTER_SIZE


class ArgumentError(Exception):
    __module__ = "ctypes"


def dlopen(name: str | None, mode: int = 0) -> int:
    """Opens only the process itself, in which no symbol is ever found."""
    if name is not None:
        raise OSError(f"{name}: cannot load a shared library: {UNSUPPORTED}")
    return 0


def sizeof(item: Any, /) -> int:
    if isinstance(item, Data):
        return item._b_size_
    if isinstance(item, DataType) and item._b_layout_:
        return item._b_layout_.size
    raise TypeError("this type has no size")


def alignment(item: Any, /) -> int:
    if isinstance(item, (Data, DataType)) and item._b_layout_:
        return item._b_layout_.alignment
    raise TypeError("no alignment info")


def byref(item: Any, offset: int = 0, /) -> Reference:
    if not isinstance(item, Data):
        raise TypeError(f"byref() argument must be a ctypes instance, not '{type(item).__name__}'")
    return Reference(item, offset)


def addressof(item: Any, /) -> int:
    if not isinstance(item, Data):
        raise TypeError(f"addressof() argument must be a ctypes instance, not '{type(item).__name__}'")
    return address_in(item)


def resize(item: Any, size: int, /) -> None:
    if not isinstance(item, Data):
        raise TypeError("expected ctypes instance")
    if size < sizeof(type(item)):
        raise ValueError(f"minimum size is {sizeof(type(item))}")
    if not item._b_needsfree_:
        raise ValueError("Memory cannot be resized because this object doesn't own it")
    block = item._b_block_
    block.memory = memoryview(bytearray(block.memory[:size]).ljust(size, b"\0"))
    item._b_size_ = size


_thread_state = _thread._local()


def get_errno() -> int:
    return getattr(_thread_state, "errno", 0)


def set_errno(value: int, /) -> int:
    previous = get_errno()
    _thread_state.errno = value
    return previous


def _unpickle(cls: Any, state: tuple[dict[str, Any], bytes]) -> Any:
    item = cls.__new__(cls)
    item.__setstate__(*state)
    return item


def _span(place: Any, size: int) -> memoryview:
    block, offset = location_of(place)
    return block.span(offset, size)


def _address_of(place: Any) -> int:
    block, offset = location_of(place)
    return block.address() + offset


def _memmove(target: Any, source: Any, count: int) -> int:
    _span(target, count)[:] = _span(source, count)
    return _address_of(target)


def _memset(target: Any, byte: int, count: int) -> int:
    span = _span(target, count)
    span[:] = bytes([byte & 0xFF]) * count
    return _address_of(target)


def _string_at(place: Any, size: int) -> bytes:
    return read_terminated(*location_of(place), 1) if size == -1 else bytes(_span(place, size))


def _wstring_at(place: Any, size: int) -> str:
    if size == -1:
        return decode_wide(read_terminated(*location_of(place), WIDE_SIZE))
    return decode_wide(_span(place, size * WIDE_SIZE))


# Lib makes function pointers of these addresses, which stay valid while the blocks are kept.
_built_in = [Block.standing_for(function) for function in (_memmove, _memset, _string_at, _wstring_at, cast)]
_memmove_addr, _memset_addr, _string_at_addr, _wstring_at_addr, _cast_addr = (block.address() for block in _built_in)
