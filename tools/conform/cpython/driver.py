"""Runs modules of CPython's own tests, each in its own process, for `pycore conform --cpython-tests`."""

import argparse
import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

WORKER = Path(__file__).with_name("worker.py")
interrupted = threading.Event()


@dataclass
class Module:
    group: str
    name: str
    total: int  # How many of its tests CPython passes.
    passes: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)

    @property
    def passed(self) -> int:
        return min(len(self.passes), self.total)


def read_rows(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if line and not line.startswith("#")]


def wait_while_progressing(process: subprocess.Popen[bytes], log: Path, patience: float) -> str | None:
    """Gives what went wrong, if anything did. Leaves none of the process's children behind."""
    size, deadline = -1, 0.0
    try:
        while not interrupted.is_set():
            with contextlib.suppress(subprocess.TimeoutExpired):
                status = process.wait(0.5)
                if status < 0:
                    return f"crashed: {signal.strsignal(-status)}"
                return f"exited with {status}" if status else None
            if (new_size := log.stat().st_size) != size:
                size, deadline = new_size, time.monotonic() + patience
            elif time.monotonic() > deadline:
                return f"hung for {patience:g} seconds"
        return None
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def run_from(module: Module, first: int, settings: argparse.Namespace) -> int | None:
    """Runs the tests from number `first` on. If one of them ends the process, gives the number to go on from."""
    with tempfile.TemporaryDirectory(prefix="pycore-tests-", ignore_cleanup_errors=True) as name:
        scratch = Path(name)
        log, output, packages, folder = (scratch / part for part in ("log", "output", "packages", "work"))
        log.touch()
        folder.mkdir()
        # The folder that holds the tests is a Lib, which must not come before pycore's own.
        packages.mkdir()
        (packages / "test").symlink_to(settings.tests.resolve())
        for fixture in settings.fixtures.glob("*.so") if settings.fixtures else ():
            (packages / fixture.name).symlink_to(fixture)
        with output.open("wb") as sink:
            process = subprocess.Popen(
                [*settings.command, WORKER, module.name, str(first), log],
                cwd=folder,
                env=os.environ | {"PYTHONPATH": str(packages)},
                stdin=subprocess.DEVNULL,
                stdout=sink,
                stderr=sink,
                start_new_session=True,
            )
        trouble = wait_while_progressing(process, log, settings.timeout)
        events = [row for row in read_rows(log) if len(row) == 3]
        last_words = output.read_text(errors="replace").strip().rpartition("\n")[2][:200]

    running, following = module.name, None
    for event, test, detail in events:
        if event == "start":
            running, following = test, int(detail) + 1
        elif event == "stop":
            running, following = module.name, None
        elif event == "pass":
            module.passes.append(test)
        else:
            module.failures.setdefault(test, detail)
    if following is not None and not interrupted.is_set():
        trouble = trouble or "exited with 0"
    if trouble is None:
        return None
    module.failures[running] = f"{trouble}; {last_words}" if last_words else trouble
    return following


def run_module(module: Module, settings: argparse.Namespace) -> Module:
    first: int | None = 0
    while first is not None and not interrupted.is_set():
        first = run_from(module, first, settings)
    return module


def report(module: Module, expected: set[str], unsteady: set[str]) -> int:
    """Prints the module's results, and counts those that differ from the list of expected failures."""
    excused = expected | unsteady
    surprises = [f"FAIL {test}: {detail}" for test, detail in module.failures.items() if test not in excused]
    fixed = expected.intersection(module.passes).difference(module.failures)
    surprises += [f"PASS {test}: remove it from expected_failures.txt" for test in sorted(fixed)]
    print(f"{module.name}: {module.passed} of {module.total}", *surprises, sep="\n    ", flush=True)
    return len(surprises)


def summary(modules: list[Module]) -> str:
    passed, total = sum(module.passed for module in modules), sum(module.total for module in modules)
    return f"{passed:,} of {total:,} ({passed / total:.1%})"


def write_table(page: Path, group: str, modules: list[Module]) -> None:
    short = [module for module in modules if module.passed < module.total]
    lines = [
        f"The `{group}` group: {summary(modules)}. Of its {len(modules)} modules, these pass fewer tests than CPython.",
        "",
        "| Module | Passed | CPython |",
        "| --- | --- | --- |",
        *(f"| `{module.name}` | {module.passed} | {module.total} |" for module in short),
    ]
    if not short:
        lines = [f"The `{group}` group: {summary(modules)}."]
    start, end = f"<!-- cpython-tests {group} -->\n", f"<!-- end {group} -->\n"
    section = start + "\n".join(lines) + "\n" + end
    text, count = re.subn(f"{start}.*?{end}", lambda _: section, page.read_text(encoding="utf-8"), flags=re.DOTALL)
    page.write_text(text if count else f"{text}\n{section}", encoding="utf-8")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=Path, required=True, help="CPython's Lib/test")
    parser.add_argument("--lists", type=Path, required=True, help="holds modules.tsv and the lists of tests")
    parser.add_argument("--fixtures", type=Path, help="holds the extension modules that the tests import")
    parser.add_argument("--dialect", required=True, help="the version of Python that the tests are for")
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("--timeout", type=float, required=True, help="seconds for one test")
    parser.add_argument("--table", type=Path, help="a Markdown page whose tables are to be rewritten")
    parser.add_argument("--select", action="append", help="a group or a module")
    parser.add_argument("command", nargs="+", help="the Python to test")
    return parser.parse_args()


def refuse(problem: str) -> int:
    print(f"pycore conform: {problem}", file=sys.stderr)
    return 2


def main() -> int:
    settings = parse_arguments()
    if not (settings.tests / "support").is_dir():
        return refuse(f"{settings.tests} is not CPython's Lib/test")
    if settings.dialect == "2.7":
        settings.lists /= "python27"
    known = [Module(group, name, int(total)) for group, name, total in read_rows(settings.lists / "modules.tsv")[1:]]
    wanted = set(settings.select or [known[0].group])
    if unknown := wanted - {module.name for module in known} - {module.group for module in known}:
        return refuse(f"no group or module is named {', '.join(sorted(unknown))}")
    modules = [module for module in known if wanted & {module.group, module.name}]
    expected = {row[0] for row in read_rows(settings.lists / "expected_failures.txt")}
    unsteady_lists = [settings.lists / name for name in ("timed_tests.txt", "machine_dependent.txt")]
    unsteady = {row[0] for path in unsteady_lists if path.exists() for row in read_rows(path)}

    with ThreadPoolExecutor(settings.jobs) as pool:
        try:
            finished = pool.map(lambda module: run_module(module, settings), modules)
            surprises = sum(report(module, expected, unsteady) for module in finished)
        except KeyboardInterrupt:
            interrupted.set()
            return 128 + signal.SIGINT
    for group in sorted(wanted & {module.group for module in modules} if settings.table else ()):
        write_table(settings.table, group, [module for module in modules if module.group == group])
    print(f"{summary(modules)} of the tests that CPython passes")
    print(f"{sum(module.passed for module in modules)} passed, {surprises} failed")
    return 1 if surprises else 0


if __name__ == "__main__":
    sys.exit(main())
