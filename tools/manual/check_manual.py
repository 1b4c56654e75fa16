"""Tries the commands that the README and the manual show, against an install.

| Fence     | Check                                                                                              |
| `sh`      | The block runs, and must succeed.                                                                  |
| `console` | Each `$` line runs, and must print what follows it.                                                |
| `shell`   | Too slow to run, or needs what may not be here. Its verbs and options must be those of the help.   |

Each page has a scratch folder, which holds the files of docs/examples and links to the checkout's folders.
A block that follows `<!-- file NAME -->` is written there under that name.
"""

import argparse
import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from difflib import unified_diff
from pathlib import Path

import opcode_page

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "docs/examples"
BLOCK = re.compile(r"(?ms)^(?:<!-- file (?P<file>\S+) -->\n)?(?P<indent> *)```(?P<kind>\w*)\n(?P<text>.*?)^ *```$")
TIME_LIMIT = 300


@functools.cache
def help_of(*command: str) -> str:
    return subprocess.run([*command, "--help"], capture_output=True, text=True).stdout


def unknown_words(line: str) -> list[str]:
    words = line.partition(" #")[0].split() + ["", ""]
    if words[0] == "tools/dev":
        return [] if re.search(rf"(?m)^  {re.escape(words[1])}\s", help_of(str(ROOT / "tools/dev"))) else [words[1]]
    if Path(words[0]).name != "pycore":
        return []
    subcommand = words[1] if f"\n  {words[1]}  " in help_of("pycore") else "run"
    known = re.findall(r"--[a-z-]+", help_of("pycore", subcommand))
    return [word for word in words if word.startswith("--") and word.partition("=")[0] not in known]


class Page:
    def __init__(self, path: Path, folder: Path, prefix: Path) -> None:
        self.path = path
        self.folder = folder
        self.prefix = prefix
        self.problems: list[str] = []
        self.text = path.read_text()

    def furnish(self) -> None:
        for name in "docs", "conformance", "core", "plugins":
            (self.folder / name).symlink_to(ROOT / name)
        (self.folder / "build").symlink_to(self.prefix / "bin")
        shutil.copy(EXAMPLES / "hello.py", self.folder / "app.py")
        (self.folder / "data.json").write_text('{"answer": 42}')
        # An example that the page links to has its files at hand.
        for name in dict.fromkeys(re.findall(r"\(examples/([\w-]+)/", self.text)):
            shutil.copytree(EXAMPLES / name, self.folder, dirs_exist_ok=True)

    def run(self, script: str, *, must_succeed: bool) -> str:
        done = subprocess.run(
            ["bash", "-ec", script.replace("PREFIX", str(self.prefix))],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            errors="replace",
            timeout=TIME_LIMIT,
        )
        if must_succeed and done.returncode != 0:
            self.problems.append(f"{script.rstrip()}\nexited with {done.returncode}:\n{done.stdout[-2000:]}")
        output = done.stdout.replace(str(self.prefix), "PREFIX").replace(f"{self.folder}/", "")
        return re.sub(r"(?m) +$", "", re.sub(r"0x[0-9a-f]{8,}", "0x...", output))

    def try_block(self, block: re.Match[str]) -> str:
        """Gives the block as it ought to be."""
        indent, kind = block["indent"], block["kind"]
        text = re.sub(f"(?m)^{indent}", "", block["text"])
        if block["file"]:
            (self.folder / block["file"]).write_text(text)
        elif kind == "sh":
            self.run(text, must_succeed=True)
        elif kind == "shell":
            for line in text.splitlines():
                self.problems += [f"{line}\nthe help has no {word}" for word in unknown_words(line)]
        elif kind == "console":
            commands = re.findall(r"(?m)^\$ (.*)", text)
            session = "".join(f"$ {command}\n{self.run(command, must_succeed=False)}" for command in commands)
            return re.sub(r"(?m)^(?=.)", indent, f"```console\n{session}```")
        return block[0]

    def check(self, *, writes: bool) -> None:
        self.furnish()
        for target in re.findall(r"]\((?!\w+://)([^)#\s]+)[^)\s]*\)", re.sub("`.*?`", "", BLOCK.sub("", self.text))):
            if not (self.path.parent / target).exists():
                self.problems.append(f"it links to {target}, which does not exist")
        current = BLOCK.sub(self.try_block, self.text)
        if self.path.name == "opcodes.md":
            current = opcode_page.updated(current)
        if current != self.text and writes:
            self.path.write_text(current)
        elif current != self.text:
            changes = "".join(unified_diff(self.text.splitlines(True), current.splitlines(True), "shown", "printed"))
            self.problems.append(f"{changes}If that is right, run: tools/dev docs --write")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("prefix", type=Path)
    parser.add_argument("pages", nargs="*", type=Path)
    parser.add_argument("--write", action="store_true", help="update the output and tables that pages show")
    options = parser.parse_intermixed_args()
    prefix = options.prefix.resolve()
    for name in [name for name in os.environ if name.startswith(("PYTHON", "PYCORE"))]:
        del os.environ[name]
    os.environ["PATH"] = f"{prefix / 'bin'}:{os.environ['PATH']}"

    def check(path: Path) -> Page:
        with tempfile.TemporaryDirectory() as folder:
            page = Page(path, Path(folder).resolve(), prefix)
            page.check(writes=options.write)
        return page

    paths = options.pages or [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    failed = 0
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for page in pool.map(check, paths):
            print("FAIL" if page.problems else "ok  ", "page", page.path.name, flush=True)
            for problem in page.problems:
                print(re.sub(r"(?m)^", "    ", problem.rstrip()))
            failed += bool(page.problems)
    print(f"{len(paths) - failed} passed, {failed} failed")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
