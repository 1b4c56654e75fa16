# What is refused, or warned of, after parsing.
import warnings

SOURCES = r"""
def f(a, a): pass
def f(a):| global a
def f():| a| global a
def f():| a = 1| nonlocal a
def f():| a: int| global a
def f():| global a| a: int
def f():| global a| nonlocal a
nonlocal a
def f():| nonlocal a
def f():| from os import *
def f[T, T](): pass
def f[T]():| nonlocal T
def f[T=int, U](): pass
def f[T: (yield)](): pass
def f[T: (int, (x := 1))](): pass
def f[*T = (await x)](): pass
type A = (yield)
class C[T]((x := 1)): pass
type A = [(x := 1) for _ in y]
class C:| [(x := 1) for _ in y]
[(i := 0) for i in y]
[i for i in (x := y)]
[j for i in y if (j := 1) for j in z]
def f():| [(yield) for x in y]
def f():| ((yield) for x in y)
def f():| {k: (yield from v) for k in y}
return
class C:| return 1
yield
yield from x
await x
def f():| await x
lambda: await x
async def f():| yield from x
async def f():| yield| return 1
def f():| async with x: pass
def f():| async for x in y: pass
def f():| [x async for x in y]
break
for x in y:| def f(): continue
while x: pass|else: break
try: pass|except: pass|except E: pass
def f():| try: pass| except* E: return
for x in y:| try: pass| except* E: break
__debug__ = 1
del __debug__
x.__debug__ = 1
def f(__debug__): pass
f(__debug__=1)
import a as __debug__
f(a=1, b=2, a=3)
class C(a=1, a=2): pass
*a = b
*a
print(x)|return *a
*a, *b = c
x = 1|from __future__ import annotations
from __future__ import braces
from __future__ import division, teleportation
from __future__ import annotations|x: (yield)
match x:| case a: pass| case b: pass
match x:| case _: pass| case 1: pass
match x:| case [a, a]: pass
match x:| case [*a, *b]: pass
match x:| case {1: a, 1.0: b}: pass
match x:| case {-1: a, -1+0j: b}: pass
match x:| case C(a=1, a=2): pass
match x:| case f"a": pass
match x:| case {f"a": 1}: pass
x is 1
x is not "a"
-1 is x
x is ()
x is None is True
assert (x, "message")
(1, 2)(3)
"a"()
[x for x in y]()
1[0]
None[0]
(lambda: 0)[0]
[1, 2][1, 2]
"abc"["a"]
{1: 2}["a"]
"""
sources = [line.replace("|", "\n") for line in SOURCES.strip().splitlines()]
sources += ["match x:\n case [a] | [b]: pass", "match x:\n case a | 1: pass", ", ".join("a" * 300) + ", *b = c"]
sources += ["".join(" " * depth + "while x:\n" for depth in range(count)) + " " * count + "pass" for count in (20, 25)]

for source in sources:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            compile(source, "<text>", "exec")
            outcome = [(warning.category.__name__, str(warning.message), warning.lineno) for warning in caught]
        except SyntaxError as error:
            outcome = error.msg, error.lineno, error.offset, error.end_lineno, error.end_offset
    print(repr(source[:60]), outcome)
