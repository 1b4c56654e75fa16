# level: 0
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Neither:
    pass


class OnlyNew:
    def __new__(cls, *arguments):
        return super().__new__(cls)


class OnlyInit:
    def __init__(self, *arguments):
        super().__init__(*arguments)


class PassesOn:
    def __new__(cls, *arguments):
        return super().__new__(cls, *arguments)


class Foreign:
    def __new__(cls):
        return 5

    def __init__(self):
        print("never")


class Returns:
    def __init__(self):
        return 1


for cls in (object, Neither, OnlyNew, OnlyInit, PassesOn):
    attempt(lambda: type(cls()).__name__)
    attempt(lambda: type(cls(1)).__name__)
attempt(lambda: Neither().__init__(1))
attempt(Foreign)
attempt(Returns)
for action in (lambda: object.__new__(), lambda: object.__new__(1), lambda: object.__new__(list),
               lambda: int.__new__(str), lambda: type(iter([]))(), lambda: type(len)(), lambda: type(None)(),
               lambda: type(None)(1), lambda: type(...)(), lambda: type(NotImplemented)(), lambda: object().x,
               lambda: setattr(object(), "x", 1), lambda: setattr(None, "__str__", 1), lambda: format(Neither(), "d")):
    attempt(action)

for base, value in ((int, 2**70), (float, 1.5), (str, "text"), (bytes, b"raw"), (tuple, (1, 2, 3)), (list, [1]),
                    (dict, {1: 2}), (frozenset, {1}), (complex, 1j), (Exception, "why")):
    instance = type("Sub", (Neither, base), {})(value)
    instance.note = base.__name__
    print(repr(instance), vars(instance))

print(dict.__init__, type(ValueError().__init__), type(type.__init__) is type(object.__init__))
attempt(lambda: list.__init__(1))
