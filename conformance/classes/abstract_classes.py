import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show as attempt

import abc
import collections.abc
import gc
import weakref


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...

    @property
    @abc.abstractmethod
    def name(self): ...

    @classmethod
    @abc.abstractmethod
    def unit(cls): ...


class Partial(Shape):
    name = "partial"
    unit = None


class Virtual:
    pass


attempt(Shape)
attempt(Partial)
Partial.area = lambda self: 1
print(abc.update_abstractmethods(Partial)().area(), sorted(Shape.__abstractmethods__))
token = abc.get_cache_token()
print(isinstance(Virtual(), Shape), Partial.register(Virtual), isinstance(Virtual(), Shape), token == abc.get_cache_token())
attempt(lambda: Shape.register(1))
attempt(lambda: Partial.register(Shape))
attempt(lambda: issubclass(1, Shape))
print(issubclass(type("Sized", (), {"__len__": None}), collections.abc.Sized), isinstance([], collections.abc.Sequence))

collections.abc.Mapping.register(Virtual)
Virtual.__len__ = lambda self: 0
match Virtual():
    case {}:
        print("a registered class matches as a mapping")

watched = weakref.ref(Virtual)
del Virtual
gc.collect()
print(watched())
