"""Seeded random programs, with hot loops whose variables change type midway."""

import random
from collections.abc import Callable

# Every program runs after this. `note` records what happened, and `clip` keeps values small.
UNTYPED_PRELUDE = """
def note(value):
    log.append(repr(value)[:60])
    return value

def clip(value):
    if isinstance(value, int):
        return value if value.bit_length() < 200 else value % 1009
    if isinstance(value, (str, list, tuple)):
        return value if len(value) < 9 and str(value).count("[") + str(value).count("(") < 5 else value[:0]
    return value

def small(value):
    return value % 70 if isinstance(value, int) else 2

class Box:
    shared = 1
    def __init__(self, x, y=0): self.x = x
    def __repr__(self): return type(self).__name__
    def __add__(self, other): return NotImplemented if isinstance(other, str) else self.x
    def __radd__(self, other): return other
    def __lt__(self, other): return note("lt") and isinstance(other, int)
    def __getitem__(self, key): return [self.x, 2][key]
    def __enter__(self): return note(self.x)
    def __exit__(self, kind, error, traceback): return note(kind is TypeError)
    def method(self, value=3): return value

class Other(Box):
    x = property(lambda self: note(5), lambda self, value: None)
    def method(self, value=4): return super().method(value), 1

def relay(items):
    try:
        return (yield from items)
    finally:
        note("closed")
"""

VARIABLES = "abcde"
LITERALS = (
    "0 1 2 -1 7 255 2**31 2**53+1 2**62-1 -2**62 2**64 0.0 -0.0 1.5 1e-40 1e300 True None 'a' 'xy' '' (1,2) [3,4] [] "
    "{1:2} Box(1) Box(2.5) Other(0) range(3)"
).split()
NUMBERS = LITERALS[:16]
COMPARISONS = ["<", "<=", "==", "!=", ">", ">=", "in", "not in"]
OPERATORS = ["+", "+", "-", "/", "//", "&", "|", "^"]


def indented(lines: list[str]) -> list[str]:
    return ["    " + line for line in lines]


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice
        self.literals = self.pick([LITERALS, NUMBERS])
        self.loops = 0
        self.comprehensions = 0

    def program(self) -> list[str]:
        start = [f"{name} = {self.pick(self.literals)}" for name in VARIABLES]
        self.loops = 1
        steps = [line for _ in range(6) for line in self.guarded(self.statement(2))]
        change = [f"if i % 29 == {self.random.randrange(29)}:", f"    {self.name()} = {self.pick(self.literals)}"]
        body = [*start, "box = Box(0)", "for i in range(70):", *indented([*self.clipping(), *change, *steps])]
        if self.random.random() < 0.15:
            return [line.replace("return ", "note ; ") for line in body]
        return ["def main():", *indented(body), "note(main())"]

    def name(self) -> str:
        return self.pick(VARIABLES)

    def clipping(self) -> list[str]:
        lines = []
        for name in VARIABLES:
            lines += [f"try: {name} = clip({name})", f"except NameError: {name} = 3"]
        return lines

    def guarded(self, lines: list[str]) -> list[str]:
        return ["try:", *indented(lines), "except Exception as error:", "    note(type(error).__name__)"]

    def comprehension(self, depth: int) -> str:
        self.comprehensions += 1
        name = self.name()
        inside = f"{self.expression(depth)} for {name} in {self.iterable(0)} if {self.expression(0)}"
        self.comprehensions -= 1
        return self.pick([f"[{inside}]", f"list({inside})"])

    def iterable(self, depth: int) -> str:
        pair = f"[{self.expression(depth)}, {self.expression(depth)}]"
        return self.pick([pair, f"relay({pair})", "range(3)", f"enumerate({pair})", f"zip({pair}, 'pq')", self.name()])

    def expression(self, depth: int) -> str:
        if depth == 0:
            return self.pick([self.name(), self.name(), "i", f"({self.pick(self.literals)})"])

        def part() -> str:
            return self.expression(self.random.randrange(depth))

        forms: list[Callable[[], str]] = [
            lambda: f"({part()} {self.pick(OPERATORS)} {part()})",
            lambda: f"({part()} {self.pick(OPERATORS)} {part()})",
            lambda: f"clip(clip({part()}) {self.pick(['*', '%', '<<', '>>'])} small({part()}))",
            lambda: f"({part()} {self.pick(COMPARISONS)} {part()})",
            lambda: f"({part()} < {part()} <= {part()})",
            lambda: f"({part()} {self.pick(['and', 'or'])} {part()})",
            lambda: f"({part()} if {part()} else {part()})",
            lambda: f"({self.pick(['-', 'not '])}{part()})",
            lambda: f"({part()} is None)",
            lambda: f"({self.name()} := {part()})" if self.comprehensions == 0 else part(),
            lambda: f"{self.pick(['note', 'len', 'abs', 'box.method', 'Box', 'Other'])}({part()})",
            lambda: f"{self.pick(['min', 'max', 'Box'])}({part()}, {part()})",
            lambda: f"box.method(value={part()})",
            lambda: f"{self.name()}[{part()}]",
            lambda: f"{self.name()}[{part()}:]",
            lambda: f"{self.pick(['box', self.name()])}.{self.pick(['x', 'shared', 'method()'])}",
            lambda: f"({part()}, {part()})",
            lambda: f"[{part()}, *{self.iterable(0)}]",
            lambda: f"(lambda: {self.name()})()",
            lambda: f"f'{{{self.name()}}}'",
            lambda: self.comprehension(depth - 1),
        ]
        return self.pick(forms)()

    def block(self, depth: int) -> list[str]:
        return indented([line for _ in range(self.random.randint(1, 2)) for line in self.statement(depth)])

    def loop(self, depth: int) -> list[str]:
        targets = self.pick([self.name(), f"{self.name()}, {self.name()}"])
        self.loops += 1
        body = self.block(depth)
        self.loops -= 1
        clipped = [f"    {name} = clip({name})" for name in VARIABLES]
        return [f"for {targets} in clip({self.iterable(1)}):", *body, *clipped, "else:", *self.block(0)]

    def statement(self, depth: int) -> list[str]:
        def value() -> str:
            return self.expression(self.random.randint(1, 3))

        def target() -> str:
            return self.pick([self.name(), self.name(), self.name(), "box.x", "Box.shared"])

        forms: list[Callable[[], list[str]]] = [
            lambda: [f"{target()} = clip({value()})"],
            lambda: [f"{self.name()} = {self.name()} = {value()}"],
            lambda: [f"{self.name()} {self.pick(['-', '|', '//'])}= {value()}"],
            lambda: [f"{self.name()} += {self.pick(self.literals)}"],
            lambda: [f"{self.name()}, {self.name()} = {value()}, {value()}"],
            lambda: [f"{self.name()}, *{self.name()} = {self.iterable(1)}"],
            lambda: [f"note({value()})"],
            lambda: [f"if {value()}: del {self.name()}"],
            lambda: [f"if {value()}: {self.pick(['break', 'continue']) if self.loops > 1 else 'continue'}"],
            lambda: [f"if i > 60 and {value()}: return {value()}"],
        ]
        if depth > 0:
            inner = depth - 1
            forms += 2 * [
                lambda: [f"if {value()}:", *self.block(inner), "else:", *self.block(inner)],
                lambda: self.loop(inner),
                lambda: ["try:", *self.block(inner), "finally:", *self.block(inner)],
                lambda: ["try:", *self.block(inner), "except TypeError:", *self.block(inner)],
                lambda: [f"with Box({value()}) as {self.name()}:", *self.block(inner)],
                lambda: [
                    f"match {value()}:",
                    f"    case [{self.name()}, 2]: pass",
                    f"    case int({self.name()}) if {value()}:",
                    *indented(self.block(inner)),
                ],
            ]
        return self.pick(forms)()
