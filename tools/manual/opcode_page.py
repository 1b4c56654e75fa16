"""Writes the tables of docs/opcodes.md from the opcodes' declarations, as the pycore on PATH reports them."""

import ast
import re
import subprocess
from collections.abc import Iterable
from typing import Any


def ask(function: str, *variant: str) -> Any:
    code = f"import _opcode; print(_opcode.{function}())"
    return ast.literal_eval(subprocess.check_output(["pycore", *variant, "-c", code], text=True))


def table(heads: list[str], rows: Iterable[list[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def running_opcodes(declarations: list[Any]) -> str:
    rows = (
        [f"`{name}`", f"`{operands}`" if operands else "", "yes" if has_result else "", meaning]
        for name, has_result, operands, meaning, _ in declarations
    )
    return table(["Opcode", "Operands", "Result", "Meaning"], rows)


def forms(declarations: list[Any]) -> str:
    rows = ([f"`{name}`", ", ".join(f"`{form}`" for form in forms)] for name, *_, forms in declarations if forms)
    return table(["Opcode", "Forms, in the order in which they are tried"], rows)


def stored_opcodes(*variant: str) -> str:
    rows = ([str(number), f"`{name}`", ", ".join(kinds)] for number, name, kinds in ask("opcodes", *variant))
    return table(["Number", "Name", "Argument"], rows)


def updated(page: str) -> str:
    """Replaces what stands between `<!-- table NAME -->` and `<!-- end -->`."""
    register = ask("declarations")
    shared = {name for name, *_ in register}
    tables = {
        "register": lambda: running_opcodes(register),
        "forms": lambda: forms(register),
        "stack": lambda: stored_opcodes("--opcodes", "stack"),
        "stack-handlers": lambda: running_opcodes(
            [each for each in ask("declarations", "--opcodes", "stack") if each[0] not in shared]
        ),
        "classic": lambda: stored_opcodes("--dialect", "2.7", "--opcodes", "classic"),
    }
    return re.sub(r"(?s)(<!-- table (\S+) -->\n).*?(?=<!-- end -->)", lambda old: old[1] + tables[old[2]](), page)
