# -*- coding: utf-8 -*-
# level: 1
# Numbers, strings and the operators that Python 3 dropped.
print 0777, 00, 0o17, 0O17L, 0xffL, 0XAl, 0b101, 0B1L, 09.5, 09e1, 09j, 1.e2, .5, 1E-2J, 1if 1else 2
print [9223372036854775807, 9223372036854775808, -9223372036854775808, -(9223372036854775808), 0xffffffffffffffff]
print [-0.0, -0j, -1j, - 1, --1, -1 ** 2, -1L, 1L + 1, 2 ** 64 / 2 ** 63, 1e999]
print 7 / 2, -7 / 2, 7 / 2.0, 7L / 2, 7 // 2.0, 1 <> 2, 1 <> 1, `1, 2`, ``1``, `u'a'` + `1L`
print ['é', u'é', b'\xe9', '\351\777', '\u00e9\N{DASH}', u'\u00e9\U0001F600\351\q', r'\n\u00e9', ur'\n\u00e9\\u00e9', br'\x', UR'\t']
print ['a' u'b' 'c', 'a' "b" '''c''', u'' '', 'a\
b', r'a\
b', """x
y""", u'\u20ac'[0], 'abc'[1], u'a' * 2, 'a' + u'b', (1, 1L, 1.0, 'a', u'a')]
for coding in '', '# coding: latin-1\n', '# coding: utf-8\n', '\xef\xbb\xbf':
    exec coding + 'print ["\xc3\xa9", u"\xc3\xa9"]'
exec u'print ["\xe9", u"\xe9"]'
exec 'if 1:\r\n\tx = 1\r\n        print x\r\n\x0c'
nonlocal = async = await = 1
print nonlocal, async, await


def documented():
    """  As it
        is\twritten.
    """


def wide():
    u"unicode"


print [documented.__doc__, wide.__doc__]
True, False = False, True
print True, False, 1 == 1
del True, False

FUTURES = '''
from __future__ import division, unicode_literals as literals
from __future__ import (print_function,)
print(7 / 2, repr("a"), repr(b"a"), repr(r"\\u0041"), eval("1 / 2"), sep="|")
x = 1; x /= 2
exec "print(x, print.__name__)"
exec compile("print 1 / 2", "", "exec", 0, True)
'''
code = compile(FUTURES, '<futures>', 'exec')
print hex(code.co_flags & 0x3e000), eval(compile('1 / 2', '', 'eval', 0x2000))
exec code in {}
