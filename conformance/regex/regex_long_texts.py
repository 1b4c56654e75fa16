"""Seeded random patterns on texts long enough, and searched hard enough, that pycore has RE2 rule out starts."""
import random
import re
import signal
import sys
import zlib

below = random.Random(7).randrange


def pick(choices):
    return choices[below(len(choices))]


def piece(depth, is_plain):
    kind = below(12)
    if kind == 0:
        return pick(["^", "$", r"\b", r"\b", r"\B", r"\Z", r"\A", r"(?a:\b)"])
    if kind == 1 and not is_plain:
        return pick([r"(?<=a)", r"(?!b)", r"(?=\w)", "(?>a|ab)", "a*+", r"\1", "(?(1)a|b)", r"\w{11,14}", "(?!)"])
    if kind < 4 and depth:
        return pick(["(", "(?:"]) + alternatives(depth - 1, is_plain) + ")" + pick(["", "", "?", "??", "{2}", "{0,2}"])
    if kind == 4:
        return pick(["(?:ab?)", r"(\w\s)", "(a|)", "(?:b|ca)"]) + pick(["*", "+", "*?"])
    atom = pick(["a", "b", "k", "s", "[aA]", ".", "[ab]", "[^a]", r"\w", r"\W", r"\s", r"\d", "é", "Ж", "[Жb]", "\n"])
    return atom + pick(["", "", "", "", "*", "+", "+?", "?", "{2}", "{1,3}"])


def alternatives(depth, is_plain):
    return "|".join("".join(piece(depth, is_plain) for _ in range(1 + below(4))) for _ in range(pick([1, 1, 2, 3])))


def describe(match):
    return match and (match.regs, match.lastindex)


def results(pattern, filler, text):
    found = [describe(match) for match in pattern.finditer(filler + text)]
    found += describe(pattern.search(text, 9, 140)), describe(pattern.match(filler + text[:3]))
    found.append(describe(pattern.fullmatch(filler[:21] + text[:2])))
    if text.isascii() and pattern.pattern.isascii():
        found.append(re.findall(pattern.pattern.encode(), (filler + text).encode() + b"\xe9a", pattern.flags & ~re.U))
    return found


ALPHABETS = ["aabbcA 1\n_", "aabc\xe9\xc9\xb2 \xa0\n", "aabc\xe9ЖжK\u212a\u017f\u0663 \u2003\n\U0001d400"]
# Each fails, after enough steps to be worth an automaton, and on the second after enough to ask if it can match.
SLOW_STARTS = [("z+y", "z" * 660), ("(?:z|zz)+y", "z" * 21)]
# With a count of batches, it prints every result, and leaves out patterns that take CPython too long.
show_all = len(sys.argv) > 1
signal.signal(signal.SIGALRM, signal.default_int_handler)
for batch in range(int(sys.argv[1]) if show_all else 4):
    checksum = 0
    for _ in range(10):
        slow, filler = SLOW_STARTS[batch % 2]
        source = f"{slow}|(?:{alternatives(2, below(3))}){pick(['', '', '$', 'c'])}"
        flags = pick([0, 0, re.I, re.M, re.S, re.A])
        try:
            pattern = re.compile(source, flags)
        except re.error:
            continue
        for text in ["".join(pick(letters) for _ in range(150)) + pick(["", "\n"]) for letters in ALPHABETS]:
            try:
                signal.setitimer(signal.ITIMER_REAL, 0.3 * show_all)
                found = ascii(results(pattern, filler, text))
                signal.setitimer(signal.ITIMER_REAL, 0)
            except KeyboardInterrupt:
                break
            if show_all:
                print(ascii((source, flags, text)), found)
            checksum = zlib.crc32(found.encode(), checksum)
    if not show_all:
        print(batch, checksum)
