"""Writes pycore.1 into an install, from the manual's page on the command line and from the command's own help."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path


def escaped(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("`", r"\(ga").replace("'", r"\(aq")
    return re.sub(r"(?m)^\.", r"\\&.", text)


def inline(text: str) -> str:
    text = re.sub(r"\[([^]`]+)]\([^)]+\)", r"\1", text).replace(r"\|", "|")
    return re.sub(r"(?s)\\\(ga(.+?)\\\(ga", r"\\fB\1\\fR", escaped(text))


def verbatim(text: str) -> str:
    return f".PP\n.EX\n{escaped(text.strip())}\n.EE"


def table(text: str) -> Iterator[str]:
    heads, _, *rows = ([cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in text.splitlines())
    for term, meaning, *others in rows:
        notes = "".join(f" {head}: {cell}." for head, cell in zip(heads[2:], others, strict=True) if cell)
        yield f".TP\n{inline(term)}\n{inline(meaning + notes)}"


def from_markdown(page: str) -> Iterator[str]:
    for block in re.findall(r"(?ms)^```.*?^```|^\S.*?(?=\n\n|\n\Z)", page):
        if block.startswith("# "):
            yield ".SH SYNOPSIS"
        elif block.startswith("#"):
            yield f".SH {inline(block.lstrip('# ').upper())}"
        elif block.startswith("```"):
            yield verbatim(block.partition("\n")[2].removesuffix("```"))
        elif block.startswith("|"):
            yield from table(block)
        else:
            yield f".PP\n{inline(block)}"


def from_help(command: Path) -> Iterator[str]:
    def help_of(*words: str) -> str:
        return subprocess.check_output([command, *words, "--help"], text=True).partition("\nVariant options")[0]

    yield ".SH OPTIONS OF EACH SUBCOMMAND"
    for name in re.findall(r"(?m)^  ([a-z][a-z-]*)  ", help_of()):
        yield f".SS {escaped(name)}\n{verbatim(help_of(name))}"


def main(page: str, version: str, command: str, target: str) -> None:
    prefix = Path(os.environ["MESON_INSTALL_DESTDIR_PREFIX"])
    parts = [
        f'.TH PYCORE 1 "" "pycore {version}" "User Commands"\n.nh\n.ad l',
        ".SH NAME\npycore \\- a Python interpreter made of plugins",
        *from_markdown(Path(page).read_text()),
        *from_help(prefix / command),
        ".SH SEE ALSO\nThe manual, in \\fBshare/doc/pycore/docs\\fR under the prefix.",
    ]
    (prefix / target).parent.mkdir(parents=True, exist_ok=True)
    (prefix / target).write_text("\n".join(parts) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
