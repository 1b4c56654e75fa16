"""Steps through a program with pdb, counts its calls with cProfile and checks its examples with doctest."""

import os
import pstats
import subprocess
import sys
from pathlib import Path

PROGRAM = '''def factorial(number):
    """
    >>> factorial(5)
    120
    >>> factorial(3)
    7
    """
    if number < 2:
        return 1
    return number * factorial(number - 1)

results = sorted(factorial(number) for number in range(5))
print(results)
'''
SESSION = (
    "break factorial, number == 3\ncontinue\nargs\nnext\nstep\nup\np number * 2\nclear 1\nreturn\ncontinue\nquit\n"
)


def show(*arguments: str, typed: str = "") -> None:
    result = subprocess.run([sys.executable, "-m", *arguments], input=typed, stdout=subprocess.PIPE, text=True)
    print(result.returncode, result.stdout.replace(os.getcwd(), ""))


def main() -> None:
    Path("sample.py").write_text(PROGRAM)
    show("pdb", "sample.py", typed=SESSION)
    show("cProfile", "-o", "calls", "sample.py")
    calls = pstats.Stats("calls").get_stats_profile().func_profiles
    print({name: calls[name].ncalls for name in ("factorial", "<genexpr>", "<built-in method builtins.sorted>")})
    Path("sample.py").write_text(PROGRAM.replace("print(results)", ""))
    show("doctest", "sample.py")


if __name__ == "__main__":
    main()
