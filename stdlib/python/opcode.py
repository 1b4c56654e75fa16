"""The names and numbers of the active opcode set."""

from _opcode import opcodes as _opcodes  # type: ignore[import-not-found]

__all__ = [
    "EXTENDED_ARG",
    "HAVE_ARGUMENT",
    "cmp_op",
    "hasarg",
    "hascompare",
    "hasconst",
    "hasexc",
    "hasfree",
    "hasjabs",
    "hasjrel",
    "hasjump",
    "haslocal",
    "hasname",
    "opmap",
    "opname",
]

_table = _opcodes()


def _having(kind: str) -> list[int]:
    return [number for number, _, kinds in _table if kind in kinds]


opmap: dict[str, int] = {name: number for number, name, _ in _table}
opname = [f"<{number}>" for number in range(max(255, *opmap.values()) + 1)]
for _name, _number in opmap.items():
    opname[_number] = _name

cmp_op = ("<", "<=", "==", "!=", ">", ">=", "in", "not in", "is", "is not")

hasarg = [number for number, _, kinds in _table if kinds]
hascompare = _having("compare")
hasconst = _having("const")
hasfree = _having("free")
hasjabs = _having("jabs")
hasjrel = _having("jrel")
hasjump = sorted(hasjabs + hasjrel)
haslocal = _having("local")
hasname = _having("name")
hasexc: list[int] = []  # Handlers are in a table, so no opcode sets one up.

HAVE_ARGUMENT = min(hasarg)
EXTENDED_ARG = opmap.get("EXTENDED_ARG", -1)
