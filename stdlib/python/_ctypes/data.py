"""What every C type and its instances have in common."""

from collections.abc import Callable
from operator import index
from typing import Any

from .memory import UNSUPPORTED, Block, find

# These take the object that holds the memory, and an offset in its block.
type Reader = Callable[[Any, int], Any]
type Writer = Callable[[Any, int, Any], None]


class Layout:
    """How the values of one type lie in memory."""

    __slots__ = ("size", "alignment", "read", "write", "has_pointers", "is_address", "is_final", "view_format", "shape")

    def __init__(self, size: int, alignment: int, read: Reader, write: Writer) -> None:
        self.size = size
        self.alignment = alignment
        self.read = read
        self.write = write
        self.has_pointers = False
        self.is_address = False
        self.is_final = False  # A structure's fields cannot be given once it has been used.
        self.view_format = ""  # If memoryview can show it as items of this shape, not bytes.
        self.shape: tuple[int, ...] = ()


class DataType(type):
    _b_layout_: Any = None  # None for the abstract classes.

    def __mul__(cls, length: int) -> Any:
        from .aggregates import array_of

        return array_of(cls, index(length))

    __rmul__ = __mul__

    def from_param(cls, value: Any, /) -> Any:
        if isinstance(value, cls):
            return value
        if hasattr(value, "_as_parameter_"):
            return cls.from_param(value._as_parameter_)
        raise TypeError(f"expected {cls.__name__} instance instead of {type(value).__name__}")

    def from_address(cls, address: int, /) -> Any:
        if not isinstance(address, int):
            raise TypeError("integer expected")
        block, offset = find(address)
        block.span(offset, used_layout(cls).size)
        return view(cls, block, offset)

    def from_buffer(cls, source: Any, offset: int = 0, /) -> Any:
        memory = memoryview(source)
        if memory.readonly:
            raise TypeError("underlying buffer is not writable")
        if not memory.c_contiguous:
            raise TypeError("underlying buffer is not C contiguous")
        _check_room(cls, memory, offset)
        if isinstance(source, Data):
            return view(cls, source._b_block_, source._b_offset_ + offset)
        return view(cls, Block(memory.cast("B") if memory.nbytes else memoryview(bytearray())), offset)

    def from_buffer_copy(cls, source: Any, offset: int = 0, /) -> Any:
        with memoryview(source) as memory:
            size = _check_room(cls, memory, offset)
            item = Data.__new__(cls)
            if size:
                item._b_block_.memory[:] = memory.cast("B")[offset : offset + size]
        return item

    def in_dll(cls, library: Any, name: str, /) -> Any:
        raise ValueError(f"undefined symbol: {name}: {UNSUPPORTED}")


class Data:
    """The base of all instances. Its own attributes have the form _b_NAME_, which leaves other names to fields."""

    __slots__ = ("_b_block_", "_b_offset_", "_b_size_", "_b_base_", "_b_needsfree_")
    _b_block_: Block
    _b_offset_: int
    _b_size_: int
    _b_base_: Any
    _b_needsfree_: int
    _b_layout_: Any = None

    def __new__(cls: Any, *args: Any, **kwargs: Any) -> Any:
        self = view(cls, Block(memoryview(bytearray(used_layout(cls).size))), 0)
        self._b_needsfree_ = 1
        return self

    def __hash__(self) -> int:
        raise TypeError("unhashable type")

    def __buffer__(self, flags: int) -> memoryview:
        layout = self._b_layout_
        memory = self._b_block_.span(self._b_offset_, self._b_size_)
        if layout.view_format and self._b_size_ == layout.size > 0:
            return memory.cast(layout.view_format, layout.shape)
        return memory

    def __reduce__(self) -> Any:
        from . import _unpickle

        if self._b_layout_.has_pointers:
            raise ValueError("ctypes objects containing pointers cannot be pickled")
        return _unpickle, (type(self), (self.__dict__, bytes(self._b_block_.span(self._b_offset_, self._b_size_))))

    def __setstate__(self, attributes: dict[str, Any], contents: bytes) -> None:
        contents = contents[: self._b_size_]
        self._b_block_.span(self._b_offset_, len(contents))[:] = contents
        self.__dict__.update(attributes)


class Reference:
    """What byref() gives."""

    def __init__(self, item: Data, offset: int) -> None:
        self._obj = item
        self._offset = index(offset)

    def __repr__(self) -> str:
        return f"<cparam 'P' ({address_in(self._obj) + self._offset:#x})>"


def used_layout(cls: Any) -> Layout:
    layout = cls._b_layout_
    if layout is None:
        raise TypeError("abstract class")
    layout.is_final = True
    return layout


def view(cls: Any, block: Block, offset: int, base: Data | None = None) -> Any:
    item = object.__new__(cls)
    item._b_block_ = block
    item._b_offset_ = offset
    item._b_size_ = cls._b_layout_.size
    item._b_base_ = base
    item._b_needsfree_ = 0
    return item


def copy_into(holder: Data, offset: int, item: Data, size: int) -> None:
    holder._b_block_.copy_from(offset, item._b_block_, item._b_offset_, size)


def view_layout(cls: Any, size: int, alignment: int, write_other: Writer | None = None) -> Layout:
    """For a type whose values are read as instances that share the memory."""

    def read(holder: Data, offset: int) -> Any:
        return view(cls, holder._b_block_, offset, holder)

    def write(holder: Data, offset: int, value: Any) -> None:
        if isinstance(value, cls):
            copy_into(holder, offset, value, size)
        elif isinstance(value, Data) and not write_other:
            raise incompatible(cls, value)
        elif write_other:
            write_other(holder, offset, value)
        elif isinstance(value, tuple):
            copy_into(holder, offset, _construct(cls, value), size)
        else:
            raise incompatible(cls, value)

    return Layout(size, alignment, read, write)


def incompatible(cls: type, value: Any) -> TypeError:
    if isinstance(value, Data):
        return TypeError(f"incompatible types, {type(value).__name__} instance instead of {cls.__name__} instance")
    return TypeError(f"expected {cls.__name__} instance, got {type(value).__name__}")


def address_in(item: Data) -> int:
    return item._b_block_.address() + item._b_offset_


def location_of(value: Any) -> tuple[Block, int]:
    """Gives the place that a value means when it is passed as a `void *`."""
    if isinstance(value, Reference):
        return value._obj._b_block_, value._obj._b_offset_ + value._offset
    if isinstance(value, Data) and not value._b_layout_.is_address:
        return value._b_block_, value._b_offset_
    if isinstance(value, bytes):
        return Block.holding(value + b"\0"), 0
    if isinstance(value, str):
        return Block.holding((value + "\0").encode("utf-32-le", "surrogatepass")), 0
    return find(number_in(value))


def number_in(value: Any) -> int:
    """Gives the address that a pointer, an int or None holds."""
    if isinstance(value, Data):
        return value._b_block_.load_address(value._b_offset_)
    return 0 if value is None else index(value)


def _construct(cls: type, arguments: tuple[Any, ...]) -> Any:
    try:
        return cls(*arguments)
    except Exception as error:
        raise RuntimeError(f"({cls.__name__}) {type(error).__name__}: {error}") from None


def _check_room(cls: Any, memory: memoryview, offset: int) -> int:
    size = used_layout(cls).size
    if offset < 0:
        raise ValueError("offset cannot be negative")
    if size > memory.nbytes - offset:
        raise ValueError(f"Buffer size too small ({memory.nbytes} instead of at least {size + offset} bytes)")
    return size
