"""Fills a folder with first inputs for a fuzz target, and writes its dictionary beside it."""

import ast
import keyword
import sys
import textwrap
import token
import warnings
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LARGEST_SEED = 400
MOST_SEEDS = 4000
SOURCE_WORDS = ["f'", "f'''", 'rb"', "\\N{", "\\\n", "\n    ", "!r", "{{", "0x", "1e", "1_0j", "# type: ", "# coding: "]
GRAMMAR_WORDS = ["NAME", "NUMBER", "STRING", "NEWLINE", "INDENT", "DEDENT", "ENDMARKER", "super", "file_input: "]


def programs() -> Iterator[str]:
    """Gives the statements of the conformance programs, and the sources that those about syntax quote."""
    for path in sorted(ROOT.glob("conformance/*/*.py")):
        try:
            text = path.read_text()
            tree = ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        lines = text.split("\n")
        quotes_sources = path.parent.name in ("syntax", "compiler", "source", "tokenize")
        for node in ast.walk(tree):
            if isinstance(node, ast.stmt) and hasattr(node, "body") or isinstance(node, ast.Match):
                yield textwrap.dedent("\n".join(lines[node.lineno - 1 : node.end_lineno])) + "\n"
            elif quotes_sources and isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value


def grammars() -> Iterator[str]:
    """Gives the bundled grammars, and each of their rules as the whole of a small grammar."""
    for path in sorted(ROOT.glob("plugins/parsers/pgen/*.gram")):
        text = path.read_text()
        yield text
        for line in text.splitlines():
            yield f"file_input: (NAME | NEWLINE)* ENDMARKER\n{line}\n"


def main(target: str, folder: Path) -> None:
    warnings.simplefilter("ignore")
    if target == "grammar":
        seeds = sorted(set(grammars()))
        words = GRAMMAR_WORDS
    else:
        seeds = sorted({text for text in programs() if len(text) <= LARGEST_SEED})
        seeds = seeds[:: len(seeds) // MOST_SEEDS + 1]
        words = [*keyword.kwlist, *keyword.softkwlist, *token.EXACT_TOKEN_TYPES, *SOURCE_WORDS]
    folder.mkdir(parents=True)
    for number, text in enumerate(seeds):
        (folder / str(number)).write_bytes(text.encode(errors="surrogatepass"))
    entries = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words)
    folder.with_suffix(".dict").write_text("".join(f'"{entry}"\n' for entry in entries))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
