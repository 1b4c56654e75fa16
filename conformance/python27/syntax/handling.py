# level: 1
# How long a caught exception lasts, what `raise` takes, and what tracebacks hold.
import sys


def current():
    return sys.exc_info()[1]


def lines():
    found, entry = [], sys.exc_info()[2]
    while entry:
        found.append((entry.tb_frame.f_code.co_name, entry.tb_lineno))
        entry = entry.tb_next
    return found


def catches(then_raises=False):
    try:
        raise KeyError, 'inner'
    except KeyError:
        pass
    print repr(current()),
    if then_raises:
        raise


def generator():
    try:
        raise IndexError
    except IndexError:
        yield repr(current())


try:
    1 / 0
except ZeroDivisionError:
    pass
catches()
suspended = generator()
print next(suspended), repr(current())
try:
    catches(True)
except KeyError:
    print lines()
try:
    try:
        raise ValueError
    finally:
        print repr(current()),
        try:
            raise TypeError
        except TypeError:
            pass
except Exception, e:
    print repr(e), lines()

saved = sys.exc_info()
for statement in ('raise e', 'raise saved[0], saved[1], saved[2]', 'raise KeyError, (1, 2), None', 'raise KeyError, 1, 2',
                  'raise ((KeyError, 1), 2), 3', 'raise e, 1', 'raise 1', 'sys.exc_clear(); raise', 'assert 0, (1, 2)'):
    try:
        exec statement
    except Exception, error:
        print repr(error), lines()


class Holder:
    pass


holder, table = Holder(), {}
for n in 1, 2:
    try:
        raise IOError(n, 'text')
    except (KeyError, (IOError,)), (holder.number, table[n]):
        print holder.number, table


class Manager:
    def __init__(self, suppresses):
        self.suppresses = suppresses

    def __enter__(self):
        return 1, 2

    def __exit__(self, kind, value, traceback):
        print 'exit', kind and kind.__name__, traceback is not None, value is current()
        try:
            raise kind, value, traceback
        except:
            return self.suppresses


def managed():
    with Manager(False), Manager(False) as (a, b):
        raise Holder


try:
    managed()
except Holder:
    print lines()
with Manager(True):
    [][0]
print repr(current())
for manager in 1, Holder(), type('Half', (), {'__exit__': None})():
    try:
        with manager:
            pass
    except AttributeError, e:
        print e


class Noisy(object):
    def __del__(self):
        print 'released',


def keeps_exception():
    resource = Noisy()
    try:
        raise KeyError
    except KeyError, kept:
        return kept


kept = keeps_exception()
print 'returned'


def stops():
    yield 1
    raise StopIteration('why')


def pairs(items):
    items = iter(items)
    while True:
        yield next(items), next(items)


print [n for n in stops()], list(stops()), sum(a for n in xrange(2000) for a, b in pairs([1, 2, 3]))
try:
    stopping = stops()
    stopping.next(), stopping.next()
except StopIteration, e:
    print e.args

# An operation is on the last line that its statement has reached.
for statement in 'int(\n"x",\n10\n)', '(1 /\n0)', '[1,\n{}[0],\n3]', '"""a\nb""".missing', 'if 0: pass\nelif (\n{}[0]): pass':
    try:
        exec statement
    except Exception:
        print lines()[-1],
