"""Patterns that take a plain backtracker exponential time give its answers, and an interrupt stops what stays slow."""
import re
import signal
import sys

# CPython needs a second for 24 characters, and the answers do not depend on the length.
length = 12 if sys.implementation.name == "cpython" else 10_000
for source in [r"(a+)+$", r"^(\w+\s?)*$", r"(a*)*b", r"(?=(a+)+b)", r"(?:a|a)*b", r"(\w*)*\b:", r"(a+)+\1b"]:
    for text in ["a" * length + "!", "a" * length + "Ж!", "a" * length + "\xe9!"]:
        pattern = re.compile(source)
        print(source, pattern.search(text), pattern.match(text), pattern.fullmatch(text), pattern.findall(text))
match = re.search(r"(a+)+b", "a" * length + "! aab")
print(match.group(), match.group(1), match.start() - length)

# A lexer's calls each cost only what they read, though the text is not one that RE2 can take as it is.
text = "Жук и пчела, раз-два-три-четыре-пять; " * 4 + "x=1 "
text *= 400
pattern, position, count = re.compile(r"\b\w+=\d"), 0, 0
while match := pattern.search(text, position):
    position, count = match.end(), count + 1
print(count, position)

signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.02)
try:
    re.match(r"(a+)+\1b", "a" * 200 + "!b")
except KeyboardInterrupt:
    print("interrupted")
