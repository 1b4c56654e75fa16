import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show as attempt

import operator


class Late:
    pass


class Heir(Late):
    pass


heir = Heir()
for name, method, use in [("__len__", lambda self: 3, len), ("__neg__", lambda self: "neg", operator.neg),
                          ("__call__", lambda self: "call", operator.call), ("__index__", lambda self: 10, hex),
                          ("__iter__", lambda self: iter("ab"), list), ("__radd__", lambda self, other: other, lambda x: 5 + x),
                          ("__getattr__", lambda self, name: name, lambda x: x.anything),
                          ("__pow__", lambda self, *rest: rest, lambda x: pow(x, 2, 3))]:
    setattr(Late, name, method)
    attempt(lambda: use(heir))
    delattr(Late, name)
    attempt(lambda: use(heir))

for name, result, use in [("__len__", -1, len), ("__len__", "x", len), ("__len__", 2**70, len), ("__bool__", 1, bool),
                          ("__hash__", "x", hash), ("__hash__", -1, hash), ("__hash__", 2**70, hash),
                          ("__repr__", 1, repr), ("__str__", None, str), ("__iter__", 1, iter)]:
    attempt(lambda: use(type("Odd", (), {name: lambda self: result})()))
for name, use in [("__iter__", iter), ("__hash__", hash), ("__contains__", lambda x: 1 in x), ("__call__", operator.call)]:
    attempt(lambda: use(type("Blocked", (list,), {name: None})()))

only_set = type("OnlySet", (), {"__setitem__": print})()
attempt(lambda: operator.delitem(only_set, 1))
equal = type("Equal", (), {"__eq__": lambda self, other: True})
print(equal.__hash__, equal() != 1)


class Scaled(list):
    def __mul__(self, count):
        return "mul"


class Joined(list):
    def __radd__(self, other):
        return "radd"


print(Scaled([1]) * 2, 2 * Scaled([1]), [1] + Joined(), Joined([2]) + [1])

print(int.__add__, (1).__add__(2), (1).__radd__("x"), (2).__pow__(5, 7), (2).__rpow__(3), [1].__mul__(2))
print(type(object.__init__), type(None.__str__), int.__neg__.__qualname__, (1).__neg__ == (1).__neg__)
for action in (lambda: int.__add__(), lambda: int.__add__("a", 1), lambda: (1).__add__(), lambda: (1).__neg__(x=1),
               lambda: iter([]).__next__(), lambda: object().__getattribute__(1), lambda: property().__get__(None, None),
               lambda: type("Thief", (), {"__len__": list.__len__})().__len__(), lambda: object().__lt__(1)):
    attempt(action)
print(hash(None), {None, 1, 7, 40}, hash((None, 1)), None.__eq__(None), None.__ne__(1))
