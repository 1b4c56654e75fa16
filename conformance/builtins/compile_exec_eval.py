# level: 0
def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


names = {}
exec("x = 1\ndef f(): return x + 1", names)
print(sorted(names), names["f"](), eval(" \tx * 2", names), eval(b"x", names, {"x": 5}), eval("x", globals=names))
attempt(eval, "len", {"__builtins__": {}})
attempt(eval, "1", [])
attempt(eval, "1", 1)
attempt(eval, "1", {}, 1)
attempt(eval, 1)
attempt(exec, "1", [])
attempt(exec, "1", {}, 1)
attempt(exec, "1", closure=())
attempt(eval, "1\0")
attempt(eval, "1 +")
attempt(compile, "1", "f", "run")
attempt(compile, "1", "f", "eval", 1)
attempt(compile, "1", "f", "eval", optimize=3)
attempt(compile, 1, "f", "eval")
exec(compile("1 + 1\n", b"name", "single"))
exec(compile("assert False\nprint(__debug__)", "f", "exec", optimize=1))


class Recording(dict):
    def __getitem__(self, key):
        return key.upper()

    def __setitem__(self, key, value):
        print("set", key, value)


exec("a = b + c", {}, Recording())


def outer():
    value = 1

    def inner():
        print("value is", value)

    exec("value = 2")
    print(value, sorted(locals()), dir(), eval("value + 1"))
    return inner


inner = outer()
exec(inner.__code__, closure=inner.__closure__)
attempt(exec, inner.__code__)
attempt(eval, inner.__code__)
attempt(exec, outer.__code__, closure=inner.__closure__)


class Alias:
    def __mro_entries__(self, bases):
        return (dict,)


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **options):
        return {"options": options}

    def __new__(cls, name, bases, names, **options):
        return super().__new__(cls, name, bases, names)


class Made(Alias(), metaclass=Meta, colour="red"):
    pass


class Listed(1, 2, metaclass=lambda name, bases, names: (name, bases)):
    pass


print(Made.__bases__, len(Made.__orig_bases__), Made.options, Listed)
attempt(__build_class__)
attempt(__build_class__, 1, "a")
attempt(__build_class__, outer, 1)
