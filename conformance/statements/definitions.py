# level: 0
def note(label):
    print("eval", label)
    return label


def decorator(label):
    note(label)
    return lambda target: print("apply", label) or target


@decorator("outer")
@decorator("inner")
def full(a: note("a"), /, b: note("b") = note("default"), *c: note("c"), d: note("d") = note("keyword"), e, **f: note("f")) -> note("result"):
    """  First line.

    	Tabbed.
      Indented.
    """


code = full.__code__
print(full.__annotations__, full.__defaults__, full.__kwdefaults__, repr(full.__doc__))
print(code.co_varnames, code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags, code.co_firstlineno)


class Meta(type):
    def __new__(cls, name, bases, body, **options):
        print(name, bases, list(body), options)
        return super().__new__(cls, name, bases, body)


@decorator("class")
class Shape(*[object], metaclass=Meta, **{"sides": note("sides")}):
    "A shape."
    size: int = 1

    def grow(self, other):
        self.area = other.ignored = 1
        return lambda: (self.read_only, __class__)

    class Corner:
        def move(self):
            self.x = 0


print(Shape.__static_attributes__, Shape.Corner.__static_attributes__, Shape.__firstlineno__, Shape.__doc__)


def maker():
    global promoted

    def promoted(): ...

    class Local:
        method = lambda: (lambda: 0 for _ in "a")

    async def coroutine(): ...

    async def stream():
        yield

    return Local.method, next(Local.method()), promoted, coroutine, stream, lambda: (yield)


for function in maker():
    print(function.__qualname__, function.__code__.co_flags, function.__doc__)

scope = {}
exec(compile('"module"\ndef f():\n    "function"', "<stripped>", "exec", optimize=2), scope)
print(scope.get("__doc__"), scope["f"].__doc__)
exec(compile("if 1: 2; 'text'; None\n\n", "<input>", "single"))
