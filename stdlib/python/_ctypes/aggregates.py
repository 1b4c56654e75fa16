"""Arrays, structures and unions."""

import sys
from collections.abc import Iterable
from operator import index
from types import GenericAlias
from typing import Any
from weakref import WeakValueDictionary

from .data import Data, DataType, Layout, Reader, Writer, used_layout, view_layout
from .scalars import INTEGER_CODES, WIDE_SIZE, SimpleType, _SimpleCData, before_zero, decode_wide, encode_wide


def scalar_code(cls: Any) -> str:
    return cls._type_ if isinstance(cls, SimpleType) else ""


def gather(item_type: Any, items: list[Any]) -> Any:
    """Gives the value of a slice."""
    code = scalar_code(item_type) if item_type.__base__ is _SimpleCData else ""
    return b"".join(items) if code == "c" else "".join(items) if code == "u" else items


def _read_text(code: str, memory: memoryview) -> bytes | str:
    return before_zero(bytes(memory), 1) if code == "c" else decode_wide(before_zero(bytes(memory), WIDE_SIZE))


def _encode_text(code: str, text: Any) -> bytes:
    if not isinstance(text, bytes if code == "c" else str):
        raise TypeError(
            f"{'bytes' if code == 'c' else 'unicode string'} expected instead of {type(text).__name__} instance"
        )
    return text if isinstance(text, bytes) else encode_wide(text)


def _store_text(code: str, memory: memoryview, data: bytes) -> None:
    data = (data + bytes(1 if code == "c" else WIDE_SIZE))[: len(memory)]
    memory[: len(data)] = data


def _contents(array: Data) -> memoryview:
    return array._b_block_.span(array._b_offset_, array._b_size_)


def _get_text(array: Any) -> bytes | str:
    return _read_text(array._type_._type_, _contents(array))


def _set_text(array: Any, text: Any) -> None:
    code = array._type_._type_
    data = _encode_text(code, text)
    if len(data) > array._b_size_:
        raise ValueError("byte string too long" if code == "c" else "string too long")
    _store_text(code, _contents(array), data)


def _set_raw(array: Data, source: Any) -> None:
    data = bytes(memoryview(source))
    if len(data) > array._b_size_:
        raise ValueError("byte string too long")
    _contents(array)[: len(data)] = data


class ArrayType(DataType):
    _type_: Any

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **keywords: Any) -> None:
        super().__init__(name, bases, namespace, **keywords)
        if bases == (Data,):
            return
        length, item_type = getattr(cls, "_length_", None), getattr(cls, "_type_", None)
        if length is None:
            raise AttributeError("class must define a '_length_' attribute")
        if not isinstance(length, int):
            raise TypeError("The '_length_' attribute must be an integer")
        if length < 0:
            raise ValueError("The '_length_' attribute must not be negative")
        if length > sys.maxsize:
            raise OverflowError("The '_length_' attribute is too large")
        if item_type is None:
            raise AttributeError("class must define a '_type_' attribute")
        if not isinstance(item_type, DataType) or not item_type._b_layout_:
            raise TypeError("_type_ must have storage info")
        item = cls._b_item_ = used_layout(item_type)
        if item.size * length > sys.maxsize:
            raise OverflowError("array too large")
        cls._b_length_ = length
        layout = cls._b_layout_ = view_layout(cls, item.size * length, item.alignment)
        layout.has_pointers = item.has_pointers
        layout.view_format, layout.shape = item.view_format, (length, *item.shape)
        if scalar_code(item_type) in ("c", "u") and "value" not in namespace:
            cls.value = property(_get_text, _set_text)
        if scalar_code(item_type) == "c" and "raw" not in namespace:
            cls.raw = property(lambda array: bytes(_contents(array)), _set_raw)


class Array(Data, metaclass=ArrayType):
    __module__ = "_ctypes"
    __class_getitem__: Any = classmethod(GenericAlias)
    _type_: Any
    _b_item_: Layout
    _b_length_: int

    def __init__(self, *items: Any) -> None:
        for position, item in enumerate(items):
            self[position] = item

    def __len__(self) -> int:
        return self._b_length_

    def _b_place_(self, key: Any) -> int:
        if not hasattr(key, "__index__"):
            raise TypeError("indices must be integers")
        position = index(key)
        if not -self._b_length_ <= position < self._b_length_:
            raise IndexError("invalid index")
        return position % self._b_length_

    def __getitem__(self, key: Any) -> Any:
        if type(key) is not int or not 0 <= key < self._b_length_:
            if isinstance(key, slice):
                return gather(self._type_, [Array.__getitem__(self, at) for at in range(self._b_length_)[key]])
            key = self._b_place_(key)
        item = self._b_item_
        return item.read(self, self._b_offset_ + key * item.size)

    def __setitem__(self, key: Any, value: Any) -> None:
        if type(key) is not int or not 0 <= key < self._b_length_:
            if isinstance(key, slice):
                positions = range(self._b_length_)[key]
                if len(value) != len(positions):
                    raise ValueError("Can only assign sequence of same size")
                for source, target in enumerate(positions):
                    Array.__setitem__(self, target, value[source])
                return
            key = self._b_place_(key)
        item = self._b_item_
        item.write(self, self._b_offset_ + key * item.size, value)

    def __delitem__(self, key: Any) -> None:
        raise TypeError("Array does not support item deletion")


_array_types: WeakValueDictionary[tuple[type, int], ArrayType] = WeakValueDictionary()


def array_of(item_type: type, length: int) -> ArrayType:
    if length < 0:
        raise ValueError(f"Array length must be >= 0, not {length}")
    if known := _array_types.get((item_type, length)):
        return known
    # It belongs to the module that wrote `type * length`.
    namespace = {"_type_": item_type, "_length_": length, "__module__": sys._getframemodulename(2)}
    return _array_types.setdefault(
        (item_type, length), ArrayType(f"{item_type.__name__}_Array_{length}", (Array,), namespace)
    )


class Field:
    __slots__ = ("type", "offset", "size", "read", "write")

    def __init__(self, field_type: Any, offset: int, size: int, read: Reader, write: Writer) -> None:
        self.type = field_type
        self.offset = offset
        self.size = size  # For a bit field, its width times 65536 plus its shift.
        self.read = read
        self.write = write

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self if instance is None else self.read(instance, instance._b_offset_ + self.offset)

    def __set__(self, instance: Any, value: Any) -> None:
        self.write(instance, instance._b_offset_ + self.offset, value)

    def __delete__(self, instance: Any) -> None:
        raise TypeError("can't delete attribute")

    def __repr__(self) -> str:
        width, shift = divmod(self.size, 1 << 16)
        if width and scalar_code(self.type):
            return f"<Field type={self.type.__name__}, ofs={self.offset}:{shift}, bits={width}>"
        return f"<Field type={self.type.__name__}, ofs={self.offset}, size={self.size}>"


def _whole_field(field_type: Any, offset: int) -> Field:
    layout = field_type._b_layout_
    code = scalar_code(field_type._type_) if isinstance(field_type, ArrayType) else ""
    if code not in ("c", "u"):
        return Field(field_type, offset, layout.size, layout.read, layout.write)

    def read(holder: Data, place: int) -> bytes | str:
        return _read_text(code, holder._b_block_.span(place, layout.size))

    def write(holder: Data, place: int, text: Any) -> None:
        if code == "c" and not isinstance(text, bytes):
            raise TypeError(f"expected bytes, {type(text).__name__} found")
        data = before_zero(text, 1) if code == "c" else _encode_text(code, text)
        if len(data) > layout.size:
            noun, length = ("bytes", len(data)) if code == "c" else ("string", len(text))
            raise ValueError(f"{noun} too long ({length}, maximum length {field_type._b_length_})")
        _store_text(code, holder._b_block_.span(place, layout.size), data)

    return Field(field_type, offset, layout.size, read, write)


def _bit_field(field_type: Any, offset: int, width: int, shift: int) -> Field:
    unit = field_type._b_value_
    mask = (1 << width) - 1
    sign = 1 << width - 1 if field_type._type_.islower() else 0

    def read(holder: Data, place: int) -> int:
        return ((unit.read(holder, place) >> shift & mask) ^ sign) - sign

    def write(holder: Data, place: int, value: Any) -> None:
        unit.write(holder, place, unit.read(holder, place) & ~(mask << shift) | (index(value) & mask) << shift)

    if field_type._type_ == "?":  # As in CPython, it takes its whole byte.
        return Field(field_type, offset, (width << 16) + shift, unit.read, unit.write)
    return Field(field_type, offset, (width << 16) + shift, read, write)


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


def _setting(cls: type, name: str) -> int:
    value = getattr(cls, name, 0)
    if not isinstance(value, int) or value < 0:
        raise ValueError(f"{name} must be a non-negative integer")
    return value


def _checked_entries(entries: Any) -> Iterable[tuple[str, Any, int]]:
    if not hasattr(entries, "__len__"):
        raise TypeError("'_fields_' must be a sequence of pairs")
    for position, entry in enumerate(entries):
        if not isinstance(entry, tuple) or len(entry) not in (2, 3) or not isinstance(entry[0], str):
            raise TypeError("'_fields_' must be a sequence of (name, C type) pairs")
        name, field_type, *widths = entry
        if not isinstance(field_type, DataType) or not field_type._b_layout_:
            raise TypeError(f"second item in _fields_ tuple (index {position}) must be a C type")
        size = used_layout(field_type).size
        if widths and scalar_code(field_type) not in [*INTEGER_CODES, "?"]:
            raise TypeError(f"bit fields not allowed for type {field_type.__name__}")
        if widths and not 0 < widths[0] <= 8 * size:
            raise ValueError("number of bits invalid for bit field")
        yield name, field_type, widths[0] if widths else 0


class RecordType(DataType):
    _b_names_: tuple[str, ...] = ()

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **keywords: Any) -> None:
        super().__init__(name, bases, namespace, **keywords)
        if "_abstract_" in namespace or not any(isinstance(base, RecordType) for base in bases):
            return
        inherited = cls._b_layout_ and used_layout(cls)
        cls._b_layout_ = view_layout(cls, inherited.size, inherited.alignment) if inherited else view_layout(cls, 0, 1)
        cls._b_layout_.has_pointers = bool(inherited and inherited.has_pointers)
        if "_fields_" in namespace:
            cls._fields_ = namespace["_fields_"]

    def __setattr__(cls, name: str, value: Any) -> None:
        if name == "_fields_":
            cls._b_lay_out_(value)
        super().__setattr__(name, value)

    def _b_lay_out_(cls, entries: Any) -> None:
        inherited = cls._b_layout_
        if inherited is None:
            raise TypeError("ctypes state is not initialized")
        if inherited.is_final:
            raise AttributeError("_fields_ is final")
        packing = _setting(cls, "_pack_")
        alignment = max(inherited.alignment, _setting(cls, "_align_"))
        size = end = inherited.size
        has_pointers = inherited.has_pointers
        fields = []
        unit_bits = used_bits = 0  # Of the unit that bit fields are filling.
        for name, field_type, width in _checked_entries(entries):
            member = field_type._b_layout_
            member_alignment = min(member.alignment, packing or member.alignment)
            if isinstance(cls, UnionType):
                end = unit_bits = 0
            if width and unit_bits and used_bits + width <= max(unit_bits, 8 * member.size):
                growth = max(8 * member.size - unit_bits, 0)
                end += growth // 8
                unit_bits += growth
            else:
                end = _round_up(end, member_alignment) + member.size
                unit_bits, used_bits = 8 * member.size if width else 0, 0
            if width:
                shift = unit_bits - used_bits - width if hasattr(cls, "_swappedbytes_") else used_bits
                fields.append((name, _bit_field(field_type, end - member.size, width, shift)))
                used_bits += width
            else:
                fields.append((name, _whole_field(field_type, end - member.size)))
            size, alignment = max(size, end), max(alignment, member_alignment)
            has_pointers |= member.has_pointers
        if inherited.is_final:
            raise AttributeError("Structure or union cannot contain itself")
        cls._b_layout_ = view_layout(cls, _round_up(size, alignment), alignment)
        cls._b_layout_.has_pointers = has_pointers
        cls._b_layout_.is_final = True
        cls._b_names_ += tuple(name for name, _ in fields)
        for name, field in fields:
            setattr(cls, name, field)
        for name in getattr(cls, "_anonymous_", ()):
            cls._b_expose_(name, getattr(cls, name), 0)

    def _b_expose_(cls, name: str, anonymous: Any, offset: int) -> None:
        if not isinstance(anonymous, Field):
            raise AttributeError(f"'{name}' is specified in _anonymous_ but not in _fields_")
        offset += anonymous.offset
        for inner_name, *_ in anonymous.type._fields_:
            inner = getattr(anonymous.type, inner_name)
            if inner_name in getattr(anonymous.type, "_anonymous_", ()):
                cls._b_expose_(inner_name, inner, offset)
            else:
                setattr(cls, inner_name, Field(inner.type, offset + inner.offset, inner.size, inner.read, inner.write))


class StructureType(RecordType):
    pass


class UnionType(RecordType):
    pass


class Record(Data):
    __slots__ = ()

    def __init__(self, /, *values: Any, **named: Any) -> None:
        cls: Any = type(self)
        if len(values) > len(cls._b_names_):
            raise TypeError("too many initializers")
        for name, value in zip(cls._b_names_, values, strict=False):
            if name in named:
                raise TypeError(f"duplicate values for field {name!r}")
            setattr(self, name, value)
        for name, value in named.items():
            setattr(self, name, value)


class Structure(Record, metaclass=StructureType):
    __module__ = "_ctypes"
    __slots__ = ()


class Union(Record, metaclass=UnionType):
    __module__ = "_ctypes"
    __slots__ = ()
