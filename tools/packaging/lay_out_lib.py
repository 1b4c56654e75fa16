"""Puts CPython's Lib and pycore's own Python modules into a home folder.

A build folder gets links, so that caches land there and never in CPython's own folders.
An install gets copies, without the tests, and precompiled by the pycore that was just installed.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

CPYTHON_ONLY = ("__pycache__", "site-packages", "lib-dynload", "config-*", "_sysconfigdata*", "EXTERNALLY-MANAGED")
# The native module of this name stands in for it.
REPLACED = ("site.py",)


def lay_out(lib: Path, home: Path, *, installing: bool) -> None:
    target = home / "lib/python3.13"
    left_out = (*CPYTHON_ONLY, "test", "idle_test") if installing else CPYTHON_ONLY
    shutil.copytree(
        lib,
        target,
        ignore=shutil.ignore_patterns(*left_out),
        copy_function=shutil.copy2 if installing else link,
        dirs_exist_ok=True,
    )
    for name in REPLACED:
        (target / name).unlink()
    (target / "site-packages").mkdir(exist_ok=True)


def link(source: str | Path, target: str | Path) -> None:
    Path(target).unlink(missing_ok=True)
    Path(target).symlink_to(source)


def micro_version(lib: Path) -> str:
    for header in (lib.parents[1] / "include/python3.13/patchlevel.h", lib.parent / "Include/patchlevel.h"):
        if header.exists() and (found := re.search(r"PY_MICRO_VERSION\s+(\d+)", header.read_text())):
            return found[1]
    return "0"


def mirror(lib: Path, overlay: Path, home: Path) -> None:
    stamp = home / "lib/source"
    if not stamp.exists() or stamp.read_text() != str(lib):
        shutil.rmtree(home / "lib", ignore_errors=True)
        lay_out(lib, home, installing=False)
        link(overlay, home / "lib/overlay")
        stamp.write_text(str(lib))
    print(micro_version(lib))


def install(lib: Path, overlay: Path, home: Path, command: Path) -> None:
    lay_out(lib, home, installing=True)
    shutil.copytree(overlay, home / "lib/overlay", ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
    if (lib.parent / "LICENSE").exists():
        shutil.copy(lib.parent / "LICENSE", home / "lib/python3.13/LICENSE.txt")
    # Hash-based caches stay valid when the tree is copied and its files' times change.
    options = ["-q", "-f", "--invalidation-mode", "unchecked-hash", "-x", "site-packages"]
    subprocess.run([command, "-I", "-m", "compileall", *options, home / "lib"], check=True)


def main(verb: str, lib: str, overlay: str, home: str, command: str = "") -> None:
    if verb == "mirror":
        mirror(Path(lib).resolve(), Path(overlay), Path(home))
    else:
        prefix = Path(os.environ["MESON_INSTALL_DESTDIR_PREFIX"])
        install(Path(lib).resolve(), Path(overlay), prefix / home, prefix / command)


if __name__ == "__main__":
    main(*sys.argv[1:])
