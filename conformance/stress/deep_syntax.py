"""Source of any depth either compiles or raises. CPython's exact limits are not part of the language."""
DEPTH = 30000
for name, source in {
    "unary": "-" * DEPTH + "x",
    "not": "not " * DEPTH + "x",
    "power": "x**" * DEPTH + "x",
    "lambda": "lambda: " * DEPTH + "x",
    "default": "lambda a=" * DEPTH + "x" + ": 0" * DEPTH,
    "conditional": "x if y else " * DEPTH + "x",
    "sum": "x+" * DEPTH + "x",
    "calls": "x" + "()" * DEPTH,
    "elif": "if x: pass\n" + "elif x: pass\n" * 10000,
    "names": "x " * DEPTH,
    "bad groups": "(" * 150 + "a b" + ")" * 150,
    "bad calls": "f(a, k=" * 90 + "a +" + ")" * 90,
    "bad targets": "[a for " * 90 + "1" + " in b]" * 90,
    "bad fields": "f'{" * 90 + "a b" + "}'" * 90,
    "bad subscripts": "a[{1: " * 60 + "a b" + "}]" * 60,
}.items():
    try:
        compile(source, "<test>", "exec")
    except (SyntaxError, RecursionError, MemoryError):
        pass
    print(name, "survived")
