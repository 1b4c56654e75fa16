"""Compares the plain stack and register sets, and writes the tables and the chart into docs/experiments.md."""

import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ["balanced_tree", "block_cipher", "colliding_discs", "game_tree", "sudoku", "tree_interpreter"]
QUICK_PROGRAMS = ["game_tree", "sudoku"]
SETS = ["plain-stack", "plain-register"]
DISPATCH = {
    "tail calls": [],
    "switch": ["--plugin", "loop", "--set", "loop.predict=off"],
    "switch, predicting": ["--plugin", "loop"],
    "calls": ["--plugin", "loop", "--set", "loop.method=calls"],
}
START, END = "<!-- study: start -->", "<!-- study: end -->"

Json = dict[str, Any]


def run_pycore(*arguments: str | Path, shows_output: bool = False) -> None:
    command = [sys.executable, *map(str, arguments)]
    if subprocess.run(command, stdout=None if shows_output else subprocess.DEVNULL, check=False).returncode != 0:
        sys.exit(f"study: this failed: {' '.join(command)}")


def count(program: str, variant: str, scratch: Path) -> Json:
    print(f"counting {program} on {variant}", flush=True)
    report = Path(tempfile.mkdtemp(dir=scratch), "counts.json")
    source = Path(program) if Path(program).is_file() else ROOT / "tools/bench/programs" / f"{program}.py"
    run_pycore("profile", "--variant", variant, "--json", "--top", "0", "--output", report, source)
    totals: Json = json.loads(report.read_text())["totals"]
    return totals


def time_variants(programs: list[str], runs: int, chart: Path, scratch: Path) -> dict[str, Json]:
    """Gives each label's mean speed, relative to the first."""
    variants = {
        f"{name}, {method}": ["--variant", name, *options] for name in SETS for method, options in DISPATCH.items()
    }
    *others, last = variants.values()
    arguments = [word for options in others for word in ("--against-variant", " ".join(options))]
    arguments += [word for label in variants for word in ("--label", label)]
    report = scratch / "times.json"
    arguments += [*last, "--summary", "--runs", str(runs), "--json", str(report), "--svg", str(chart)]
    run_pycore("bench", *arguments, *programs, shows_output=True)
    return {entry["label"]: entry["mean_speed"] for entry in json.loads(report.read_text())["interpreters"]}


def table(header: list[str], rows: list[list[str]]) -> str:
    rule = ["---"] + ["---:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def count_table(counts: dict[str, list[Json]]) -> str:
    measures = {"instructions": "Instructions", "code_bytes": "Code bytes"}
    header = ["Program"] + [text for name in measures.values() for text in (f"{name}: stack", "register", "ratio")]
    rows = [[f"`{Path(program).stem}`"] for program in counts] + [["Geometric mean"]]
    for measure in measures:
        pairs = [(stack[measure], register[measure]) for stack, register in counts.values()]
        for row, (stack, register) in zip(rows, pairs, strict=False):
            row += [f"{stack:,}", f"{register:,}", f"{register / stack:.2f}"]
        rows[-1] += ["", "", f"{math.prod(register / stack for stack, register in pairs) ** (1 / len(pairs)):.2f}"]
    return table(header, rows)


def speed_table(speeds: dict[str, Json]) -> str:
    cell = "{value:.2f}x ({low:.2f}-{high:.2f})".format_map
    rows = [[method, *(cell(speeds[f"{name}, {method}"]) for name in SETS)] for method in DISPATCH]
    return table(["Dispatch", *(f"`{name}`" for name in SETS)], rows)


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next(
        (line.partition(":")[2].strip() for line in lines if line.startswith("model name")), os.uname().machine
    )
    return f"{model}, {os.cpu_count()} cores"


def main() -> None:
    parser = argparse.ArgumentParser(prog="tools/dev study", description=__doc__)
    parser.add_argument(
        "programs", nargs="*", metavar="NAME", help="benchmarks or files to use in place of the usual ones"
    )
    parser.add_argument("--quick", action="store_true", help="two programs and two runs")
    parser.add_argument("--page", type=Path, default=ROOT / "docs/experiments.md", help="the page to rewrite")
    options = parser.parse_args()
    programs = options.programs or (QUICK_PROGRAMS if options.quick else PROGRAMS)
    runs = 2 if options.quick else 5
    page = options.page.read_text() if options.page.is_file() else ""
    if START not in page or END not in page:
        parser.error(f"{options.page} must have the lines {START} and {END}")
    chart = options.page.with_name("study.svg")

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            pending = {program: [pool.submit(count, program, name, scratch) for name in SETS] for program in programs}
        counts = {program: [future.result() for future in futures] for program, futures in pending.items()}
        speeds = time_variants(programs, runs, chart, scratch)

    command = " ".join(["tools/dev study", *["--quick"] * options.quick, *options.programs])
    parts = [
        f"Measured by `{command}` on {describe_machine()}, with {runs} timed runs of each program.",
        count_table(counts),
        "Speed relative to `plain-stack` with tail calls, as geometric means over these programs with 95% intervals:",
        speed_table(speeds),
        f"![The same speeds as bars]({chart.name})",
    ]
    options.page.write_text("\n\n".join([page.partition(START)[0] + START, *parts, END + page.partition(END)[2]]))
    print(f"wrote {options.page} and {chart}")


if __name__ == "__main__":
    main()
