import contextlib
import dataclasses
import symtable
import typing


@dataclasses.dataclass(order=True, frozen=True, slots=True)
class Item[T]:
    key: T
    tags: list[str] = dataclasses.field(default_factory=list, compare=False)
    count: typing.ClassVar[int] = 0


class Pair(typing.NamedTuple):
    left: int
    right: "str | None" = None


class Options(typing.TypedDict, total=False):
    name: typing.Required[str]
    size: int


@typing.runtime_checkable
class Sized(typing.Protocol):
    def __len__(self) -> int: ...


print(sorted([Item(2), Item[int](1, ["a"])]), dataclasses.asdict(dataclasses.replace(Item(1), key=3)), Item.__match_args__)
print(Pair(1), typing.get_type_hints(Pair), Options.__required_keys__, isinstance([], Sized), isinstance(1, Sized))


@contextlib.contextmanager
def section(name):
    print("open", name)
    try:
        yield name
    finally:
        print("close", name)


with contextlib.suppress(KeyError), contextlib.ExitStack() as stack:
    print([stack.enter_context(section(name)) for name in "ab"])
    raise KeyError


def show(table, indent=""):
    print(indent + table.get_name(), table.get_type(), table.get_lineno(), table.is_nested())
    for symbol in sorted(table.get_symbols(), key=symtable.Symbol.get_name):
        print(indent, symbol)
    for child in table.get_children():
        show(child, indent + "  ")


show(symtable.symtable("import a.b\ndef f(p, *q):\n global g\n class C:\n  p = 1\n  m = lambda s: (p for g in q)", "<text>", "exec"))
