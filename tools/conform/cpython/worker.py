"""Runs one module of CPython's tests, and logs each event as it happens, so that a crash loses nothing.

usage: worker.py MODULE FIRST LOG

Tests before number FIRST are left out. Each line of LOG is an event, a test's name and a detail, parted by tabs.
"""

import importlib
import sys
import unittest
from collections.abc import Iterator
from typing import Any, TextIO


def flatten(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from flatten(member)
        else:
            yield member


class LoggedResult(unittest.TestResult):
    def __init__(self, log: TextIO, tests: list[unittest.TestCase]) -> None:
        super().__init__()
        self.log = log
        self.numbers = {id(test): number for number, test in enumerate(tests)}

    def write(self, event: str, test: unittest.TestCase, detail: object = "") -> None:
        print(event, test.id().removeprefix("test."), detail, sep="\t", file=self.log, flush=True)

    def write_failure(self, test: unittest.TestCase, error: Any) -> None:
        self.write("fail", test, ascii(f"{error[0].__name__}: {error[1]}")[1:-1][:200])

    def startTest(self, test: unittest.TestCase) -> None:
        self.write("start", test, self.numbers[id(test)])

    def stopTest(self, test: unittest.TestCase) -> None:
        self.write("stop", test)

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.write("pass", test)

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.write("pass", test)

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.write("fail", test, "passed, though CPython fails it")

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.write_failure(test, err)

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.write_failure(test, err)

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err is not None:
            self.write_failure(test, err)


def main() -> None:
    module, first, log_path = sys.argv[1:]
    del sys.argv[1:]
    support: Any = importlib.import_module("test.support")
    support.use_resources = []
    support.verbose = 0
    tests = list(flatten(unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module(f"test.{module}"))))
    with open(log_path, "w", encoding="utf-8", errors="backslashreplace") as log:
        unittest.TestSuite(tests[int(first) :]).run(LoggedResult(log, tests))


if __name__ == "__main__":
    main()
