import gc
import weakref

gc.disable()


class Node:
    pass


class Loud:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("del", self.name, "sees", self.other.name, "weak:", watcher())


class Phoenix:
    def __del__(self):
        saved.append(self)


def through_closure(node):
    node.link = lambda: node


def through_generator(node):
    node.link = (node for _ in range(2))
    next(node.link)


def through_traceback(node):
    try:
        raise ValueError
    except ValueError as error:
        node.link = error


def through_class(node):
    node.__class__ = type("Own", (Node,), {"instance": node})


def through(wrap):
    return lambda node: setattr(node, "link", wrap(node))


wrappers = (lambda x: x, lambda x: [x], lambda x: (x,), lambda x: {1: x}, lambda x: {x}, lambda x: x.__repr__, slice,
            property, staticmethod, vars, lambda x: iter([x]), lambda x: super(Node, x), ValueError)
for tie in (through_closure, through_generator, through_traceback, through_class, *map(through, wrappers)):
    node = Node()
    tie(node)
    watcher = weakref.ref(node)
    gc.collect()
    del node
    was_kept = watcher() is not None
    gc.collect()
    print(was_kept, watcher(), end="; ")
print()

first, second = Loud("first"), Loud("second")
first.other, second.other = second, first
watcher = weakref.ref(first, lambda reference: print("callback from outside"))
first.inner = weakref.ref(second, lambda reference: print("never"))
del first, second
gc.collect()

saved = []
phoenix = Phoenix()
phoenix.me, phoenix.cargo = phoenix, [1, 2]
del phoenix
print(gc.collect(), saved[0].cargo, gc.is_finalized(saved[0]))
saved.clear()
print(gc.collect() > 0, saved)

loop = []
loop.append(loop)
del loop
print(gc.collect(), gc.collect())
print(Node.__subclasses__())
