# Seeded: every method and operator on random mixtures of str and unicode, by the type and text of each result.
# level: 1
state = 27


def pick(choices):
    global state
    state = (state * 1103515245 + 12345) % 2 ** 31
    return choices[(state >> 8) % len(choices)]


def text():
    if pick([True, False]):
        return ''.join(pick('aaB ,\n1\x1c\xe9') for _ in range(pick(range(5))))
    return u''.join(pick(u'aaB ,\n1\x1c\xe9\u0394') for _ in range(pick(range(5))))


def bound():
    return pick([-9, -2, -1, 0, 1, 2L, 9])


CALLS = '''
a+b a*n a<b a[n:m] a[::n|1] a[n] a.join([b,c]) a.replace(b,c) a.split() a.split(b,n) a.rsplit(b) a.splitlines(n>0)
a.strip() a.lstrip(b) a.rstrip(b) a.partition(b) a.rpartition(b) a.find(b,n,m) a.rindex(b) a.count(b) a.center(n)
a.startswith(b) a.endswith((b,c)) a.upper() a.lower() a.title() a.swapcase() a.capitalize() a.isalpha() a.isspace()
a.islower() a.istitle() a.zfill(n) a.encode('utf-8') a.decode('latin-1') a.__contains__(b) str(a) unicode(a) list(a)
(a+'%s')%b '%s%-3s'%(a,b) u'%r%.2s'%(a,b) '{}{:>3}'.format(a,b) u'{!r}{}'.format(a,b) filter(None,a) int(a) long(a,16)
'''
for call in CALLS.split():
    function = eval('lambda a, b, c, n, m: ' + call)
    digest = failures = 0
    for _ in range(60):
        try:
            result = repr(function(text(), text(), text(), bound(), bound()))
        except (ValueError, IndexError), error:
            result = type(error).__name__
            failures += 1
        for character in result:
            digest = (digest * 31 + ord(character)) % 1000003
    print call, failures, digest
