"""Pointers to data and to functions."""

import sys
from operator import index
from typing import Any

from .aggregates import Array, gather
from .data import (
    Data,
    DataType,
    Layout,
    Reference,
    incompatible,
    location_of,
    number_in,
    used_layout,
    view,
    view_layout,
)
from .memory import POINTER_SIZE, UNSUPPORTED, Block, find, find_referent


def _pointer_layout(cls: Any) -> Layout:
    def write_other(holder: Data, offset: int, value: Any) -> None:
        if value is None:
            holder._b_block_.store_address(offset, 0)
        elif isinstance(value, Array) and value._type_ is getattr(cls, "_type_", None):
            holder._b_block_.point(offset, value._b_block_, value._b_offset_)
        else:
            raise incompatible(cls, value)

    layout = view_layout(cls, POINTER_SIZE, POINTER_SIZE, write_other)
    layout.has_pointers = layout.is_address = True
    return layout


class PointerType(DataType):
    _type_: Any

    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **keywords: Any) -> None:
        super().__init__(name, bases, namespace, **keywords)
        if bases != (Data,):
            cls._b_layout_ = _pointer_layout(cls)
        if "_type_" in namespace:
            cls.set_type(namespace["_type_"])

    def set_type(cls, target: Any, /) -> None:
        if not isinstance(target, DataType) or not target._b_layout_:
            raise TypeError("_type_ must have storage info" if isinstance(target, type) else "_type_ must be a type")
        cls._type_ = target

    def from_param(cls, value: Any, /) -> Any:
        if isinstance(value, cls._type_):
            return Reference(value, 0)
        if isinstance(value, Reference) and isinstance(value._obj, cls._type_):
            return value
        if value is None or isinstance(value, (Array, _Pointer)) and issubclass(value._type_, cls._type_):
            return value
        return super().from_param(value)


class _Pointer(Data, metaclass=PointerType):
    __module__ = "_ctypes"
    _type_: Any

    def __init__(self, target: Data | None = None, /) -> None:
        if not hasattr(self, "_type_"):
            raise TypeError("Cannot create instance: has no _type_")
        if target is not None:
            self.contents = target

    def __bool__(self) -> bool:
        return number_in(self) != 0

    def _b_target_(self, position: Any) -> Any:
        if not hasattr(position, "__index__"):
            raise TypeError("Pointer indices must be integer")
        size = used_layout(self._type_).size
        block, offset = find(number_in(self))
        offset += index(position) * size
        block.span(offset, size)
        return view(self._type_, block, offset, self)

    @property
    def contents(self) -> Any:
        return self._b_target_(0)

    @contents.setter
    def contents(self, target: Any) -> None:
        if not isinstance(target, Data):
            raise TypeError(f"expected {self._type_.__name__} instead of {type(target).__name__}")
        self._b_block_.point(self._b_offset_, target._b_block_, target._b_offset_)

    def __getitem__(self, key: Any) -> Any:
        if not isinstance(key, slice):
            target = self._b_target_(key)
            return target._b_layout_.read(target, target._b_offset_)
        step = 1 if key.step is None else index(key.step)
        if step == 0:
            raise ValueError("slice step cannot be zero")
        if key.start is None and step < 0:
            raise ValueError("slice start is required for step < 0")
        if key.stop is None:
            raise ValueError("slice stop is required")
        return gather(self._type_, [_Pointer.__getitem__(self, at) for at in range(key.start or 0, key.stop, step)])

    def __setitem__(self, position: int, value: Any) -> None:
        target = self._b_target_(position)
        target._b_layout_.write(target, target._b_offset_, value)

    def __delitem__(self, position: int) -> None:
        raise TypeError("Pointer does not support item deletion")


_pointer_type_cache: dict[Any, Any] = {}


def POINTER(target: Any, /) -> Any:
    if target in _pointer_type_cache:
        return _pointer_type_cache[target]
    if isinstance(target, str):  # Its type is set later.
        incomplete = PointerType(f"LP_{target}", (_Pointer,), {})
        return _pointer_type_cache.setdefault(id(incomplete), incomplete)
    if not isinstance(target, type):
        raise TypeError("must be a ctypes type")
    namespace = {"_type_": target, "__module__": sys._getframemodulename(1)}
    return _pointer_type_cache.setdefault(target, PointerType(f"LP_{target.__name__}", (_Pointer,), namespace))


def pointer(target: Any, /) -> Any:
    return POINTER(type(target))(target)


def cast(source: Any, _: Any, cls: Any) -> Any:
    if not isinstance(cls, DataType) or not cls._b_layout_ or not cls._b_layout_.is_address:
        name = cls.__name__ if isinstance(cls, type) else type(cls).__name__
        raise TypeError(f"cast() argument 2 must be a pointer type, not {name}")
    result = Data.__new__(cls)
    if isinstance(source, Data) and source._b_layout_.is_address:
        result._b_block_.copy_from(0, source._b_block_, source._b_offset_, POINTER_SIZE)
    elif source is None or isinstance(source, int):
        result._b_block_.store_address(0, source or 0)
    else:
        result._b_block_.point(0, *location_of(source))
    return result


class FunctionType(DataType):
    def __init__(cls, name: str, bases: tuple[type, ...], namespace: dict[str, Any], **keywords: Any) -> None:
        super().__init__(name, bases, namespace, **keywords)
        if bases != (Data,):
            cls._b_layout_ = _pointer_layout(cls)


class CFuncPtr(Data, metaclass=FunctionType):
    """Can point to a Python callable, which is then called with the arguments as they are."""

    __module__ = "_ctypes"

    def __init__(self, target: Any = 0, parameter_flags: Any = None, /) -> None:
        if isinstance(target, tuple):
            raise AttributeError(f"undefined symbol: {target[0]}: {UNSUPPORTED}")
        if isinstance(target, int):
            self._b_block_.store_address(self._b_offset_, target)
        elif callable(target):
            self._b_block_.point(self._b_offset_, Block.standing_for(target))
        else:
            raise TypeError("argument must be callable or integer function address")

    def __bool__(self) -> bool:
        return number_in(self) != 0

    def __call__(self, *arguments: Any) -> Any:
        return find_referent(number_in(self))(*arguments)
