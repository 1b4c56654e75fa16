"""Disassembles the code of whichever opcode set is active."""

from __future__ import annotations

import _opcode  # type: ignore[import-not-found]
import io
import opcode
import sys
from collections import namedtuple
from dis import COMPILER_FLAG_NAMES
from opcode import *  # noqa: F403
from types import CodeType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import TracebackType
    from typing import Any, TextIO

__all__ = [
    "Bytecode",
    "Instruction",
    "Positions",
    "code_info",
    "dis",
    "disassemble",
    "disco",
    "distb",
    "findlabels",
    "findlinestarts",
    "get_instructions",
    "show_code",
]
__all__ += opcode.__all__

__name__ = "dis"  # Where its functions and classes say that they are.

_NAME_WIDTH = 20
_ARGUMENT_WIDTH = 5

Positions = namedtuple("Positions", "lineno end_lineno col_offset end_col_offset", defaults=[None, None, None, None])


class Instruction(
    namedtuple(
        "Instruction",
        "opname opcode arg argval argrepr offset start_offset starts_line line_number is_jump_target positions "
        "jump_target",
    )
):
    """One instruction. `argval` is the constant, name or offset that `arg` stands for."""

    __slots__ = ()

    @property
    def oparg(self) -> int | None:
        return None if self.arg is None else int(self.arg)

    @property
    def baseopcode(self) -> int:
        return int(self.opcode)

    @property
    def baseopname(self) -> str:
        return str(self.opname)

    def _text(self, line_width: int = 3, offset_width: int = 4, *, is_current: bool = False) -> str:
        line = self.line_number if self.starts_line and self.line_number is not None else ""
        fields = [
            f"{line:>{line_width}}",
            "-->" if is_current else "   ",
            ">>" if self.is_jump_target else "  ",
            f"{self.offset:>{offset_width}}",
            f"{self.opname:<{_NAME_WIDTH}}",
        ]
        if not _opcode.is_wordcode:
            fields.append(self.argrepr)
        elif self.arg is not None:
            fields.append(f"{self.arg:>{_ARGUMENT_WIDTH}}" + (f" ({self.argrepr})" if self.argrepr else ""))
        return " ".join(fields).rstrip()

    def __str__(self) -> str:
        return self._text()


def _find_code(subject: Any) -> Any:
    subject = getattr(subject, "__func__", subject)
    for attribute in "__code__", "gi_code", "ag_code", "cr_code":
        if hasattr(subject, attribute):
            return getattr(subject, attribute)
    if isinstance(subject, str):
        try:
            return compile(subject, "<dis>", "eval")
        except SyntaxError:
            pass
        return compile(subject, "<dis>", "exec")
    return subject


def _get_code_object(subject: object) -> CodeType:
    code = _find_code(subject)
    if not isinstance(code, CodeType):
        raise TypeError(f"don't know how to disassemble {type(code).__name__} objects")
    return code


def findlinestarts(code: CodeType) -> Iterator[tuple[int, int | None]]:
    """Give the offset and number of each line's start."""
    previous: int | None = -1
    for start, _, line in code.co_lines():
        if line != previous:
            yield start, line
        previous = line


def findlabels(code: object) -> list[int]:
    """Give the offsets that jumps lead to. It takes code, since bytes alone cannot be read under every set."""
    targets = (target for *_, target in _opcode.instructions(_get_code_object(code)) if target is not None)
    return list(dict.fromkeys(targets))


def get_instructions(
    x: object, *, first_line: int | None = None, show_caches: bool | None = None, adaptive: bool = False
) -> Iterator[Instruction]:
    """Give the instructions of a function, method, generator, code object or source text."""
    code = _get_code_object(x)
    shift = 0 if first_line is None else first_line - code.co_firstlineno
    starts = {max(offset, 0) for offset, _ in findlinestarts(code)}
    positions = list(code.co_positions())
    targets = {*findlabels(code), *(target for _, _, target, _ in _opcode.handlers(code))}
    instructions = []
    prefix_start = None
    for offset, number, name, argument, meaning, text, target in _opcode.instructions(code):
        position = Positions(*positions[offset // 2])
        line = None if position.lineno is None else position.lineno + shift
        start = offset if prefix_start is None else prefix_start
        prefix_start = start if number == opcode.EXTENDED_ARG else None
        instructions.append(
            Instruction(
                name, number, argument, meaning, text, offset, start, offset in starts, line, offset in targets,
                position, target,
            )
        )  # fmt: skip
    return iter(instructions)


def _print_listing(code: CodeType, current: int, first_line: int | None, file: TextIO | None) -> None:
    instructions = list(get_instructions(code, first_line=first_line))
    line_width = max(3, *(len(str(each.line_number or 0)) for each in instructions))
    offset_width = max(4, len(str(instructions[-1].offset)))
    for each in instructions:
        if each.starts_line and each.offset > 0:
            print(file=file)
        print(each._text(line_width, offset_width, is_current=each.offset == current), file=file)
    if handlers := _opcode.handlers(code):
        print("ExceptionTable:", file=file)
        for start, end, target, depth in handlers:
            print(f"  {start} to {end - 2} -> {target} [{depth}]", file=file)


def disassemble(
    co: CodeType,
    lasti: int = -1,
    *,
    file: TextIO | None = None,
    show_caches: bool = False,
    adaptive: bool = False,
    show_offsets: bool = False,
) -> None:
    """Print a code object's instructions, marking the one at `lasti`."""
    _print_listing(co, lasti, None, file)


disco = disassemble


def _innermost(traceback: TracebackType) -> TracebackType:
    while traceback.tb_next:
        traceback = traceback.tb_next
    return traceback


def distb(tb: TracebackType | None = None, *, file: TextIO | None = None, **options: bool) -> None:
    """Print the code of a traceback's frame, or of the last uncaught exception's innermost one."""
    if tb is None:
        tb = sys.last_exc.__traceback__ if hasattr(sys, "last_exc") else getattr(sys, "last_traceback", None)
        if tb is None:
            raise RuntimeError("no last traceback to disassemble")
        tb = _innermost(tb)
    disassemble(tb.tb_frame.f_code, tb.tb_lasti, file=file, **options)


def dis(x: object = None, *, file: TextIO | None = None, depth: int | None = None, **options: bool) -> None:
    """Print the code of a class, module or anything that get_instructions() takes, and the code nested in it."""
    if x is None:
        distb(None, file=file, **options)
        return
    subject = _find_code(x)
    if hasattr(subject, "__dict__"):
        for name, member in sorted(vars(subject).items()):
            if isinstance(member, type) or (not isinstance(member, str) and isinstance(_find_code(member), CodeType)):
                print(f"Disassembly of {name}:", file=file)
                dis(member, file=file, depth=depth, **options)
                print(file=file)
        return
    code = _get_code_object(subject)
    disassemble(code, file=file, **options)
    for constant in code.co_consts:
        if isinstance(constant, CodeType) and (depth is None or depth > 0):
            print(f"\nDisassembly of {constant!r}:", file=file)
            dis(constant, file=file, depth=depth and depth - 1, **options)


_dis_nested = dis  # What `pycore dis` calls, in every dialect.


def pretty_flags(flags: int) -> str:
    """Give the names of the bits of co_flags."""
    bits = [1 << position for position in range(32) if flags >> position & 1]
    return ", ".join(COMPILER_FLAG_NAMES.get(bit, hex(bit)) for bit in bits) or hex(flags)


def code_info(x: object) -> str:
    """Give the details of a code object as text."""
    code = _get_code_object(x)
    facts = {
        "Name:": code.co_name,
        "Filename:": code.co_filename,
        "Argument count:": code.co_argcount,
        "Positional-only arguments:": code.co_posonlyargcount,
        "Kw-only arguments:": code.co_kwonlyargcount,
        "Number of locals:": code.co_nlocals,
        "Stack size:": code.co_stacksize,
        "Flags:": pretty_flags(code.co_flags),
    }
    tables = {
        "Constants:": tuple(map(repr, code.co_consts)),
        "Names:": code.co_names,
        "Variable names:": code.co_varnames,
        "Free variables:": code.co_freevars,
        "Cell variables:": code.co_cellvars,
    }
    lines = [f"{label:<18} {fact}" for label, fact in facts.items()]
    for label, items in tables.items():
        if items:
            lines += [label, *(f"{position:4}: {item}" for position, item in enumerate(items))]
    return "\n".join(lines)


def show_code(co: object, *, file: TextIO | None = None) -> None:
    """Print what code_info() gives."""
    print(code_info(co), file=file)


class Bytecode:
    """The instructions of a piece of code, to iterate over or to format."""

    def __init__(
        self, x: object, *, first_line: int | None = None, current_offset: int | None = None, **options: bool
    ) -> None:
        self.codeobj = _get_code_object(x)
        self.first_line = self.codeobj.co_firstlineno if first_line is None else first_line
        self.current_offset = current_offset
        self._subject = x

    @classmethod
    def from_traceback(cls, tb: TracebackType, **options: bool) -> Bytecode:
        tb = _innermost(tb)
        return cls(tb.tb_frame.f_code, first_line=None, current_offset=tb.tb_lasti, **options)

    def __iter__(self) -> Iterator[Instruction]:
        return get_instructions(self.codeobj, first_line=self.first_line)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._subject!r})"

    def info(self) -> str:
        return code_info(self.codeobj)

    def dis(self) -> str:
        text = io.StringIO()
        _print_listing(self.codeobj, -1 if self.current_offset is None else self.current_offset, self.first_line, text)
        return text.getvalue()


# modulefinder calls these two.
def _find_imports(co: CodeType) -> Iterator[tuple[str, int, tuple[str, ...] | None]]:
    constants = []
    for each in get_instructions(co):
        if each.opname == "LOAD_CONST":
            constants.append(each.argval)
        elif each.opname == "IMPORT_NAME":
            yield each.argval, constants[-2], constants[-1]
        elif each.opname == "INTRINSIC" and "ImportName" in each.argrepr:
            yield constants[-1], constants[-3], constants[-2]


def _find_store_names(co: CodeType) -> Iterator[str]:
    return (each.argval for each in get_instructions(co) if each.opname in {"STORE_NAME", "STORE_GLOBAL"})


def main() -> None:
    import argparse

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("infile", nargs="?", type=argparse.FileType("rb"), default="-")
    with parser.parse_args().infile as file:
        dis(compile(file.read(), file.name, "exec"))
