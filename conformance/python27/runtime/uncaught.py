# A traceback, after a pending space and before sys.exitfunc.
import sys


class Fault(Exception):
    pass


def descend(depth):
    if depth:
        descend(depth - 1)
    raise Fault('deep', 1)


def farewell():
    print 'exitfunc', sys.last_type, sys.last_value,
    raise KeyError('again')


sys.exitfunc = farewell
print 'pending',
descend(5)
