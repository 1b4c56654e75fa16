"""Seeded random programs whose variables keep their kinds, so that their loops stay in compiled code."""

import random
import re

from generator import indented

TYPED_PRELUDE = """
MASK = 2**64 - 1
counter = 0

class Pair:
    __match_args__ = ("x", "y")
    scale = 3
    def __init__(self, x, y=1): self.x = x; self.y = y
    def __repr__(self): return f"Pair({self.x}, {self.y})"
    def __add__(self, other): return Pair(self.x ^ other.y, other.x) if isinstance(other, Pair) else NotImplemented
    def __radd__(self, other): return other + self.x
    def __neg__(self): return Pair(self.y, self.x)
    def __eq__(self, other): return self.x == other.x
    def __lt__(self, other): return (self.x, self.y) < (other.x, other.y)
    def __bool__(self): return self.x & 1 == 0
    def __len__(self): return self.y & 3
    def __contains__(self, item): return item == self.y
    def __getitem__(self, key): return (self.x, self.y)[key]
    def __call__(self, *rest, step=1): return self.x + len(rest) + step
    def __enter__(self): return self.y
    def __exit__(self, *details): self.y = 2
    def mix(self, value=5): return (self.x * 31 + value) & MASK
    @property
    def total(self): return self.x + self.y
    @total.setter
    def total(self, value): self.x = value - self.y

class Child(Pair):
    def __init__(self, x): self.z = x; super().__init__(x & 255, 4)
    def mix(self, value=6): return super().mix(value) >> 1

class Mortal:
    def __init__(self, name): self.name = name & 1023
    def __repr__(self): return f"Mortal({self.name})"
    def __del__(self): log.append(f"del {self.name}")

class Slots:
    __slots__ = ("item", "real", "other")

class Countdown:
    def __init__(self, left): self.left = left & 3
    def __iter__(self): return self
    def __next__(self):
        if not self.left: raise StopIteration
        self.left -= 1
        return self.left

def same(value): return value
def second(first, other=7, *rest): return other
def adder(amount): return lambda value: value + amount

def bump(amount):
    global counter
    counter = (counter + amount) & 0xFFFF
    return counter

def steps(value, count):
    for index in range(count & 3):
        yield value + index

def echo():
    value = 0
    while True:
        value = yield value
"""

# A capital after $ stands for an expression of that kind, and a small letter for a variable:
# int, float, str, tuple of two ints, list of ints, Pair, Mortal, condition and iterable of ints (Each).
VARIABLES = {"i": "a b c", "f": "x y", "s": "s", "t": "t u", "l": "v w", "p": "p q", "m": "m n"}
LEAVES = {
    "I": "$i;$i;$i;i;i;1;3;(-7);255;2**31;(2**62-1);(-2**62);MASK;0x9E3779B97F4A7C15;counter;True",
    "F": "$f;$f;$f;$f;0.5;(-0.0);3.0;1e60;1e-200;1e300",
    "S": "$s;$s;'a';'';'word';'\\xe9';'\\u20ac1'",
    "T": "$t;$t;(1, 2)",
    "L": "$l",
    "P": "$p",
    "M": "$m;$m;Mortal(i);box.item",
    "C": "(i & 1);(i % 7 == 0);(i > 50);$i",
    "E": "$l[:3];$t;range(i & 3)",
}
FORMS = {
    "I": "($I + $I);($I - $I);($I * $I);($I & $I);($I | $I);($I ^ $I);($I * $I & MASK);($I % 1000003);($I % 2**64);"
    "($I // 7);($I // ($I | 1));($I % ($I | 1));($I >> ($I & 63));($I << ($I & 63));($I >> 33);($I << 13);(-$I);(~$I);"
    "abs($I);min($I, $I);max($I, $I);($I if $C else $I);($I or $I);len($S);len($L);len($P);$T[$I & 1];$T[-1];"
    "$L[$I % 2];$L[-1];$P.x;$P.total;$P.scale;$P.mix();$P.mix(value=$I);$P($I, step=$I);$P[$I & 1];($I + $P);$M.name;"
    "same($I);second($M, $I);second(*$T);second($P);adder($I)($I);(lambda: $i)();bump($I);sum($E);max($E, default=0);"
    "table.get($I & 7, $I);table.get($T, 0);channel.send($I);next(steps($I, 1));ord(($S + 'z')[0]);int($C);len(seen)",
    "F": "($F + $F);($F - $F);($F * $F);($f * $f);($F * ($I & MASK));($F / 3);($I % 99 / 7);(-$F);abs($F);same($F);"
    "min($F, $F);float($I & MASK);($F if $C else $F);($F, $F)[$I & 1];box.real;Pair($F).x;channel.send($F);"
    "(complex($F, $F) * 2j).real;sum($F for _ in $T)",
    "S": "($S + $S);$S[1:];$S[::-1];$S[:$I & 3];str($I & 255);chr($I & 255);f'{$i & 63}{$s}';$S.upper();same($S);"
    "''.join(str(k & 7) for k in $E);($S if $C else $S)",
    "T": "($I, $I);($I, $I);$T[::-1];divmod($I, 10);same($T);tuple($L[:2]);($T + $T)[1:3];($T, $M)[0];max($T, $T)",
    "L": "[$I, $I];[$I, $I, $I];$L[:];list($T);[k + $i for k in $T];[*$T, *$E];($L + $L)[:4];same($L);sorted($T)",
    "P": "Pair($I);Pair($I, $I);Pair(y=$I, x=$I);Pair(*$T);Child($I);($P + $P);(-$P);same($P);($P if $C else $P)",
    "M": "Mortal($I);same($M);second($M, $M);($M, $M)[$I & 1];Pair($M, $M).y;[$M, $M].pop();($M if $C else $M)",
    "C": "($I < $I);($I == $I);($F < $F);($F >= $F);($F != $I);($S == $S);($S < $S);($T < $T);($T == $T);($P == $P);"
    "($P < $P);(not $P);(not $C);bool($S);($C and $C);($I in $T);($I in $L);($I in $P);($I & 7 in table);($T in seen);"
    "($S in $S);($p is $P);($m is $M);isinstance($P, Child);any(k & 1 for k in $E);$S.isdigit()",
    "E": "steps($I, $I);Countdown($I);(k ^ $i for k in $E);reversed($T);range($I & 7, 0, -3);$T;$L[:3];"
    "(j + k for j, k in zip($E, $E));(j * k for j, k in enumerate($E));{1: $I, 2: $I}.values()",
}
STATEMENTS = (
    "$i = $I & MASK;$i = $I % 1009;$i = $I >> 70;$i ^= $I & MASK;$f = $F;$f = $F;$f += $F;$f = i / 4;$s = $S[:6];"
    "$s += 'x';$t = $T;$l = $L;$p = $P;$m = $M;$m = $M;$m, $i = $M, $I & 7;$i, $i = $T;$f, $f = $F, $F;"
    "$l[$I & 1] = $I;$l.append($I);$l[:1] = $T;$p.x = $I & MASK;$p.total = $I & 255;$p += $P;box.item = $M;"
    "box.other = $P, $T, $F;table[$I & 7] = $I & MASK;table[i & 1, 2] = $I & 255;seen.add(($I & 1, 2));"
    "box.real = $F;note($I);note($F);note($P);note($C);$M;if i == 60: Pair.scale = $I & 7;if $C and i & 8: continue"
).split(";")
# Each of these lines is followed by a block.
COMPOUNDS = [
    ["if $C:", "else:"],
    ["if $C:"],
    ["for $i in $E:"],
    ["for $i, $i in zip($E, $E):"],
    ["for $s in $S[:2]:"],
    ["with $P as $i:"],
    ["try:", "finally:"],
]
MATCHES = [
    ["match $P:", "case Child(x=$i):", "case Pair($i, 1):", "case _:"],
    ["match $T:", "case (1, $i):", "case [$i, _] if $C:"],
    ["match $I:", "case 0 | 1:", "case int($i) if $C:"],
]
START = [
    "a, b, c, x, y, s, t, u, v, w = 1, 2, MASK, 0.5, 2.0, 'ab', (1, 2), (3, 4), [1, 2], [3, 4, 5]",
    "p, q, m, n, table, seen = Pair(1), Child(2), Mortal(1), Mortal(2), {}, set()",
    "box, channel = Slots(), echo()",
    "box.item, box.real = m, 1.5",
    "next(channel)",
]
# The shrinker keeps lines with `try: `, and these keep values small.
LIMITS = [
    "try: a, b, c = a if -MASK < a < MASK else 5, b if -MASK < b < MASK else 6, c if -MASK < c <= MASK else 7",
    "finally: pass",
    "try: t, u, v, w, p, q = (t, u, v, w, p, q) if i & 3 else ((i, 1), (2, -i), [i, 3], [4, 5], Pair(i), Child(i))",
    "finally: pass",
]


class TypedGenerator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def program(self) -> list[str]:
        steps = [line for _ in range(self.random.randint(3, 9)) for line in self.statement(2)]
        body = [*START, "for i in range(90):", *indented([*LIMITS, *steps]), "for each in a, b, c, x, y, s, t, v, p:"]
        body += ["    note(each)", "m = None", "n = None", "box.item = None"]
        return ["def main():", *indented(body), "main()"]

    def fill(self, template: str, depth: int) -> str:
        def replacement(hole: re.Match[str]) -> str:
            kind = hole[1]
            if kind in VARIABLES:
                return self.pick(VARIABLES[kind].split())
            inner = self.random.randint(0, depth)
            return self.fill(self.pick((FORMS if inner else LEAVES)[kind].split(";")), max(inner - 1, 0))

        return re.sub(r"\$(\w)", replacement, template)

    def clauses(self, heads: list[str], depth: int) -> list[str]:
        lines = []
        for head in heads:
            block = [line for _ in range(self.random.randint(1, 3)) for line in self.statement(depth)]
            lines += [self.fill(head, 2), *indented(block)]
        return lines

    def statement(self, depth: int) -> list[str]:
        chance = self.random.random() if depth > 0 else 1
        if chance < 0.2:
            return self.clauses(self.pick(COMPOUNDS), depth - 1)
        if chance < 0.26:
            subject, *cases = self.pick(MATCHES)
            return [self.fill(subject, 2), *indented(self.clauses(cases, depth - 1))]
        return [self.fill(self.pick(STATEMENTS), 3)]
