"""Counts the commonest words of a text, with a few of Lib's modules."""

import platform
import re
from collections import Counter
from dataclasses import dataclass

TEXT = "The core knows no syntax, no opcode and no module. The plugins know the rest."


@dataclass(frozen=True)
class Word:
    text: str
    count: int


counts = Counter(re.findall(r"\w+", TEXT.lower()))
print(f"Hello from {platform.python_implementation()} {platform.python_version()}")
for text, count in counts.most_common(2):
    print(Word(text, count))
