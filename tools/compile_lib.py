"""Checks that pycore compiles, and links, every file in Lib that CPython compiles.

Run it with CPython: python3.13 compile_lib.py PYCORE [VARIANT OPTIONS]
"""

import subprocess
import sys
import warnings
from pathlib import Path

CHECK = """
import sys, warnings, _opcode
warnings.simplefilter("ignore")

def link(code):
    _opcode.instructions(code)
    for constant in code.co_consts:
        if type(constant) is type(code):
            link(constant)

paths = sys.stdin.read().splitlines()
failures = 0
for path in paths:
    try:
        with open(path, "rb") as file:
            link(compile(file.read(), path, "exec", dont_inherit=True))
    except Exception as error:
        failures += 1
        print(f"{path}: {type(error).__name__}: {error}", flush=True)
print(f"{len(paths) - failures} compiled, {failures} failed")
sys.exit(failures > 0)
"""


def compiles(path: Path) -> bool:
    try:
        compile(path.read_bytes(), path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return False
    return True


def main(pycore: str, *options: str) -> int:
    warnings.simplefilter("ignore")
    paths = [path for path in sorted(Path(warnings.__file__).parent.rglob("*.py")) if "site-packages" not in path.parts]
    listing = "\n".join(str(path) for path in paths if compiles(path))
    return subprocess.run([pycore, "run", *options, "-c", CHECK], input=listing, text=True, check=False).returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
