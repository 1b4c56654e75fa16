import ast

SOURCE = '''
@d
async def f[T: int, *U, **V](a, /, b=1, *c: *U, d, e=2, **g) -> r:
    async with (x as y, z): await q
    async for i, *j in k: yield from l
    else: return [m async for m in n if o if p]
class C(B, *bs, k=v): x: int = 1; (y): int;
try: del a.b, c[1:2, ::3, *d]
except* E as e: raise F from e
finally: global g; import a.b as c; from ...p import (q as r,)
if a: pass
elif not b < c is not d: assert {1: 2, **e}, {f for f in g}
else: é += -(h) ** 2 @ lambda_ or (lambda *, i=1: (j := i))
match s:
    case [1 | -2j, *r] | {"k": None, **r} | C(a.b, k=(_ as r)) if g: f(x for x in y)
type A = u"a" "b" f"{x!r:>{w}}{y = }{{" 'c'
'''
for statement in ast.parse(SOURCE).body:
    print(ast.dump(statement, include_attributes=True))
print(ast.dump(ast.parse("(int, *str, **b) -> None", mode="func_type")))
print(ast.dump(ast.parse("a; b", mode="single")))
print(ast.dump(ast.parse("def f(a, # type: A\n):\n  # type: (...) -> R\n  x = 1 # type: int\n  y # type: ignore[z]\n",
                         type_comments=True)))
for source, minor in [("(a := 1)", 7), ("def f(a, /): pass", 7), ("match a:\n case 1: pass", 9), ("type A = B", 11)]:
    try:
        ast.parse(source, feature_version=(3, minor))
    except SyntaxError as error:
        print(error.msg)
