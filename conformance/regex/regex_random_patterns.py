"""Seeded random patterns against seeded random texts. Each line is a checksum of many results."""
import re
import sys

state = 12345


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


def pick(choices):
    return choices[below(len(choices))]


def atom(depth):
    kind = below(12 if depth else 6)
    if kind < 6:
        return pick(["a", "a", "b", "b", "c", ".", "[ab]", "[^a]", r"\w", r"\s", "é", "Ж", "[Жb]", "\n"])
    return pick(["(", "(", "(", "(?:", "(?:", "(?>"]) + alternatives(depth - 1) + ")"


def piece(depth):
    kind = below(14)
    if kind == 0:
        return pick(["^", "$", r"\b", r"\B", r"\Z", r"(?<=a)", r"(?<!b)", r"(?<=(b))"])
    if kind == 1 and depth:
        return pick(["(?=", "(?!"]) + alternatives(depth - 1) + ")"
    if kind == 2 and depth == 2:
        return pick([r"\1", "(?(1)a|b)", "(?(1)c)"])
    repeat = pick(["", "", "", "*", "+", "?", "{2}", "{0,2}", "{2,}"])
    text = atom(depth)
    return text + repeat + (pick(["", "", "?", "" if text[0] == "(" else "+"]) if repeat else "")


def alternatives(depth):
    return "|".join("".join(piece(depth) for _ in range(below(4))) for _ in range(pick([1, 1, 2, 3])))


def describe(match):
    return match and (match.regs, match.lastindex)


show_all = len(sys.argv) > 1
for batch in range(int(sys.argv[1]) if show_all else 4):
    checksum = 0
    for _ in range(20):
        source = alternatives(2)
        if batch % 4 == 3:  # Wastes enough steps that pycore's matcher starts to remember failures.
            source = "(?:(?:|){13}(?<=Q)|)(?:" + source + ")"
        try:
            pattern = re.compile(source, pick([0, 0, re.I, re.M, re.S, re.A]))
        except re.error:
            continue
        for _ in range(6):
            text = "".join(pick("aaabbbc AéжЖ\n"[: pick([7, 7, 13])]) for _ in range(below(9)))
            result = repr((describe(pattern.fullmatch(text)), describe(pattern.match(text, 1)),
                           [describe(match) for match in pattern.finditer(text)], pattern.sub("<\\g<0>>", text)))
            if show_all:
                print(ascii((source, pattern.flags, text, result)))
            checksum = (checksum * 1000003 + int.from_bytes(result.encode())) % (2**61 - 1)
    print(batch, checksum)
