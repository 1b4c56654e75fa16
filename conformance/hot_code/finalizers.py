# Objects die at the same moments in compiled code.
import sys
import weakref

N = 2500
log = []


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        frame = sys._getframe(1)
        log.append((self.name, frame.f_code.co_name, len(log)))


class Box:
    def __init__(self, item):
        self.item = item


def name_of(box):
    item = box.item
    box.item = None
    log.append("emptied")
    return item.name


def run():
    cells = [None, None]
    table = {}
    for i in range(N):
        del log[:]
        local = Noisy("local")
        local = None
        log.append("rebound")
        Box(Noisy("temporary")).item
        log.append("dropped")
        name_of(Box(Noisy("borrowed")))
        cells[0] = Noisy("item")
        cells[0], cells[1] = cells[1], cells[0]
        log.append("swapped")
        cells[1] = 0
        table[i % 2] = Noisy("value")
        pair = (Noisy("first"), Noisy("second"))
        pair = i
        for each in [Noisy("iterated")]:
            each = None
            log.append("inside")
        log.append("end")
        if i in (5, N - 1):
            print(log)


run()


def callbacks():
    deaths, alive = [], 0
    for i in range(N):
        box = Box(i)
        reference = weakref.ref(box, deaths.append)
        other = box
        box = None
        alive += reference() is not None
        other = None
        assert reference() is None and len(deaths) == i + 1
    return alive


print(callbacks())


class Changer:
    def __del__(self):
        Box.item = property(lambda self: -1, lambda self, value: None)


def changed_by_finalizer():
    box, holder, total = Box(1), [Changer()], 0
    for i in range(N):
        total += box.item
        if i > N - 10:
            holder[0] = None
        total += box.item
    return total


print(changed_by_finalizer())
del Box.item


def counted():
    thing, counts = object(), set()
    box = Box(thing)
    before = sys.getrefcount(thing)
    for i in range(N):
        alias = box.item
        pair = (alias, alias)
        counts.add(sys.getrefcount(thing) - before)
    return counts


print(counted())


def short_lived():
    class Local:
        def get(self):
            return 1

    def use(thing):
        return sum([thing.get() for _ in range(N)])

    return use(Local()), weakref.ref(use), weakref.ref(use.__code__)


total, function, code = short_lived()
print(total, function())


def closing():
    def source():
        try:
            yield 1
            yield 2
        finally:
            log.append("closed")

    for i in range(N):
        del log[:]
        for n in source():
            break
        log.append("after")
    return log


print(closing())


class Exporter:
    def __buffer__(self, flags):
        return memoryview(b"ab")

    def __release_buffer__(self, view):
        log.append(sys._getframe(1).f_locals["i"])


def released():
    del log[:]
    for i in range(N):
        view = memoryview(Exporter())
        view = None
    return len(log), log[-1]


print(released())
