# Long chains through the object model must end in a result or a RecursionError.
import gc
import types
import weakref


def attempt(label, action):
    try:
        action()
    except RecursionError:
        pass
    print(label)


def nest(wrap, value, depth=100_000):
    for _ in range(depth):
        value = wrap(value)
    return value


class Node:
    def __init__(self, following):
        self.following = following


for wrap in (Node, property, slice, types.CellType, lambda inner: inner.__repr__, lambda inner: (lambda: inner)):
    head = [nest(wrap, 0)]
    head.append(head)
    gc.collect()
    del head
    gc.collect()
print("chains freed")

attempt("static methods", nest(staticmethod, int, 20_000))
attempt("bound methods", nest(lambda inner: types.MethodType(inner, 0), max, 2_000))
attempt("proxies", lambda: len(nest(types.MappingProxyType, {}, 20_000)))
attempt("deep hierarchy", lambda: dir(nest(lambda base: type("Level", (base,), {}), Node, 300)(None)))


class Endless:
    def __getattr__(self, name):
        return getattr(self, name + "!")


Endless.__call__ = Endless()
attempt("__call__", Endless())
attempt("__getattr__", lambda: Endless().x)

subject = Node(None)
references = [weakref.ref(subject, id) for _ in range(100_000)]
del references[::2], subject
print(sum(reference() is None for reference in references))

classes = [type("Sibling", (Node,), {}) for _ in range(10_000)]
Node.__len__ = lambda self: 1
print(len(classes[-1](None)))
del classes
gc.collect()
print(len(Node.__subclasses__()))

tables = [Node(None) for _ in range(30_000)]
for number, table in enumerate(tables):
    setattr(table, f"name{number}", number)
print(sum(getattr(table, f"name{number}") for number, table in enumerate(tables)))
