# int and long: which of the two a result is, their text, and their conversions.
# level: 1
import sys


def show(lines):
    for line in lines.strip().split('\n'):
        for source in line.split(' ;; '):
            try:
                print source, '->', repr(eval(source))
            except Exception, error:
                print source, '!!', type(error).__name__, error


M = sys.maxint


class Whole(int):
    pass


class Wide(long):
    pass


class Ordered(int):
    def __cmp__(self, other):
        return -1


class Converts(object):
    def __int__(self):
        return 4L

    def __long__(self):
        return 5

    def __hex__(self):
        return 'hex'

    def __oct__(self):
        return 1


class Truncates(object):
    def __trunc__(self):
        return Converts()


show(r'''
M + 1 ;; -M - 2 ;; M + 1 - 1 ;; -(-M - 1) ;; abs(-M - 1) ;; (-M - 1) / -1 ;; M * 2 ;; M // 1
1 << 62 ;; 1 << 63 ;; -1 << 63 ;; 0 << 99 ;; 1 << 64 >> 64 ;; 2 ** 62 ;; 2 ** 63 ;; 2L ** 2 ;; 2 ** 2L ;; 2L ** -1
1L + 1 ;; 1 + 1L ;; True + 1L ;; True & 1L ;; True & True ;; True | 2 ;; ~True ;; ~1L ;; -1L ;; +1L ;; abs(-1L) ;; 1L + .5
7 / 2 ;; -7 / 2 ;; 7 / -2L ;; 7 / 2. ;; True / 2 ;; divmod(7L, 2) ;; divmod(7, -2) ;; 1 / 0 ;; 1 % 0 ;; 1L % 0 ;; divmod(1, 0L)
pow(2, 5, 7) ;; pow(2, 5, 7L) ;; pow(2, -1, 7) ;; pow(2, 1, 0) ;; 0 ** -1 ;; 1 << -1 ;; (1).__add__(1L) ;; (1L).__radd__(1)
int(5L) ;; int(M + 1) ;; long(5) ;; long(5.5) ;; int(1e18) ;; int(1e19) ;; int(True) ;; long(True) ;; int() ;; long()
int('12') ;; int(' -12\n') ;; int('- 1') ;; int('1L') ;; long('1L') ;; long('1l', 36) ;; int('1_0') ;; int('') ;; int('1.5')
int('017', 0) ;; int('0o17', 0) ;; int('0x1f', 16) ;; int('0b1', 16) ;; int('09', 0) ;; int('0', 0) ;; int('0x', 16) ;; int('z', 37)
int(u'\u0663') ;; int(u'\u20ac') ;; int('1\0') ;; int(x='11', base=2) ;; int(1, 2) ;; int(base=2) ;; int([]) ;; long(None) ;; int(1j)
int(buffer('12')) ;; int(bytearray('12')) ;; long('9' * 30) ;; int('9' * 30) ;; len(str(10 ** 5000)) ;; int(float('inf'))
int(Converts()) ;; long(Converts()) ;; hex(Converts()) ;; oct(Converts()) ;; hex(1.5) ;; int(Truncates()) ;; long(Truncates())
hex(255) ;; hex(-255L) ;; oct(0) ;; oct(0L) ;; oct(-8) ;; bin(5L) ;; str(5L) ;; [5L] ;; str(True) ;; '%s %r %d' % (1L, 1L, 1L)
type(Whole(1) + 1) ;; type(Wide(1) + 1) ;; Whole(M + 1) ;; Wide(3) ;; type(int(Whole(1))) ;; type(long(Wide(1))) ;; +Whole(2)
isinstance(1L, int) ;; isinstance(True, int) ;; long.__mro__ ;; Wide.__mro__ ;; 1 == 1L == 1.0 ;; hash(5L) ;; {5: 1}[5L]
Ordered(5) < 1 ;; 1 < Ordered(5) ;; Ordered(1) == 1 ;; Whole(1) == 1L ;; Whole(2) > Wide(1) ;; (1).__cmp__(2) ;; (1).__cmp__(2L)
coerce(1, 2L) ;; coerce(1L, 2.5) ;; coerce(1, 1j) ;; coerce(1, 'a') ;; coerce('a', 'b') ;; (1).__coerce__(1L) ;; coerce(True, 2)
(5L).real ;; (5L).imag ;; (5L).denominator ;; (5L).conjugate() ;; (5L).bit_length() ;; (5L).__trunc__() ;; (5L).__index__()
[1, 2][1L] ;; 'ab' * 2L ;; range(3L) ;; chr(65L) ;; float(M + 1) ;; float(10 ** 400) ;; format(255L, '#x') ;; sum([1, 2L])
hasattr(1, 'to_bytes') ;; hasattr(1, '__lt__') ;; hasattr(1, '__bool__') ;; (0).__nonzero__() ;; (7).__div__(2) ;; bool(x=1)
''')

# Hot enough for the opcodes to specialise, with the operands changing type on the way.
total = quotient = 1
for step in xrange(1, 300):
    total = total * 3 + step
    quotient = (total if step % 100 else float(step)) / (7 if step % 3 else -7)
    if step % 19 == 0 or step % 100 == 0:
        print repr(total % 1000), repr(quotient % 1000), repr(total & 0xff), repr(step / 4)

# Every operator on longs near the edges of one limb and two.
edges = [0, 1, -1, 7, 63, 64, M, M + 1, 2 ** 64 - 1, 2 ** 64, -2 ** 64]
edges += map(long, edges[:7])
for symbol in '+ - * / // % << >> & | ^'.split():
    operate = eval('lambda a, b: a %s b' % symbol)
    rights = [b for b in edges if (0 <= b <= 64 if symbol in '<< >>' else b or symbol not in '// %')]
    results = repr([operate(a, b) for a in edges * 2 for b in rights])
    print symbol, len(results), reduce(lambda digest, byte: (digest * 31 + ord(byte)) % 1000003, results, 0)


def mixed(seed, mask):
    """Hot enough to be compiled, with results on both sides of the edge between int and long."""
    state, longs = seed, 0
    for step in xrange(3000):
        product = (state ^ state >> 7) * (step | 1)
        difference = step - product
        shifted = (state & 0xffff) << step % 50
        longs += (type(product) is long) + 2 * (type(difference) is long) + 4 * (type(shifted) is long)
        state = int(product & mask) if step % 3 else (difference + shifted & mask) % (mask - 2)
        state = state or seed
    return state, longs, difference, shifted


for mask in 2 ** 31 - 1, 2 ** 53 - 1, M, 2 ** 64 - 1, 255L:
    print mixed(12345, mask), mixed(0L, mask)
