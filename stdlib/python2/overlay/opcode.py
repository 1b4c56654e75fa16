"""The names and numbers of the active opcode set."""

from _opcode import opcodes as _opcodes  # type: ignore[import-not-found]

__all__ = [
    "EXTENDED_ARG",
    "HAVE_ARGUMENT",
    "cmp_op",
    "hascompare",
    "hasconst",
    "hasfree",
    "hasjabs",
    "hasjrel",
    "haslocal",
    "hasname",
    "opmap",
    "opname",
]

_table = _opcodes()


def _having(kind):
    # type: (str) -> list[int]
    return [number for number, _, kinds in _table if kind in kinds]


opmap = {name: number for number, name, _ in _table}
opname = ["<%d>" % _number for _number in range(max(255, *opmap.values()) + 1)]
for _name, _number in opmap.items():
    opname[_number] = _name

cmp_op = ("<", "<=", "==", "!=", ">", ">=", "in", "not in", "is", "is not", "exception match", "BAD")

hascompare = _having("compare")
hasconst = _having("const")
hasfree = _having("free")
hasjabs = _having("jabs")
hasjrel = _having("jrel")
haslocal = _having("local")
hasname = _having("name")

HAVE_ARGUMENT = min(number for number, _, kinds in _table if kinds)
EXTENDED_ARG = opmap.get("EXTENDED_ARG", -1)
