# level: 0
def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


class Thing:
    size = 3

    def __dir__(self):
        return ("b", "a")

    def __round__(self, *digits):
        return digits

    def __index__(self):
        return -255

    def __format__(self, spec):
        return spec or 1


thing = Thing()
print(dir(thing), vars(thing), getattr(thing, "size"), getattr(thing, "x", 0), hasattr(thing, "x"))
setattr(thing, "x", 1)
delattr(thing, "x")
attempt(delattr, thing, "x")
attempt(vars, 1)
print(round(thing), round(thing, None), round(thing, 2), round(2.5), round(1250, -2), round(2.675, 2))
attempt(round, "a")
for number in (0, 5, -5, 2**70, True, thing, 1.0):
    for function in (bin, oct, hex):
        attempt(function, number)
for value in (-3, -2**62, -0.0, 3 + 4j, True, "a"):
    attempt(abs, value)
for value in (65, 0x10FFFF, 0x110000, -1, 2**80, "a"):
    attempt(chr, value)
for value in ("a", "\U0001f600", b"a", bytearray(b"\xff"), "", b"ab", 1):
    attempt(ord, value)
print(ascii("aé€\U0001f600"), divmod(-7, 2), divmod(7.5, 2), pow(2, 10, 1000), pow(3, -1, 7), pow(base=2, exp=-1))
attempt(pow, 2.0, 2, 2)
attempt(pow, "a", 2, 2)
attempt(divmod, "a", 2)
attempt(format, thing, "abc")
attempt(format, thing)
print(callable(len), callable(Thing), callable(thing), id(thing) == id(thing), hash(1.0) == hash(1), hash(-1))
attempt(hash, [])
attempt(len, 1)


class Pretender:
    __class__ = int


class Everything(type):
    def __instancecheck__(cls, value):
        return "yes"

    def __subclasscheck__(cls, value):
        return []


class Abstract:
    def __init__(self, *bases):
        self.__bases__ = bases


root = Abstract()
Any = Everything("Any", (), {})
print(isinstance(Pretender(), int), isinstance(1, Any), issubclass(Any, Any), issubclass(Abstract(root), root))
print(isinstance(1, (str, (float, int))), isinstance(1, str | int), issubclass(bool, ()), isinstance(1, (int, 2)))
attempt(isinstance, 1, 2)
attempt(issubclass, 1, int)
attempt(issubclass, int, 1)
print(1, 2, sep="", end="|")
print(1, 2, sep=None, end=None, file=None, flush=True)
attempt(input, "prompt> ")
