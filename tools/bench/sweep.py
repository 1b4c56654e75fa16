"""Times each statement of sweep_cases.txt on pycore and on CPython, and lists the lowest speeds first."""

import argparse
import builtins
import json
import os
import re
import shlex
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

SIZES = (4, 1000)
SAMPLE_SECONDS = 0.002
SAMPLES = 3
UNROLL = 4  # Copies of the statement in the loop, so that the loop's own cost counts for little.
TARGET = 0.9
RETRIES = 5  # Noise only ever adds time, so a case under the target is timed again, and its least times are kept.
TYPES = "int float complex str bytes bytearray memoryview tuple list dict set frozenset range slice".split()


class Case(NamedTuple):
    section: str
    setup: str
    statement: str
    size: int

    def __str__(self) -> str:
        return f"{self.section}: {self.statement}" + (f"  [n={self.size}]" if self.size else "")


def read_cases() -> Iterator[Case]:
    for block in re.split(r"(?m)^== ", Path(__file__).with_name("sweep_cases.txt").read_text("utf-8"))[1:]:
        sections, *lines = block.splitlines()
        setup = "\n".join(line[2:] for line in lines if line.startswith("> "))
        statements = [each for line in lines if line and not line.startswith("> ") for each in line.split("  ")]
        for section in sections.split():
            for statement in statements:
                for size in SIZES if re.search(r"\bn\b", setup) else (0,):
                    yield Case(section, setup, statement, size)


def make_loop(case: Case) -> Callable[[int], None]:
    """The names that the set-up made become locals of the loop."""
    names: dict[str, Any] = {"__name__": "sweep", "n": case.size, "T": getattr(builtins, case.section, None)}
    exec(case.setup, names)
    used = sorted(names.keys() & set(re.findall(r"\w+", case.statement)))
    body = "".join(f"  {line}\n" for line in case.statement.split(" $ ")) * UNROLL
    exec(f"def loop(_count, {', '.join(f'{name}={name}' for name in used)}):\n for _ in range(_count):\n{body}", names)
    loop: Callable[[int], None] = names["loop"]
    return loop


def measure(case: Case) -> float:
    loop = make_loop(case)

    def timed(count: int) -> float:
        start = time.thread_time()
        loop(count)
        return time.thread_time() - start

    count = 1
    timed(count)
    while (seconds := timed(count)) < SAMPLE_SECONDS / 10:
        count *= 4
    count = max(1, round(count * SAMPLE_SECONDS / seconds))
    return min(timed(count) for _ in range(SAMPLES)) / (count * UNROLL)


def serve() -> None:
    """Answers each case on stdin with its seconds, or with the error that it raised."""
    for line in sys.stdin:
        answer: float | str
        try:
            answer = measure(Case(*json.loads(line)))
        except Exception as error:
            answer = repr(error)
        print(json.dumps(answer), flush=True)


def ask(worker: "subprocess.Popen[str]", case: Case) -> float:
    assert worker.stdin and worker.stdout
    print(json.dumps(case), file=worker.stdin, flush=True)
    answer = json.loads(worker.stdout.readline() or '"the interpreter stopped"')
    if isinstance(answer, str):
        raise RuntimeError(f"{worker.args!r}: {answer}")
    return float(answer)


def uncovered(cases: list[Case]) -> Iterator[str]:
    for name in TYPES:
        used = {word for case in cases if case.section == name for word in re.findall(r"\.(\w+)", case.statement)}
        yield from (f"{name}.{each}" for each in dir(getattr(builtins, name)) if each[0] != "_" and each not in used)
    used = {word for case in cases for word in re.findall(r"(?<![.\w])\w+", case.statement)} | set(TYPES)
    for name, value in vars(builtins).items():
        is_exception = isinstance(value, type) and issubclass(value, BaseException)
        if name[0] != "_" and name not in used and callable(value) and not is_exception:
            yield name


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/dev sweep", description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the cases whose line of the report matches this")
    parser.add_argument("--against", default="python3.15", metavar="CMD", help="the baseline (%(default)s)")
    parser.add_argument("--interpreter", default=f"{shlex.quote(sys.executable)} run --jit off", metavar="CMD")
    parser.add_argument("--top", type=int, default=40, metavar="N", help="how many cases to list (%(default)s)")
    options = parser.parse_args()
    every_case = list(read_cases())
    cases = [case for case in every_case if re.search(options.pattern, str(case))]
    if not cases:
        parser.error("no case matches the pattern")
    # The workers take turns. On one core they meet the same load from whatever shares it.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    commands = [[*shlex.split(command), __file__, "--serve"] for command in (options.interpreter, options.against)]

    times: dict[Case, list[float]] = {}
    speeds: dict[Case, float] = {}
    pending = cases
    for _ in range(1 + RETRIES):
        # New ones each round: a process keeps its hash seed and addresses, and unlucky ones can double a case's time.
        try:
            workers = [
                subprocess.Popen(each, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for each in commands
            ]
        except OSError as error:
            parser.error(str(error))
        for case in pending:
            try:
                latest = [ask(worker, case) for worker in workers]
            except (RuntimeError, BrokenPipeError) as error:
                print(f"FAILED {case}: {error}")
                continue
            ours, theirs = times[case] = list(map(min, latest, times.get(case, latest)))
            speeds[case] = theirs / ours
        pending = [case for case in speeds if speeds[case] < TARGET]
        for worker in workers:
            worker.communicate()

    print(f"{'speed':>6} {'pycore ns':>10} {'baseline ns':>12}  case")
    for case in sorted(speeds, key=speeds.__getitem__)[: options.top]:
        print(f"{speeds[case]:5.2f}x {times[case][0] * 1e9:10.0f} {times[case][1] * 1e9:12.0f}  {case}")
    if speeds:
        mean = statistics.geometric_mean(speeds.values())
        print(f"{len(speeds)} cases, geometric mean {mean:.2f}x, {len(pending)} below {TARGET}x")
    print("Not covered:", ", ".join(uncovered(every_case)) or "nothing")
    return int(len(speeds) < len(cases))


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        serve()
    else:
        sys.exit(main())
