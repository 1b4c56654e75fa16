import _lsprof
import itertools


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def numbers():
    yield 1
    yield 2


def work():
    items = []
    for number in numbers():
        items.append(fibonacci(number + len(items)))
    try:
        items.index(9)
    except ValueError:
        pass


def row(entry):
    return (getattr(entry.code, "co_name", entry.code), *entry[1:5])


for options in {}, {"subcalls": False}, {"builtins": False}:
    profiler = _lsprof.Profiler(itertools.count().__next__, 1.0, **options)
    profiler.enable()
    work()
    profiler.disable()
    for entry in sorted(profiler.getstats(), key=row):
        print(row(entry), entry.calls and sorted(map(row, entry.calls)))
    profiler.clear()
    print(profiler.getstats())

profiler.enable()
try:
    _lsprof.Profiler().enable()
except ValueError as error:
    print(error)
profiler.disable()


def meddling_timer():
    for action in profiler.disable, profiler.clear:
        try:
            action()
        except RuntimeError as error:
            refusals.add(str(error))
    return 0


refusals = set()
profiler = _lsprof.Profiler(meddling_timer)
profiler.enable()
profiler.disable()
print(sorted(refusals))
