import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show as attempt

import types


class Small:
    def __init__(self):
        self.a = 1

    def who(self):
        return "small"


class Large:
    def __init__(self):
        self.a = self.b = self.c = self.d = self.e = self.f = 2

    def who(self):
        return "large"

    def __len__(self):
        return 7


small, large = Small(), Large()
small.__class__, large.__class__ = Large, Small
small.b = small.c = small.d = 3
print(small.who(), vars(small), len(small), large.who(), vars(large))

slotted = [type(name, (), {"__slots__": slots}) for name, slots in (("P", ("a", "b")), ("Q", ("b", "a")), ("R", ("a",)))]
instance = slotted[0]()
instance.a = "kept"
for target in (slotted[1], slotted[2], Small, int, 1):
    attempt(lambda: setattr(instance, "__class__", target))
print(type(instance), instance.a)
attempt(lambda: delattr(instance, "__class__"))
attempt(lambda: setattr(1, "__class__", bool))


class Lazy(types.ModuleType):
    answer = property(lambda self: 42)


module = types.ModuleType("m")
module.__class__ = Lazy
print(module.answer)
module.__class__ = types.ModuleType
attempt(lambda: module.answer)


class Child(Small):
    pass


class Grandchild(Child):
    pass


youngest = Grandchild()
for bases in [(Large,), (Small,), (), (1,), (Grandchild,), (int,), (object,), (Small, Small), (Large, Small)]:
    attempt(lambda: setattr(Child, "__bases__", bases))
    print(youngest.who(), hasattr(youngest, "__len__") and len(youngest), [cls.__name__ for cls in Grandchild.__mro__])


class First(type):
    tag = "first"


class Second(type):
    tag = "second"


class Tagged(metaclass=First):
    pass


seen = []
for turn in range(300):
    if turn == 100:
        First.tag = "changed"
    if turn == 200:
        Tagged.__class__ = Second
    seen.append(Tagged.tag)
print({tag: seen.count(tag) for tag in seen})
