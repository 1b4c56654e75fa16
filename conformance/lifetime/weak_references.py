def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


import sys
import weakref


class Thing:
    def __len__(self):
        return 2

    def __add__(self, other):
        return "sum"

    def __del__(self):
        print("finalized, still referenced:", plain() is self)


class Keyed(weakref.ref):
    pass


thing = Thing()
plain = weakref.ref(thing)
first = weakref.ref(thing, lambda reference: print("first", reference()))
second = Keyed(thing, lambda reference: print("second", plain()))
dropped = weakref.ref(thing, print)
del dropped
proxy = weakref.proxy(thing)
proxy.note = "through the proxy"
print(plain is weakref.ref(thing), plain == first, hash(plain) == hash(thing), weakref.getweakrefcount(thing))
print(thing.__weakref__ is plain, thing.note, len(proxy), proxy + 1, isinstance(proxy, Thing), type(proxy))
del thing
print(plain(), plain == first, plain == plain, first.__callback__, isinstance(hash(plain), int))
for action in (lambda: hash(first), lambda: proxy.note, lambda: bool(proxy), lambda: hash(proxy), lambda: plain(1)):
    attempt(action)
for value in (1, "a", (), [], {}, None, object(), set(), len, int, attempt, sys):
    attempt(lambda: weakref.ref(value)() is value)

sys.unraisablehook = lambda report: print("unraisable", repr(report.exc_value))
target = set()
failing = weakref.ref(target, lambda reference: 1 / 0)
del target

values = weakref.WeakValueDictionary(kept=attempt, lost=lambda: 0)
members = weakref.WeakSet([attempt, lambda: 0])
print(list(values), len(members), weakref.proxy(attempt).__name__)
