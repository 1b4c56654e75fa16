"""Puts one version of CPython's Lib, and pycore's own Python modules for it, into a home folder.

A build folder gets a copy, so that caches land there and never in CPython's own folders.
An install gets one without the tests, precompiled by the pycore that was just installed.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

DEFAULT_VERSION = "3.13"
LICENCES = "share/doc/pycore/licences"
CPYTHON_ONLY = (
    *("__pycache__", "*.py[co]", "site-packages", "lib-dynload"),
    *("config-*", "_sysconfigdata*", "EXTERNALLY-MANAGED"),
)
# The native module of this name stands in for it.
REPLACED = ("site.py",)


def lay_out(lib: Path, target: Path, *, installing: bool) -> None:
    left_out = (*CPYTHON_ONLY, "test", "idle_test") if installing else CPYTHON_ONLY
    shutil.copytree(lib, target, ignore=shutil.ignore_patterns(*left_out), dirs_exist_ok=True)
    for name in REPLACED:
        (target / name).unlink()
    shutil.rmtree(target / "config", ignore_errors=True)
    (target / "site-packages").mkdir(exist_ok=True)


def link(source: str | Path, target: str | Path) -> None:
    Path(target).unlink(missing_ok=True)
    Path(target).symlink_to(source)


def micro_version(version: str, lib: Path) -> str:
    for header in (lib.parents[1] / f"include/python{version}/patchlevel.h", lib.parent / "Include/patchlevel.h"):
        if header.exists() and (found := re.search(r"PY_MICRO_VERSION\s+(\d+)", header.read_text())):
            return found[1]
    return "0"


def folders_in(home: Path, version: str) -> tuple[Path, Path, Path]:
    """Gives the places of the Lib, of the overlay, and of the note that says where the Lib came from."""
    suffix = "" if version == DEFAULT_VERSION else version
    return home / f"lib/python{version}", home / f"lib/overlay{suffix}", home / f"lib/source{suffix}"


def mirror(version: str, lib: Path | None, overlay: Path, home: Path) -> None:
    lib_target, overlay_target, stamp = folders_in(home, version)
    if not stamp.exists() or stamp.read_text() != str(lib):
        shutil.rmtree(lib_target, ignore_errors=True)
        stamp.parent.mkdir(exist_ok=True)
        if lib:
            lay_out(lib, lib_target, installing=False)
        link(overlay, overlay_target)
        stamp.write_text(str(lib))
    print(micro_version(version, lib) if lib else "")


def install(version: str, lib: Path | None, overlay: Path, home: Path, command: Path) -> None:
    lib_target, overlay_target, _ = folders_in(home, version)
    shutil.copytree(overlay, overlay_target, ignore=shutil.ignore_patterns("__pycache__"), dirs_exist_ok=True)
    if not lib:
        return
    lay_out(lib, lib_target, installing=True)
    if (lib.parent / "LICENSE").exists():
        shutil.copy(lib.parent / "LICENSE", lib_target / "LICENSE.txt")
    # Hash-based caches stay valid when the tree is copied and its files' times change.
    if version == DEFAULT_VERSION:
        options = ["-I", "-m", "compileall", "-q", "-f", "--invalidation-mode", "unchecked-hash", "-x", "site-packages"]
    else:
        options = ["--dialect", version, "-E", str(Path(__file__).with_name("precompile27.py")), "--unchecked"]
    subprocess.run([command, "run", *options, lib_target, overlay_target], check=True)


def main(verb: str, version: str, lib: str, overlay: str, home: str, command: str = "") -> None:
    found = Path(lib).resolve() if lib else None
    if verb == "mirror":
        mirror(version, found, Path(overlay), Path(home))
    else:
        prefix = Path(os.environ["MESON_INSTALL_DESTDIR_PREFIX"])
        install(version, found, Path(overlay), prefix / home, prefix / command)
        licence = folders_in(prefix / home, version)[0] / "LICENSE.txt"
        if licence.exists():
            (prefix / LICENCES).mkdir(parents=True, exist_ok=True)
            shutil.copy(licence, prefix / LICENCES / f"CPython-{version}.txt")


if __name__ == "__main__":
    main(*sys.argv[1:])
