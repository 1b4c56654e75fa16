# level: 0
"""The % operator and str.format(), with their errors."""


def show(*sources):
    for source in sources:
        try:
            outcome = repr(eval(source))
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        print(source, "->", outcome)


class Raw:
    def __bytes__(self):
        return b"raw"

    def __repr__(self):
        return "<\xe9>"


for directive in "d 5d -5d 05d +.3d #x #08X #o c 3s .1s r a f .0f #.0f 010.2f e G #g ld z".split():
    show(*(f"'%{directive}' % {value}" for value in (65, -2.5, "'\\xe9'")), f"b'%{directive}' % 65")
show("'%s %s' % (1,)", "'%s' % (1, 2)", "'' % 1", "'' % {}", "'' % []", "'%' % ()", "'%%%s' % 1", "'%5%' % 1", "'%s' % [1]",
     "'%(a)s %(b(c))03d' % {'a': 1, 'b(c)': 2}", "'%(a)s' % {}", "'%(a' % {}", "'%(a)s' % 1", "'%(a)s %s' % {'a': 1}",
     "'%*.*f|' % (-8, 2, 1.5)", "'%*d' % ('1', 1)", "'%.99999999999d' % 1", "'%c' % 0x110000", "'%c' % 'ab'",
     "'%05f' % float('inf')", "'%d' % 2**80", "'%\\u20ac' % 1", "'%b' % 1")
show("b'%s %b %a' % (b'\\xff', Raw(), Raw())", "bytearray(b'%5.2s') % memoryview(b'abc')", "b'%s' % 'a'", "b'%c' % 256",
     "b'%c%c' % (b'a', 255)", "b'%c' % 'a'", "b'%f' % 'a'", "b'%(k)d' % {b'k': 1}", "b'' % b''")
for template in ("{}{}", "{1}{0}", "{}{0}", "{0}{}", "{2}", "{{{}}}", "{", "}", "{0", "{0!", "{0!r", "{0!rx}", "{0!x}", "{1!a:>8}",
                 "{0.real.imag}", "{0.}", "{1[0]}", "{1[}", "{1[]}", "{1[0]x}", "{k[a:b]}", "{missing}", "{0:{0}}", "{:{}}",
                 "{0:{0:{0}}}", "{0:{w}.{w}f}", "{a{}", "{0:{}", "{99999999999999999999}", "{k:5}"):
    show(f"{template!r}.format(3, '\\xe9', k={{'a:b': 1}}, w=2)")
show("'{a}'.format_map({'a': 1})", "'{}'.format_map({})", "'{a}'.format_map(None)")
