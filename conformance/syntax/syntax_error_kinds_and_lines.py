# level: 0
"""Every parser must give the class and line that CPython gives. The wording is the parser's own."""
SOURCES = [
    "x = (1,\n2", "x = [1,\n2)", "x = 1)", "a b", "f(a\n b)", "x = 1 +", "x = $", "x = 1 <> 2", "print 'a'",
    "if x:\npass", "if x\n  pass", "def f():\n  a\n    b", "if x:\n    a\n  b", "if x:\n\ta\n        b", "  x",
    "class C:\n  @d\nx", "try:\n  a\nb", "try:\n a\nexcept A, B:\n b", "try:\n a\nexcept A:\n b\nexcept* B:\n c",
    "x = 'abc", "x = '''abc\ndef", "x = b'é'", "x = 'a' b'b'", r"x = '\x4'", r"x = '\N{nothing}'", r"x = b'\x'",
    "0777", "1__0", "0x", "0b12", "1e+", "1.a", "x = €", "x = \x01", "x = 1 \\ 2", "x = 1 + \\",
    "1 = x", "f() = 1", "a + b += 1", "[a, b] += 1", "(a, b): int", "del f()", "del *a", "for 1 in x: pass",
    "with a as 1: pass", "with (a as b) as c: pass", "(a as b)", "None = 1", "a = yield = 1", "(a.b := 1)", "(*a)",
    "f(a=1, b)", "f(**a, *b)", "f(a.b=1)", "f(a=)", "f(x for x in y, 1)", "class C(x for x in y): pass",
    "[*a for a in b]", "[a, b for a in c]", "{**a for a in b}", "{a: 1, b}", "{a, b: 1}", "{a:}", "x[a:=1:2]",
    "def f(a=1, b): pass", "def f(*): pass", "def f(/): pass", "def f(*a, /): pass", "def f(**a, b): pass",
    "def f(*a, *b): pass", "def f(*a=1): pass", "def f(a: *b): pass", "def f[](): pass", "def f[*T: int](): pass",
    "lambda a=1, b: 0", "lambda *: 0", "x = 1 if 2", "x = a + not b", "import", "import a from b", "from a import b,",
    "from a import ()", "f'{}'", "f'{a b}'", "f'{a!x}'", "f'{a! r}'", "f'}'", "f'{a'", "f'{a:{b:{c:{d}}}}'",
    "match x:\n  case a as _: pass", "match x:\n  case C(a=1, b): pass", "match x:\n  case 1 + 2: pass",
    "match x:\n  case {**a, 1: b}: pass", "match x:\n  case *a: pass", "match x:\n  case {a: 1}: pass", "match x:\n  y", "try: a\n  b", "{1: 2, 3 4}", "@d\n def f(): pass",
    "a b\nx = 'unclosed", "x = (\n1\ny = 2", "(" * 201 + ")" * 201,
    "".join(" " * depth + "if x:\n" for depth in range(101)) + " " * 101 + "pass",
]
for source in SOURCES:
    try:
        compile(source, "<test>", "exec")
        print(ascii(source[:40]), "accepted")
    except SyntaxError as error:
        print(ascii(source[:40]), type(error).__name__, error.lineno)

for source, mode in [("a = 1", "eval"), ("", "eval"), ("1\n2", "single"), ("if x: y", "single"), ("1 # c\n\n", "single"),
                     ("if x:\n  y", "single"), ("1,\n\n", "eval"), ("\n", "single"), ("", "exec"), ("*a", "eval")]:
    try:
        compile(source, "<test>", mode)
        print(ascii(source), mode, "accepted")
    except SyntaxError as error:
        print(ascii(source), mode, type(error).__name__)

for source in ["if x:", "if x:\n  y", "if x:\n  y\n", "(1,", "'''a", "x = \\\n", "1 +\n", "def f(", "x = 'a\n", "@d"]:
    try:
        compile(source, "<test>", "single", 0x4200)
        print(ascii(source), "complete")
    except SyntaxError as error:
        print(ascii(source), type(error).__name__)
