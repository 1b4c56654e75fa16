"""Checks that dependencies point one way, and that docs/architecture.md names every folder.

usage: check_layers.py BUILD_FOLDER

What each source includes comes from Ninja's record of the build, so it is what the compiler really read.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
API = "core/include"
# Libraries that hold what several plugins share, beside any folder named `shared`.
LIBRARIES = ("plugins/opcodes/handlers",)
KEPT_OUT_OF_THE_API = ("absl", "boost", "nlohmann", "re2", "openssl")


def part_of(path: Path) -> str:
    """Names the unit that a file belongs to: the API, the core's inside, a plugin, a library or a tool."""
    top, *folders = path.parent.parts
    depth = 2 if top == "plugins" and folders[0] != "dispatchers" else 1
    return "/".join([top, *folders[:depth]])


def is_library(part: str) -> bool:
    return part.endswith("/shared") or part in LIBRARIES


def may_use(source: Path, used: Path) -> bool:
    user, part = part_of(source), part_of(used)
    if part in (user, API):
        return True
    is_test = source.stem.endswith("_test") or user == "tools/fuzz"
    if is_test and (used.is_relative_to("core/src/testing") or part == "tools/support"):
        return True
    if user.startswith("core"):
        return False
    if user.startswith("tools"):
        return part == "tools/support" or (user == "tools" and part.startswith("tools"))
    return is_library(part)


def compiled_files(build: Path) -> Iterator[list[Path]]:
    """Gives each object's source, followed by the files of ours that it includes."""
    record = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    for entry in record.split("\n\n"):
        names = [os.path.normpath(build / line.strip()) for line in entry.splitlines()[1:]]
        files = [Path(name) for name in names if name.startswith(f"{ROOT}/") and not name.startswith(f"{build}/")]
        ours = [file.relative_to(ROOT) for file in files if file.exists()]
        ours = [file for file in ours if file.parts[0] in ("core", "plugins", "stdlib", "tools")]
        if ours and ours[0].suffix == ".cpp":
            yield ours


def wrong_includes(build: Path) -> Iterator[str]:
    objects = list(compiled_files(build))
    if not objects:
        yield f"nothing is built in {build}"
    for source, *included in objects:
        yield from (f"{source} includes {used}" for used in included if not may_use(source, used))


def leaks_in_the_api() -> Iterator[str]:
    for header in (ROOT / API).rglob("*.h"):
        for mark, name in re.findall(r'(?m)^#include ([<"])([^>"]+)', header.read_text()):
            if name.startswith(KEPT_OUT_OF_THE_API) or (mark == '"' and not (ROOT / API / name).exists()):
                yield f"{header.relative_to(ROOT)} includes {name}, which the SDK does not have"


def linked_plugins(build: Path) -> Iterator[str]:
    for line in (build / "build.ninja").read_text().splitlines():
        if found := re.match(r"build (\S+\.so): cpp_LINKER .*?\| .*?\b(plugins/[\w-]+\.so)", line):
            yield f"{found[1]} links {found[2]}"


def unnamed_folders() -> Iterator[str]:
    page = (ROOT / "docs/architecture.md").read_text()
    for parent in "core/src", "plugins", "tools":
        row = next((line for line in page.splitlines() if line.startswith(f"| `{parent}/`")), "")
        named = set(re.findall(r"`([\w.]+)/`", row)) - {parent}
        present = {each.name for each in (ROOT / parent).iterdir() if each.is_dir() and each.name[0] not in "._"}
        yield from (f"docs/architecture.md and {parent}/ disagree about {name}/" for name in named ^ present)


def main(folder: str) -> int:
    build = Path(folder).resolve()
    problems = sorted({*wrong_includes(build), *leaks_in_the_api(), *linked_plugins(build), *unnamed_folders()})
    for problem in problems:
        print(problem)
    return int(bool(problems))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
