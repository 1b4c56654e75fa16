# Lists from builtins and dict methods, xrange, cmp and the order of mixed types.
# level: 1
import sys


def show(lines):
    for line in lines.strip().split('\n'):
        for source in line.split(' ;; '):
            try:
                print source, '->', repr(eval(source))
            except Exception, error:
                print source, '!!', type(error).__name__, error


class Ranked(object):
    def __init__(self, rank):
        self.rank = rank

    def __cmp__(self, other):
        return cmp(self.rank, other)


class Tags(set):
    pass


class Indexed:
    def __getitem__(self, index):
        return 'ab'[index]


d = {1: 'a'}
show(r'''
range(3) ;; range(5, 0, -2) ;; range(0) ;; range(1.) ;; range(1, 2, 0) ;; range(2 ** 64, 2 ** 64 + 2) ;; range(2 ** 65) ;; range(sys.maxint - 1, sys.maxint) ;; range()
xrange(3) ;; xrange(1, 3) ;; xrange(0, 10, 3) ;; xrange(5, 1) ;; xrange(3L)[-1] ;; xrange(3)[3] ;; xrange(3)[:1] ;; xrange(2 ** 64) ;; xrange(1.) ;; xrange() ;; xrange(0, 1, 0)
xrange(1) == xrange(1) ;; 2 in xrange(3) ;; list(reversed(xrange(3))) ;; len(xrange(0, 9, 2)) ;; bool(xrange(0)) ;; xrange(1).start
map(abs, [-1]) ;; map(None, 'ab') ;; map(None, 'ab', [1]) ;; map(max, [1, 5], [3]) ;; map(abs) ;; map(abs, 1) ;; zip() ;; zip('ab', [1, 2, 3]) ;; zip([], 1)
filter(None, [0, 1]) ;; filter(None, (0, 1)) ;; filter(str.isalpha, 'a1b') ;; filter(unicode.isalpha, u'a1') ;; filter(None, {0, 1})
reduce(max, [1, 3, 2]) ;; reduce(max, []) ;; reduce(max, [], 1) ;; reduce(max, 1) ;; sum([[1]], []) ;; sum('a', '') ;; max([]) 
d.keys() ;; d.values() ;; d.items() ;; d.has_key(1) ;; d.iterkeys().next() ;; list(d.itervalues()) ;; list(d.iteritems()) ;; d.viewkeys() & {1} ;; d.viewitems()
d | d ;; reversed(d) ;; [].copy ;; [].clear ;; int.__dict__.has_key('real') ;; 'real' in int.__dict__.keys() ;; hash(slice(1)) ;; [1][1.] ;; [1, 2].__getslice__(-1, 1)
sorted([3, 1, 2], lambda a, b: b - a) ;; sorted('bAc', cmp, str.lower, True) ;; sorted([1, 2], lambda a, b: 1L) ;; sorted([(), '', [], {}, None, 1, u'', .5, set()])
cmp({}, d) ;; cmp({1: 1}, {1: 2}) ;; cmp({2: 0}, {1: 5}) ;; d < {1: 'b'} ;; cmp({1}, {1}) ;; {1} < {1, 2} ;; cmp([1, None], [1, 0]) ;; cmp('a', u'a') ;; cmp(None, None)
Tags([1]) | {2} ;; Tags([1]).union() ;; {1} - Tags() ;; frozenset([1]) & {1} ;; tuple(sequence='a') ;; list(sequence='a') ;; list(iter(Indexed()))
None < 0 < {} < [] < '' < () < u'' ;; 1 < object() ;; cmp(1., 1L) ;; cmp(float('inf'), 10 ** 400) ;; min('a', 1, None)
Ranked(1) < 2 ;; 2 < Ranked(1) ;; Ranked(1) == Ranked(1) ;; Ranked(1) != 1 ;; cmp(Ranked(2), Ranked(1)) ;; [Ranked(1)] == [1] ;; max(Ranked(1), Ranked(5)).rank
''')

for source in ['a, b = [1]', 'a, b = []', 'a, = 1, 2', 'a, b = 1']:
    try:
        exec source
    except (TypeError, ValueError), error:
        print error
