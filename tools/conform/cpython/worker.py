"""Runs one module of CPython's tests, and logs each event as it happens, so that a crash loses nothing.

usage: worker.py MODULE FIRST LOG

Tests before number FIRST are left out. Each line of LOG is an event, a test's name and a detail, parted by tabs.
It runs under both dialects.
"""

import importlib
import os
import signal
import sys
import unittest

MYPY = False
if MYPY:
    from typing import Any  # noqa: F401


def flatten(suite):
    # type: (unittest.TestSuite) -> list[unittest.TestCase]
    tests = []
    for member in suite:
        tests += flatten(member) if isinstance(member, unittest.TestSuite) else [member]
    return tests


class LoggedResult(unittest.TestResult):
    def __init__(self, log, tests):
        # type: (int, list[unittest.TestCase]) -> None
        unittest.TestResult.__init__(self)
        self.log = log
        self.numbers = {id(test): number for number, test in enumerate(tests)}

    def write(self, event, test, detail=""):
        # type: (str, unittest.TestCase, object) -> None
        name = test.id()[len("test.") :] if test.id().startswith("test.") else test.id()
        os.write(self.log, ("%s\t%s\t%s\n" % (event, name, detail)).encode("utf-8", "backslashreplace"))

    def write_failure(self, test, error):
        # type: (unittest.TestCase, Any) -> None
        try:
            detail = "%s: %s" % (error[0].__name__, error[1])
        except UnicodeError:
            detail = repr(error[1])
        self.write("fail", test, repr(detail).lstrip("u")[1:-1][:200])

    def startTest(self, test):
        # type: (unittest.TestCase) -> None
        self.write("start", test, self.numbers[id(test)])

    def stopTest(self, test):
        # type: (unittest.TestCase) -> None
        self.write("stop", test)

    def addSuccess(self, test):
        # type: (unittest.TestCase) -> None
        self.write("pass", test)

    def addExpectedFailure(self, test, err):
        # type: (unittest.TestCase, Any) -> None
        self.write("pass", test)

    def addUnexpectedSuccess(self, test):
        # type: (unittest.TestCase) -> None
        self.write("fail", test, "passed, though CPython fails it")

    def addFailure(self, test, err):
        # type: (unittest.TestCase, Any) -> None
        self.write_failure(test, err)

    def addError(self, test, err):
        # type: (unittest.TestCase, Any) -> None
        self.write_failure(test, err)

    def addSubTest(self, test, subtest, err):
        # type: (unittest.TestCase, unittest.TestCase, Any) -> None
        if err is not None:
            self.write_failure(test, err)


def main():
    # type: () -> None
    module, first, log_path = sys.argv[1:]
    del sys.argv[1:]
    # A shell starts background jobs with SIGINT ignored, and some tests wait for it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    support = importlib.import_module("test.support")  # type: Any
    support.use_resources = []
    support.verbose = 0
    tests = flatten(unittest.defaultTestLoader.loadTestsFromModule(importlib.import_module("test." + module)))
    with open(log_path, "wb") as log:
        unittest.TestSuite(tests[int(first) :]).run(LoggedResult(log.fileno(), tests))


if __name__ == "__main__":
    main()
