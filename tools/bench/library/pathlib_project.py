"""Lays out a project's files, then surveys them as a build tool would: pathlib, os.path and fnmatch."""

import fnmatch
import os
import tempfile
from collections import Counter
from pathlib import Path, PurePosixPath


def lay_out(root: Path) -> None:
    for number in range(240):
        folder = root / "src" / f"package{number % 6}" / f"part{number % 5}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"unit{number}{('.py', '.c', '.txt')[number % 3]}").write_text("line\n" * (number % 40))


def survey(root: Path, counts: Counter[str]) -> None:
    for path in sorted(root.rglob("*")):
        if not path.is_file():
            continue
        relative = path.relative_to(root)
        counts[path.suffix] += path.stat().st_size
        target = PurePosixPath("build", *relative.parts[1:]).with_suffix(".o")
        counts["targets"] += len(str(target.parent / "cache" / target.name))
        counts["depth"] += len(list(relative.parents))
        counts["matched"] += relative.match("part[12]/*.py") + fnmatch.fnmatch(path.name, "unit1*")
        counts["relative"] += len(os.path.relpath(os.path.normpath(path / ".." / "x"), root))
    counts["lines"] += sum(len(path.read_text().splitlines()) for path in root.glob("src/*/part0/*.py"))


def main() -> None:
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        lay_out(Path(folder))
        for _ in range(28):
            survey(Path(folder), counts)
    print(sorted(counts.items()))


if __name__ == "__main__":
    main()
