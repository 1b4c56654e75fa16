# level: 2
for text in r"""
a.b[c, d:e, ::f, *g]
(1).real + 1.0.real - 1e999 * 1e999j
(a + b) * c ** -d ** e // (f ** g) ** h
a - (b - c) << (d | e & f) ^ ~g
not (a or b) and (c if d else e) or (lambda x, /, y=1, *z, k, m=2, **n: x)
lambda *, a: (a, b)
a < b is not c not in (d == e)
f(a, *b, c=1, **d)(x for x in y if z)
[a for a, b in c for d in (e or f) if g]
{a: b, **c} | {a} | {a: b for a in c} | {a for a in b} | {}
((), (a,), [], ..., None, b'x', u'y', 'z')
f'{a!r:>{b}} {{x}} { {1} } {(lambda: 1)} {c=}'
tuple[(a, b), (c,)][()]
""".strip().splitlines():
    scope = {}
    exec(f"from __future__ import annotations\nx: {text}\ndef f(a: {text}, *b: *Ts): y: undefined", scope)
    print(scope["__annotations__"], scope["f"].__annotations__["b"], hex(scope["f"].__code__.co_flags))
