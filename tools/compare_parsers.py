"""Checks that both parsers give one tree, positions included, for every file in a folder.

Run on CPython 3.13, it also checks them against CPython's own parser.
"""

import argparse
import ast
import os
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PARSERS = ("descent", "pgen")
REJECTED = "rejected"


def tree_from_pycore(pycore: str, parser: str, path: Path) -> str:
    command = [pycore, "parse", "--parser", parser, "--positions", str(path)]
    result = subprocess.run(command, capture_output=True, check=False, timeout=300)
    if result.returncode == 0:
        return result.stdout.decode(errors="surrogateescape")
    if result.returncode == 1 and b"Error: " in result.stderr:
        return REJECTED
    return f"{parser} ended with status {result.returncode}"


def tree_from_cpython(path: Path) -> str:
    try:
        return ast.dump(ast.parse(path.read_bytes()), include_attributes=True, indent=2) + "\n"
    except SyntaxError:
        return REJECTED


def first_difference(pycore: str, path: Path) -> str | None:
    trees = {parser: tree_from_pycore(pycore, parser, path) for parser in PARSERS}
    if sys.implementation.name == "cpython" and sys.version_info[:2] == (3, 13):
        trees["CPython"] = tree_from_cpython(path)
    if len(set(trees.values())) == 1:
        return None
    rows = zip(*(tree.splitlines() + ["(end)"] for tree in trees.values()), strict=False)
    differing = next(row for row in rows if len(set(row)) > 1)
    return "\n".join([str(path), *(f"  {name}: {line.strip()}" for name, line in zip(trees, differing, strict=True))])


def main() -> int:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("pycore", help="the pycore command")
    options.add_argument("folder", type=Path, nargs="?", default=Path(os.__file__).parent, help="default: Lib")
    arguments = options.parse_args()
    warnings.simplefilter("ignore")
    paths = sorted(path for path in arguments.folder.rglob("*.py") if "site-packages" not in path.parts)
    failed = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for difference in pool.map(lambda path: first_difference(arguments.pycore, path), paths):
            if difference:
                failed += 1
                print(difference, flush=True)
    print(f"{len(paths) - failed} passed, {failed} failed")
    return 1 if failed or not paths else 0


if __name__ == "__main__":
    sys.exit(main())
