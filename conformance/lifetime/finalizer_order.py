import sys


class Loud:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("del", self.name)


class Phoenix:
    def __del__(self):
        global revived
        print("revived")
        revived = self


class Failing:
    def __del__(self):
        raise ValueError("in a finalizer")


owner = Loud("owner")
owner.first, owner.second = Loud("first"), Loud("second")
owner.first = Loud("replacement")
del owner

Phoenix()
del revived
print("a finalizer runs once")

sys.unraisablehook = lambda report: print(repr(report.exc_value), report.object.__qualname__)
try:
    [Failing(), 1 / 0]
except ZeroDivisionError as error:
    print("the pending exception survives:", error)


class Late:
    pass


late = Late()
Late.__del__ = lambda self: print("added after the instance was made")
del late


class Link:
    finalized = 0

    def __init__(self, following):
        self.following = following

    def __del__(self):
        Link.finalized += 1


chain = None
for _ in range(20000):
    chain = Link(chain)
del chain
print(Link.finalized)
