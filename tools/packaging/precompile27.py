"""Fills the bytecode caches of folders. It runs under the 2.7 dialect, whose `compileall` writes other files.

usage: precompile27.py [--unchecked] FOLDER...
"""

import sys

imp = __import__("imp")
posix = __import__("posix")

LEFT_OUT = ("test", "tests", "idlelib", "lib-tk", "site-packages", "__pycache__")


def precompile(folder, is_unchecked):
    # type: (str, bool) -> None
    try:
        names = posix.listdir(folder)
    except OSError:
        return
    for name in names:
        if name.endswith(".py"):
            imp._write_cache(folder + "/" + name, is_unchecked)
        elif name not in LEFT_OUT:
            precompile(folder + "/" + name, is_unchecked)


for argument in sys.argv[1:]:
    if argument != "--unchecked":
        precompile(argument, "--unchecked" in sys.argv)
