"""An observer that lists the lines run most often: pycore profile --observer hot_lines.py app.py"""

from collections import Counter
from types import FrameType

runs: Counter[tuple[str, int]] = Counter()


def on_line(frame: FrameType) -> None:
    runs[frame.f_code.co_filename, frame.f_lineno] += 1


def on_finish() -> None:
    for (filename, line), count in runs.most_common(10):
        print(f"{count:>12,}  {filename}:{line}")
