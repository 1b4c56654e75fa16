"""Defines what a large application does as it loads: dataclasses, enum, namedtuple, abc, typing and functools."""

import abc
import collections
import dataclasses
import enum
import functools
import inspect
import typing

Item = typing.TypeVar("Item")


def define_model() -> int:
    class Status(enum.Enum):
        DRAFT = enum.auto()
        SENT = enum.auto()
        PAID = enum.auto()

    class Access(enum.IntFlag):
        READ = 1
        WRITE = 2

    @dataclasses.dataclass(order=True)
    class Record:
        key: int
        name: str = ""
        status: Status = Status.DRAFT
        parts: typing.Optional[list[str]] = dataclasses.field(default=None, compare=False)

    class Store(abc.ABC, typing.Generic[Item]):
        @abc.abstractmethod
        def load(self, key: int, *, access: Access = Access.READ) -> Item: ...

    class RecordStore(Store[Record]):
        def load(self, key: int, *, access: Access = Access.READ) -> Record:
            return Record(key)

    @functools.singledispatch
    def size(value: object) -> int:
        return 1

    size.register(Record, lambda record: len(dataclasses.fields(record)))
    Span = collections.namedtuple("Span", "start stop step")
    store = RecordStore()
    parameters = inspect.signature(store.load).bind(7, access=Access.READ | Access.WRITE).arguments
    return size(store.load(1)) + len(typing.get_type_hints(Record)) + len(parameters) + sum(Span(1, 2, len(Status)))


def main() -> None:
    print(sum(define_model() for _ in range(520)))


if __name__ == "__main__":
    main()
