"""Numbers, characters, and the pointers that read as Python values."""

import math
from operator import index
from struct import Struct, calcsize
from typing import Any

from .data import Data, DataType, Layout, copy_into, view_layout
from .memory import POINTER_SIZE, Block, find, find_referent

CODES = "cbBhHiIlLdfuzZqQP?Ovg"
INTEGER_CODES = "bBhHiIlLqQ"
WIDE_SIZE = 4
EXTENDED = Struct("<QH6x")  # The x87's long double: a significand, then a sign and a biased exponent.
EXTENDED_BIAS = 16383
EXTENDED_SPECIAL = 0x7FFF


def encode_wide(text: str) -> bytes:
    return text.encode("utf-32-le", "surrogatepass")


def decode_wide(data: bytes | memoryview) -> str:
    return str(data, "utf-32-le", "surrogatepass")


def before_zero(data: bytes, unit: int) -> bytes:
    end = data.find(bytes(unit))
    while end > 0 and end % unit:
        end = data.find(bytes(unit), end + 1)
    return data if end < 0 else data[:end]


def read_terminated(block: Block, offset: int, unit: int) -> bytes:
    block.span(offset, 0)
    size = 64
    while len(text := before_zero(bytes(block.memory[offset : offset + size]), unit)) == size:
        size *= 4
    return text


def _to_float(value: Any) -> float:
    return math.ldexp(value, 0)  # Unlike float(), it refuses text.


def _numeric(code: str, order: str) -> Layout:
    size = calcsize(code)
    codec = Struct(order + {"l": "q", "L": "Q"}.get(code, code))
    unpack_from, pack_into = codec.unpack_from, codec.pack_into
    modulus = 1 << 8 * size
    lowest = -modulus // 2 if code.islower() else 0
    limit = lowest + modulus

    def read(holder: Data, offset: int) -> Any:
        return unpack_from(holder._b_block_.memory, offset)[0]

    def write_integer(holder: Data, offset: int, value: Any) -> None:
        if type(value) is not int or not lowest <= value < limit:
            value = (index(value) - lowest) % modulus + lowest
        pack_into(holder._b_block_.memory, offset, value)

    def write_float(holder: Data, offset: int, value: Any) -> None:
        if type(value) is not float:
            value = _to_float(value)
        try:
            pack_into(holder._b_block_.memory, offset, value)
        except OverflowError:
            pack_into(holder._b_block_.memory, offset, value * math.inf)

    def write_bool(holder: Data, offset: int, value: Any) -> None:
        pack_into(holder._b_block_.memory, offset, bool(value))

    def write_char(holder: Data, offset: int, value: Any) -> None:
        if isinstance(value, (bytes, bytearray)) and len(value) == 1:
            value = value[0]
        if not isinstance(value, int) or not 0 <= value < 256:
            raise TypeError("one character bytes, bytearray or integer expected")
        holder._b_block_.memory[offset] = value

    writers = {"f": write_float, "d": write_float, "?": write_bool, "c": write_char}
    layout = Layout(size, size, read, writers.get(code, write_integer))
    layout.view_format = code if order == "=" else ""
    return layout


def _read_wide_char(holder: Data, offset: int) -> str:
    return decode_wide(holder._b_block_.span(offset, WIDE_SIZE))


def _write_wide_char(holder: Data, offset: int, value: Any) -> None:
    if not isinstance(value, str):
        raise TypeError(f"unicode string expected instead of {type(value).__name__} instance")
    if len(value) != 1:
        raise TypeError("one character unicode string expected")
    holder._b_block_.span(offset, WIDE_SIZE)[:] = encode_wide(value)


def _variant_bool() -> Layout:
    """Windows's VARIANT_BOOL, which ctypes.wintypes declares everywhere."""
    short = _numeric("h", "=")
    return Layout(
        short.size,
        short.alignment,
        lambda holder, offset: short.read(holder, offset) != 0,
        lambda holder, offset, value: short.write(holder, offset, -bool(value)),
    )


def _read_extended(holder: Data, offset: int) -> float:
    significand, top = EXTENDED.unpack_from(holder._b_block_.memory, offset)
    exponent = top & EXTENDED_SPECIAL
    if exponent == EXTENDED_SPECIAL and significand % (1 << 63):
        return math.nan
    try:
        magnitude = math.ldexp(significand, exponent - EXTENDED_BIAS - 63)
    except OverflowError:
        magnitude = math.inf
    return -magnitude if top >> 15 else magnitude


def _write_extended(holder: Data, offset: int, value: Any) -> None:
    value = _to_float(value)
    if math.isfinite(value):
        fraction, exponent = math.frexp(abs(value))
        significand, top = int(math.ldexp(fraction, 64)), exponent - 1 + EXTENDED_BIAS if value else 0
    else:
        significand, top = (3 if math.isnan(value) else 2) << 62, EXTENDED_SPECIAL
    EXTENDED.pack_into(holder._b_block_.memory, offset, significand, top | (math.copysign(1, value) < 0) << 15)


def _addressing(code: str) -> Layout:
    def read(holder: Data, offset: int) -> Any:
        address = holder._b_block_.load_address(offset)
        if code == "O":
            if not address:
                raise ValueError("PyObject is NULL")
            return find_referent(address)
        if not address or code == "P":
            return address or None
        if code == "z":
            return read_terminated(*find(address), 1)
        return decode_wide(read_terminated(*find(address), WIDE_SIZE))

    def write(holder: Data, offset: int, value: Any) -> None:
        block = holder._b_block_
        if code == "O":
            block.point(offset, Block.standing_for(value))
        elif value is None or isinstance(value, int):
            block.store_address(offset, value or 0)
        elif code == "z" and isinstance(value, bytes):
            block.point(offset, Block.holding(value + b"\0"))
        elif code == "Z" and isinstance(value, str):
            block.point(offset, Block.holding(encode_wide(value + "\0")))
        elif code == "P":
            raise TypeError(f"'{type(value).__name__}' object cannot be interpreted as an integer")
        else:
            expected = "bytes" if code == "z" else "unicode string"
            raise TypeError(f"{expected} or integer address expected instead of {type(value).__name__} instance")

    layout = Layout(POINTER_SIZE, POINTER_SIZE, read, write)
    layout.has_pointers = layout.is_address = True
    return layout


def _value_layout(code: str, order: str) -> Layout:
    if code in "zZPO":
        return _addressing(code)
    if code == "u":
        return Layout(WIDE_SIZE, WIDE_SIZE, _read_wide_char, _write_wide_char)
    if code == "v":
        return _variant_bool()
    if code == "g":
        return Layout(EXTENDED.size, EXTENDED.size, _read_extended, _write_extended)
    return _numeric(code, order)


def _member_layout(cls: Any, plain: Layout) -> Layout:
    """A member of type c_int reads as an int, and one of a subclass of c_int as an instance."""
    write_value, size = plain.write, plain.size

    def write(holder: Data, offset: int, value: Any) -> None:
        if type(value) is not int and isinstance(value, cls):
            copy_into(holder, offset, value, size)
        else:
            write_value(holder, offset, value)

    read = plain.read if cls.__base__ is _SimpleCData else view_layout(cls, size, size).read
    layout = Layout(size, plain.alignment, read, write)
    layout.view_format = plain.view_format
    layout.has_pointers = layout.is_address = plain.is_address
    return layout


class SimpleType(DataType):
    _type_: str
    __ctype_le__: "SimpleType"
    __ctype_be__: "SimpleType"
    _b_order_ = "="

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **keywords: Any) -> None:
        super().__init__(name, bases, namespace, **keywords)
        if bases == (Data,):
            return
        code = getattr(cls, "_type_", None)
        if code is None:
            raise AttributeError("class must define a '_type_' attribute")
        if not isinstance(code, str):
            raise TypeError("class must define a '_type_' string attribute")
        if len(code) != 1:
            raise ValueError("class must define a '_type_' attribute which must be a string of length 1")
        if code not in CODES:
            raise AttributeError(
                "class must define a '_type_' attribute which must be\n"
                f"a single character string containing one of '{CODES}'."
            )
        cls._b_value_ = _value_layout(code, cls._b_order_)
        cls._b_layout_ = _member_layout(cls, cls._b_value_)
        if code in INTEGER_CODES + "fd" and cls._b_order_ == "=":
            swapped = type(cls)(name + "_be", bases, {**namespace, "_b_order_": ">"})
            cls.__ctype_le__ = swapped.__ctype_le__ = cls
            cls.__ctype_be__ = swapped.__ctype_be__ = swapped

    def from_param(cls, value: Any, /) -> Any:
        if isinstance(value, cls):
            return value
        return cls.from_param(value._as_parameter_) if hasattr(value, "_as_parameter_") else cls(value)


class _SimpleCData(Data, metaclass=SimpleType):
    __module__ = "_ctypes"
    _b_value_: Layout

    def __init__(self, *values: Any) -> None:
        if len(values) > 1:
            raise TypeError(f"__init__ expected at most 1 argument, got {len(values)}")
        if values:
            self._b_value_.write(self, self._b_offset_, values[0])

    @property
    def value(self) -> Any:
        return self._b_value_.read(self, self._b_offset_)

    @value.setter
    def value(self, value: Any) -> None:
        self._b_value_.write(self, self._b_offset_, value)

    def __bool__(self) -> bool:
        return any(self._b_block_.span(self._b_offset_, self._b_size_))

    def __repr__(self) -> str:
        if type(self).__base__ is not _SimpleCData:
            return f"<{type(self).__name__} object at {id(self):#x}>"
        return f"{type(self).__name__}({self.value!r})"
