"""Checks that real packages, pip and Lib's tools print the same under pycore as under CPython.

Run it with the CPython that has the packages: python check.py PYCORE [NAME...]
"""

import difflib
import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PACKAGE_PROGRAMS = HERE.parent / "bench/library/packages"


def run(interpreter: str, program: Path) -> subprocess.CompletedProcess[str]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PIP_"))}
    if program.parent == PACKAGE_PROGRAMS:
        environment["PYTHONPATH"] = sysconfig.get_path("purelib")
    with tempfile.TemporaryDirectory() as folder:
        command = [interpreter, str(program)]
        return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)


def find_problem(pycore: str, program: Path) -> str:
    wanted, found = run(sys.executable, program), run(pycore, program)
    for name, result in (("CPython", wanted), ("pycore", found)):
        if result.returncode != 0:
            return f"{name} exited with {result.returncode}\n{result.stderr}"
    lines = [(result.stdout + result.stderr).splitlines() for result in (wanted, found)]
    return "\n".join(difflib.unified_diff(lines[0], lines[1], "CPython", "pycore", lineterm=""))


def main(pycore: str, *names: str) -> int:
    programs = sorted([*PACKAGE_PROGRAMS.glob("*.py"), *HERE.glob("jobs/*.py")])
    chosen = [program for program in programs if not names or program.stem.startswith(names)]
    failures = 0
    for program in chosen:
        problem = find_problem(os.path.abspath(pycore), program)
        print(f"FAIL {program.stem}: {problem}" if problem else f"ok   {program.stem}", flush=True)
        failures += bool(problem)
    print(f"{len(chosen) - failures} passed, {failures} failed")
    return 1 if failures or not chosen else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
