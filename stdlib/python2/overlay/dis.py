"""Disassembles the code of whichever opcode set is active, in 2.7's layout."""

from __future__ import print_function

import _opcode  # type: ignore[import-not-found]
import opcode
import sys
import types
from opcode import *  # noqa: F403

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator  # noqa: F401

__all__ = ["dis", "disassemble", "disco", "distb", "findlabels", "findlinestarts"]
__all__ += opcode.__all__

_have_code = (types.MethodType, types.FunctionType, types.CodeType, type, vars(types)["ClassType"])


def _read_bytes(code):
    # type: (str) -> Iterator[tuple[int, int, int | None, int | None]]
    """Give each instruction's offset, number, argument and jump target. Only `classic` can be read without its code."""
    if _opcode.set_name != "classic":
        raise NotImplementedError("the %s opcode set cannot be read from a string of bytes" % _opcode.set_name)
    offset = high = 0
    while offset < len(code):
        number = ord(code[offset])
        if number < opcode.HAVE_ARGUMENT:
            yield offset, number, None, None
            offset += 1
            continue
        argument = high + ord(code[offset + 1]) + ord(code[offset + 2]) * 256
        high = argument << 16 if number == opcode.EXTENDED_ARG else 0
        target = argument + offset + 3 if number in opcode.hasjrel else argument if number in opcode.hasjabs else None
        yield offset, number, argument, target
        offset += 3


def findlabels(code):
    # type: (Any) -> list[int]
    """Give the offsets that jumps lead to, in a code object or in its co_code."""
    labels = []  # type: list[int]
    for instruction in _opcode.instructions(code) if isinstance(code, types.CodeType) else _read_bytes(code):
        if instruction[-1] is not None and instruction[-1] not in labels:
            labels.append(instruction[-1])
    return labels


def findlinestarts(code):
    # type: (types.CodeType) -> Iterator[tuple[int, int]]
    """Give the offset and number of each line's start."""
    previous = None
    for offset, line in _opcode.lines(code):
        if line != previous:
            yield offset, line
        previous = line


def _print_instruction(start, offset, lasti, labels, name, argument, text, width=20):
    # type: (str, int, int, list[int], str, int | None, str, int) -> None
    fields = [
        "-->" if offset == lasti else "   ",
        ">>" if offset in labels else "  ",
        "%4d" % offset,
        name.ljust(width),
    ]
    if not _opcode.is_wordcode:
        fields.append(text)
    elif argument is not None:
        fields.append("%5d" % argument + (" (%s)" % text if text else ""))
    print(start + " ".join(fields))


def disassemble(co, lasti=-1):
    # type: (types.CodeType, int) -> None
    """Print a code object's instructions, marking the one at `lasti`."""
    handlers = _opcode.handlers(co)
    labels = findlabels(co) + [target for _, _, target, _ in handlers]
    starts = dict(findlinestarts(co))
    for offset, _, name, argument, _, text, _ in _opcode.instructions(co):
        if offset in starts and offset > 0:
            print()
        _print_instruction("%3s " % starts.get(offset, ""), offset, lasti, labels, name, argument, text)
    if handlers:
        print("ExceptionTable:")
    for start, end, target, depth in handlers:
        print("  %d up to %d -> %d [%d]" % (start, end, target, depth))


disco = disassemble


def disassemble_string(code, lasti=-1, varnames=None, names=None, constants=None):
    # type: (str, int, Any, Any, Any) -> None
    """Print the instructions in a string of bytes, looking their arguments up in the tables that are given."""
    labels = findlabels(code)
    tables = [
        (opcode.hasconst, constants and [repr(constant) for constant in constants]),
        (opcode.hasname, names),
        (opcode.haslocal, varnames),
        (opcode.hascompare, opcode.cmp_op),
    ]
    for offset, number, argument, target in _read_bytes(code):
        text = "to %s" % target if number in opcode.hasjrel else ""
        for numbers, table in tables:
            if number in numbers and argument is not None:
                text = table[argument] if table else str(argument)
        _print_instruction("", offset, lasti, labels, opcode.opname[number], argument, text, 15)


def distb(tb=None):
    # type: (Any) -> None
    """Print the code of a traceback's frame, or of the last uncaught exception's innermost one."""
    if tb is None:
        tb = getattr(sys, "last_traceback", None)
        if tb is None:
            raise RuntimeError("no last traceback to disassemble")
        while tb.tb_next:
            tb = tb.tb_next
    disassemble(tb.tb_frame.f_code, tb.tb_lasti)


def dis(x=None):
    # type: (Any) -> None
    """Print the code of a module, class, method, function, code object or string of bytes."""
    if x is None:
        distb()
        return
    if type(x).__name__ == "instance":
        x = x.__class__
    x = getattr(x, "im_func", x)
    x = getattr(x, "func_code", x)
    if hasattr(x, "__dict__"):
        for name, member in sorted(x.__dict__.items()):
            if isinstance(member, _have_code):
                print("Disassembly of %s:" % name)
                dis(member)
                print()
    elif hasattr(x, "co_code"):
        disassemble(x)
    elif isinstance(x, str):
        disassemble_string(x)
    else:
        raise TypeError("don't know how to disassemble %s objects" % type(x).__name__)


def _dis_nested(code):
    # type: (types.CodeType) -> None
    """What `pycore dis` prints: the code, and that which is nested in it."""
    disassemble(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            print("\nDisassembly of %r:" % constant)
            _dis_nested(constant)


if __name__ == "__main__":
    with open(sys.argv[1]) if sys.argv[1:] else sys.stdin as _file:
        dis(compile(_file.read(), _file.name, "exec"))
