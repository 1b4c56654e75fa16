"""Runs random programs under this CPython and under each command, and shrinks the first that differs.

usage: compare.py COUNT FIRST_SEED COMMAND...   (each COMMAND is its number of words, then the words)
"""

import shlex
import subprocess
import sys
import tempfile
from itertools import islice

from generator import UNTYPED_PRELUDE, Generator
from typed_generator import TYPED_PRELUDE, TypedGenerator

PRELUDE = UNTYPED_PRELUDE + TYPED_PRELUDE
BATCH = 100
SECONDS_FOR_A_BATCH = 300

# Prints one line for each program. Addresses differ from run to run, so they are left out.
RUNNER = """
import re, warnings, zlib
warnings.simplefilter("ignore")
for source in SOURCES:
    space = {"log": []}
    try:
        exec(PRELUDE, space)
        exec(source, space)
    except Exception as error:
        space["log"].append(type(error).__name__)
    print(len(space["log"]), zlib.crc32(re.sub("<.*", "", "\\n".join(space["log"])).encode()), flush=True)
"""


def program_for(seed: int) -> list[str]:
    return (TypedGenerator if seed % 2 else Generator)(seed).program()


def outcomes(command: list[str], programs: list[list[str]]) -> list[str]:
    sources = ["\n".join(lines) for lines in programs]
    with tempfile.NamedTemporaryFile("w", suffix=".py") as file:
        file.write(f"PRELUDE = {PRELUDE!r}\nSOURCES = {sources!r}\n{RUNNER}")
        file.flush()
        try:
            output = subprocess.run([*command, file.name], capture_output=True, timeout=SECONDS_FOR_A_BATCH).stdout
        except subprocess.TimeoutExpired as expired:
            output = expired.stdout or b""
    lines = output.decode().splitlines()
    return lines + ["did not finish"] * (len(programs) - len(lines))


def first_difference(command: list[str], programs: list[list[str]], expected: list[str]) -> int | None:
    pairs = zip(expected, outcomes(command, programs), strict=True)
    return next((position for position, (wanted, got) in enumerate(pairs) if wanted != got), None)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def smaller_versions(lines: list[str]) -> list[list[str]]:
    """Each drops one statement with its clauses, or puts `pass` in its place. The shortest come first."""
    versions = []
    for start, line in enumerate(lines):
        end = start + 1
        while end < len(lines) and (
            indent_of(lines[end]) > indent_of(line)
            or (indent_of(lines[end]) == indent_of(line) and lines[end].lstrip().startswith(("else", "exc", "fin")))
        ):
            end += 1
        versions.append(lines[:start] + lines[end:])
        if line.strip() != "pass":
            versions.append([*lines[:start], " " * indent_of(line) + "pass", *lines[end:]])
    # Without its clipping a program could grow values without bound.
    clips = sum("try: " in line for line in lines)
    return sorted((each for each in versions if sum("try: " in line for line in each) == clips), key=len)


def shrink(command: list[str], lines: list[str]) -> list[str]:
    while True:
        versions = smaller_versions(lines)
        position = first_difference(command, versions, outcomes([sys.executable], versions))
        if position is None:
            return lines
        lines = versions[position]


def main() -> int:
    count, first_seed = int(sys.argv[1]), int(sys.argv[2])
    words = iter(sys.argv[3:])
    commands = [list(islice(words, int(length))) for length in words]
    passed = 0
    for start in range(first_seed, first_seed + count, BATCH):
        programs = [program_for(seed) for seed in range(start, min(start + BATCH, first_seed + count))]
        expected = outcomes([sys.executable], programs)
        for command in commands:
            position = first_difference(command, programs, expected)
            if position is not None:
                print(f"# Seed {start + position} differs under: {shlex.join(command)}", flush=True)
                print("log = []", PRELUDE, *shrink(command, programs[position]), "print(*log, sep='\\n')", sep="\n")
                print(f"{passed + position} passed, 1 failed")
                return 1
        passed += len(programs)
    print(f"{passed} passed, 0 failed")
    return 0


if __name__ == "__main__":
    sys.exit(main())
