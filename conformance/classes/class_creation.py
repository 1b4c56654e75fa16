# level: 0
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Plain:
    "Its docstring."
    x: int = 1

    def method(self):
        self.b = self.a = 0


print(Plain, Plain.__name__, Plain.__qualname__, Plain.__module__, Plain.__doc__, Plain.__bases__, Plain.__mro__)
print(list(Plain.__dict__), sorted(Plain.__static_attributes__), Plain.__annotations__, Plain.__type_params__)
made = type("Made", (), {"y": 2, "__qualname__": "Outer.Made"})
print(made, made.y, made.__name__, "__qualname__" in vars(made), made.__doc__, made.__base__)

for arguments in [(), (1, 2), (1, (), {}), ("A", [], {}), ("A", (), None), ("A", (1,), {}), ("A\0", (), {}),
                  ("A", (bool,), {}), ("A", (int, str), {}), ("A", (Plain, Plain), {}), ("A", (object, Plain), {}),
                  ("A", (), {"__qualname__": 1}), ("A", (), {"__classcell__": 1}), ("A", (list[int],), {})]:
    attempt(lambda: type(*arguments))


class Meta(type):
    @classmethod
    def __prepare__(meta, name, bases, **keywords):
        print("prepare", name, keywords)
        return {"given": name}

    def __new__(meta, name, bases, body, **keywords):
        print("new", name, keywords)
        return super().__new__(meta, name, bases, body, **keywords)

    def __init__(cls, name, bases, body, **keywords):
        print("init", name, keywords)

    def __call__(cls, *arguments):
        return ("called", cls.__name__, arguments)

    @property
    def shout(cls):
        return cls.__name__.upper()


class Named:
    def __set_name__(self, owner, name):
        print("set_name", owner.__name__, name)
        if name == "bad":
            raise ValueError(name)


class Base(metaclass=Meta):
    def __init_subclass__(cls, flavour=None):
        print("init_subclass", cls.__name__, flavour)


class Derived(Base, flavour="mint"):
    first = Named()
    second = Named()
    shout = "hidden by the metaclass"


print(Derived(1), Derived.given, Derived.shout, type(type("Implicit", (Base,), {})))
try:
    type("Broken", (), {"bad": Named()})
except ValueError as error:
    print(error, error.__notes__)
attempt(lambda: type("A", (), {}, extra=1))
attempt(lambda: type("A", (Base, type("Other", (type,), {})("B", (), {})), {}))


class Reversed(type):
    def mro(cls):
        return [cls, *reversed(cls.__bases__), object]


class Left:
    side = "left"


class Right:
    side = "right"


class Both(Left, Right, metaclass=Reversed):
    pass


print(Both.side, [cls.__name__ for cls in Both.__mro__], Left.__subclasses__())
for order in ([], [1], [int]):
    attempt(lambda: type("M", (type,), {"mro": lambda cls: order})("C", (), {}))

for name, value in [("__name__", 1), ("__qualname__", None), ("__mro__", ()), ("__dict__", {}), ("__bases__", [])]:
    attempt(lambda: setattr(Plain, name, value))
attempt(lambda: delattr(Plain, "__name__"))
attempt(lambda: delattr(Plain, "absent"))
attempt(lambda: setattr(int, "x", 1))
attempt(lambda: object.__setattr__(Plain, "x", 1))
Plain.__name__, Plain.__qualname__, Plain.__module__ = "Renamed", "Deep.Renamed", "elsewhere"
print(Plain)
attempt(lambda: Plain().absent)
