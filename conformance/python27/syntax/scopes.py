# level: 1
# Comprehension variables, tuple parameters, and functions that gain variables as they run.
def attempt(action):
    try:
        print action()
    except Exception, e:
        print type(e).__name__, e


x = 'global'
print [x for x in 1, 2], x, list(x for x in 'ab'), {x for x in 'c'}, {x: x for x in 'd'}, x
print [(a, b) for a in 1, 2 for b in 'xy' if a if lambda: b], [f() for f in [lambda: i for i in 1, 2]]


class Table:
    size = 2
    rows = [size * n for n in range(3)]
    names = sorted(locals())


print Table.rows, Table.n, Table.names


def unpack(a, (b, (c, d))=(1, 'xy'), (e,)=[5], *rest):
    'doc'
    return a, b, c, d, e, rest, lambda: c


print unpack(0)[:6], unpack(0, [7, (8, 9)], 'z', 1)[6](), unpack.__doc__, unpack.func_code.co_varnames[:4]
print (lambda (a, b), (c): (b, a, c))('xy', 1)
attempt(lambda: unpack(0, (1, 2)))
attempt(lambda: unpack(0, (1, 'xyz')))


def gains(statement):
    known = 1
    try:
        exec statement
    except ZeroDivisionError:
        pass
    return known, x, sorted(locals())


for statement in 'known += 1', 'x = "gained"', 'del known', 'known = 5; 1 / 0', 'global x; x = 3', ('known = 2', {}):
    print gains(statement)


def binds_later():
    exec 'later = 1'
    print later
    later = 2
    exec 'print later'
    locals()['extra'] = 3
    return extra, locals() is locals()


def closed():
    value = 1
    locals()['value'] = 2
    exec 'value = 3' in globals(), locals()
    return value, (lambda: len)()


print binds_later(), closed()


def hot():
    total = 0
    for n in xrange(3000):
        total += 1
        if n % 1000 == 999:
            exec 'total *= 2.0'
    return total


print hot()
import sys
sys.stderr, errors = open('/dev/null', 'w'), sys.stderr
exec '''
def star():
    pi = 3
    from math import *
    return pi, floor(e)
'''
sys.stderr = errors
print star(), 'floor' in globals()


def enclosing(value):
    class Inner(object):
        copy = value

        def method(self):
            return __class__
    return Inner


print enclosing(4).copy
attempt(enclosing(4)().method)
for operands in (1,), ('', 1), ('', {}, 1), (unpack(0)[6].func_code,):
    def run():
        exec operands[0] in (operands + (None,))[1], (operands + (None, None))[2]
    attempt(run)


def tracer(frame, event, argument):
    if event == 'line' and frame.f_locals.get('value') == 1:
        frame.f_locals['value'] = 10
    return tracer


def traced():
    value = 1
    value += 1
    value += 1
    return value


sys.settrace(tracer)
result = traced()
sys.settrace(None)
print result
