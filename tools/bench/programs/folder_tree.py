"""Fills an in-memory file tree, searches it by wildcard and prunes it: paths, nested dicts, recursive generators."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Optional

FOLDERS = ("src", "docs", "tests", "build", "assets", "vendor", "..", ".")
STEMS = ("main", "notes", "test_io", "logo", "index", "report_final", "util")
SUFFIXES = ("py", "txt", "png", "tmp", "md")
PATTERNS = ("**/*.py", "src/**/test_*", "*/docs/*.??", "**/build/**/*o*.png", "**/report*1?.*")


def normalise(path: str) -> list[str]:
    parts: list[str] = []
    for part in path.split("/"):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return parts


def matches(pattern: str, name: str) -> bool:
    for index, symbol in enumerate(pattern):
        if symbol == "*":
            rest = pattern[index + 1 :]
            return not rest or any(matches(rest, name[start:]) for start in range(index, len(name) + 1))
        if index >= len(name) or symbol not in ("?", name[index]):
            return False
    return len(pattern) == len(name)


class Entry:
    def __init__(self, name: str, parent: Optional["Entry"] = None) -> None:
        self.name = name
        self.parent = parent
        self.size = 0
        self.children: dict[str, Entry] = {}

    def __truediv__(self, name: str) -> "Entry":
        if name not in self.children:
            self.children[name] = Entry(name, self)
        return self.children[name]

    @property
    def path(self) -> str:
        return f"{self.parent.path}/{self.name}" if self.parent else ""

    def usage(self) -> int:
        return self.size + sum(child.usage() for child in self.children.values())

    def glob(self, pattern: str, *rest: str) -> Iterator["Entry"]:
        if pattern == "**":
            yield from self.glob(*rest)
        for name, child in self.children.items():
            if pattern == "**":
                if child.children:
                    yield from child.glob(pattern, *rest)
            elif matches(pattern, name):
                if rest:
                    yield from child.glob(*rest)
                else:
                    yield child

    def remove(self) -> None:
        if self.parent is not None:
            del self.parent.children[self.name]
            if not self.parent.children:
                self.parent.remove()


def main() -> None:
    root = Entry("")
    seed = 1969
    found: defaultdict[str, set[str]] = defaultdict(set)
    for _ in range(5):
        for _ in range(3500):
            seed = seed * 69621 % 2147483647
            folders = "/".join(FOLDERS[seed >> 3 * level & 7] for level in range(1 + seed % 11 % 6))
            entry = root
            for part in normalise(f"/{folders}/{STEMS[seed % 7]}{seed % 37}.{SUFFIXES[seed % 5]}"):
                entry /= part
            entry.size += seed % 9973
        for pattern in PATTERNS:
            found[pattern].update(entry.path for entry in root.glob(*pattern.split("/")))
        for entry in list(root.glob("**", "*.tmp")):
            entry.remove()
    for pattern, paths in found.items():
        print(pattern, len(paths), max(paths))
    print(root.usage(), (root / "src").usage())


if __name__ == "__main__":
    main()
