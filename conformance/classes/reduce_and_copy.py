import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show as attempt

import copy
import types


class Plain:
    def __init__(self):
        self.items = [1]


class Slotted:
    __slots__ = ("a", "b")


class WithArguments(tuple):
    def __new__(cls, first, *, second):
        return super().__new__(cls, (first, second))

    def __getnewargs_ex__(self):
        return self[:1], {"second": self[1]}


slotted = Slotted()
slotted.a = 1
for value in (Plain(), slotted, WithArguments(1, second=2), object()):
    constructor, *rest = value.__reduce_ex__(2)
    print(constructor.__name__, rest)
print(Plain().__reduce__()[1:], copy.deepcopy(WithArguments(1, second=[2])), copy.copy(slotted).a)
for name, result in [("__getnewargs__", 1), ("__getnewargs_ex__", 1), ("__getnewargs_ex__", ()),
                     ("__getnewargs_ex__", (1, {})), ("__getnewargs_ex__", ((), 1))]:
    attempt(lambda: type("Bad", (), {name: lambda self: result})().__reduce_ex__(2))
for value in (property(), (x for x in ""), types.ModuleType("m"), Plain.__dict__):
    attempt(lambda: value.__reduce_ex__(4))
print(NotImplemented.__reduce__(), len.__reduce__(), str.upper.__reduce__(), Slotted.a.__reduce__())

space = types.SimpleNamespace({"a": 1}, b=2)
space.me = space
print(space, copy.replace(space, me=None), types.SimpleNamespace(a=1) == types.SimpleNamespace(a=1))
attempt(lambda: types.SimpleNamespace({1: 2}))
attempt(lambda: types.SimpleNamespace({}, {}))

view = types.MappingProxyType({"k": 1})
print(repr(view), view, view | {"j": 2}, view.get("z", 0), list(reversed(view)), view == {"k": 1}, len(view))
attempt(lambda: types.MappingProxyType([]))
attempt(lambda: view.__ior__({}))
attempt(lambda: hash(view))
