# What the tokenizer, the grammar and the compiler refuse or warn of, and where they say that it is.
import warnings


def show(message, category, filename, lineno, *rest):
    print '   warning', category.__name__, lineno, message


warnings.showwarning = show
warnings.simplefilter('always')
SOURCES = [
 'x = (', 'x = (\n1,\n', 'x = (\n1,\n\n\n', 'if 1:', 'if 1:\n', 'if 1:\nx', 'if 1:\n  x\n y\n', '  x', 'x\n  y', 'x = $', 'x = 1 +', 'x = 1 +\n', 'x\ny = 1 +\n',
 '"abc', '"abc\ny', 'x\n"""abc\ndef\n', 'x = 089', 'x = 0x', 'x = 0b2', 'x = 0o8', 'x = 1e+', 'x = 1_000', 'x = 09.5, 09j, 1else', 'x \\ y', 'x = \\', 'x = \\\n',
 'print "a" "b" c', 'print >>', 'print >>f,', 'print("a", end="")', 'nonlocal x', 'f"x"', 'rb"x"', 'a @ b', 'x := 1', 'def f(a: int): pass', 'def f(*, a): pass',
 'a, *b = c', 'f(*a, b)', 'f(*a, *b)', 'f(**a, b=1)', 'class A(metaclass=B): pass', 'raise A from B', 'yield from x', 'x = ...', 'async def f(): pass', 'x)', '[x)',
 'None = 1', 'x.None = 1', 'def None(): pass', 'def f(None): pass', 'class None: pass', 'import None', 'import a as None', 'from a import None', 'f(None=1)', '__debug__ = 1',
 'None += 1', 'for None in x: pass', 'del None', 'True = False = 1', '() = x', '[] = x', '1 = x', '"a" = x', 'f() = x', 'a + b = x', '`a` = x', '{} = x', '(a for a in b) = x',
 '[a for a in b] = x', '{a for a in b} = x', '{a: a for a in b} = x', '(lambda: 1) = x', 'a < b = x', '(a if b else c) = x', 'del f()', 'del ()', 'del 1', 'a, b += 1', '[a] += 1', 'f() += 1', '1 += 1',
 'def f(): x = yield = y', 'def f(): (yield) = y', 'def f(): (yield) += y', 'with a as f(): pass', 'try: pass\nexcept A, f(): pass',
 'f(a=1, b)', 'f(a=1, a=2)', 'f(a.b=1)', 'f(lambda: x=1)', 'f(a for a in b, c)', 'f(' + 'a,' * 256 + ')', 'def f(a=1, b): pass', 'def f((a)=1): pass', 'def f(a, a): pass', 'def f(a, (b, a)): pass', 'lambda a, a: 1',
 'from a import b,', 'from a import (b,)', 'from . import *', 'return', 'yield', 'class A:\n return', 'break', 'continue', 'while 1:\n def f(): break', 'while 1:\n try: pass\n finally: continue', 'try: pass\nfinally: continue',
 'while 1:\n try: pass\n finally:\n  while 1: continue', 'try: pass\nexcept: pass\nexcept A: pass', 'def f():\n yield\n return 1', 'def f():\n return 1\n yield', 'def f(a):\n global a',
 'def f():\n a = 1\n global a', 'def f():\n a\n global a', 'def f():\n a = 1\n del a\n lambda: a', 'def f():\n from a import *', 'def f():\n from a import *\n lambda: b',
 'def f():\n exec a\n lambda: b', 'def f():\n exec a in b\n lambda: b', 'def f():\n def g():\n  exec a', 'def f():\n exec a\n from a import *\n lambda: b', 'assert (a, b)',
 'from __future__ import braces', 'from __future__ import annotations', 'x\nfrom __future__ import division', 'from __future__ import print_function\nprint 1', '"doc"\nfrom __future__ import division; x',
 r'"\x1"', r'u"\x1"', r'u"\u12"', r'u"\U00110000"', r'u"\N{no such}"', r'ur"\u12"', r'"\xe9" u""', '# coding: nothing\n', u'# coding: utf-8\n', 'x\0', '\xe9 = 1',
 ''.join(' ' * n + 'while 1:\n' for n in range(21)) + ' ' * 21 + 'pass', ''.join(' ' * n + 'if 1:\n' for n in range(101)),
]
for source in SOURCES:
    print repr(source)[:60]
    try:
        compile(source, '<text>', 'exec')
    except SyntaxError, e:
        print '   %s: %s' % (type(e).__name__, e.msg),
        # CPython gives no line for two of these, and quotes the whole of an open string.
        if 'nested' not in e.msg and 'triple' not in e.msg:
            print e.lineno, e.offset, repr(e.text)[-40:],
        print
    except (ValueError, TypeError), e:
        print '   ' + type(e).__name__
for mode in 'eval', 'single':
  for flags in 0, 0x200:
    for source in '', '\n', '1', '1\n', ' 1', '(1', '(1\n', '1\n2', 'x = 1', 'if 1: pass', 'if 1:\n pass', 'if 1:\n pass\n', 'if 1:\n pass\nx', '1 +', '# c':
        try:
            compile(source, '<text>', mode, flags)
        except SyntaxError, e:
            print mode, flags, repr(source), e.msg, e.lineno, e.offset, repr(e.text)
