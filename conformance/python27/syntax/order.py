# level: 1
# The order in which parts are evaluated, and the shapes of slices, calls and print.
import sys


def note(value):
    print value,
    return value


def show(*args, **keywords):
    print args, sorted(keywords.items())


{note(1): note(2), note(3): note(4)}
{note(k): note(k + 1) for k in [5]}
show(note(1), k=note(2), *note([3]), **note({'m': 4}))
show(*note([1]), k=note(2))
exec 'show({%s}[7], %s)' % (','.join('%d: note(%d)' % (n, -n) for n in range(20)), 'note(0),' * 40)
for call in 'show(*1)', 'show(**1)', 'show(k=1, **{"k": 2})':
    try:
        exec call
    except TypeError, e:
        print e


class Sliced(object):
    def __getslice__(self, *bounds):
        print 'getslice', bounds,
        return 1

    def __setslice__(self, *bounds):
        print 'setslice', bounds,

    def __delslice__(self, *bounds):
        print 'delslice', bounds,

    def __getitem__(self, key):
        print 'getitem', key,
        return 1

    def __setitem__(self, *key):
        print 'setitem', key,

    def __delitem__(self, key):
        print 'delitem', key,

    def __len__(self):
        return 10


s, n = Sliced(), 2
for key in ':', '1:', ':n', ':n + 1', '-1:-n', '::', '1:2:', '1:2:3', '"a":', '1:2,', '...', '. . ., 1:', '1, 2':
    exec 's[%s]; s[%s] = 5; s[%s] += 1; del s[%s]' % ((key,) * 4)
    print
items = range(6)
items[1:3] += [9]
items[:1] = 'ab'
del items[-2:]
print items


class Stream:
    def write(self, text):
        sys.stdout.write('<%s>' % text)


def stream():
    print 'once',
    return Stream()


print >>stream(), note(1), note(2)
print >>stream()
print >>stream(), 3,
print >>None, 4
exec compile('1; `2`; None; print 3,; "4"\n', '', 'single')


def decorate(label):
    note(label)
    return lambda function: note(label.upper()) and function


def outer(cell):
    @decorate('a')
    @decorate('b')
    def inner(first=note(1), second=note(2)):
        return first, second, cell
    return inner, lambda a=1, b=(2, 3): (a, b, cell)


print [function() for function in outer(0)]


def generate():
    print [(yield n) for n in 'ab'], list((yield) for n in 'c')


generator = generate()
print generator.next(), generator.send(1), list(generator), list((lambda: (yield 1))())

# Enough constants, and long enough jumps, for arguments of more than one byte.
exec 'for n in 0, 1:\n if n:\n' + ''.join('  last = %d\n' % n for n in range(400))
print last
