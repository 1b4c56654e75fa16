# level: 0
x = "global"


def show(function):
    try:
        print(function())
    except NameError as error:
        print(type(error).__name__, error)


def layers(parameter):
    x = "function"
    late = None

    class Middle:
        x = "class"
        seen = x, parameter, [x for _ in "a"], [y for y in [x]], list(x for _ in "a")
        locals()["parameter"] = "injected"
        again = parameter

        def method(self):
            nonlocal late
            late = x
            return lambda: (x, parameter)

    def shadowed():
        global x
        return (lambda: x)()

    print(Middle.seen, Middle.again, Middle().method()(), late, shadowed())
    for code in layers.__code__, Middle.method.__code__:
        print(code.co_varnames[:1], sorted(code.co_cellvars), code.co_freevars)
    del x
    return Middle().method()


show(lambda: layers("argument"))


def comprehensions():
    x = "kept"
    print([x for x in "ab"], x, [[x for x in x * 2] for x in "cd"], [f() for f in [lambda: x for x in "ef"]], x)
    try:
        [1 / x for x in (1, 0)]
    except ZeroDivisionError:
        print(x, sorted(locals()))
    print([last := y for y in "gh"], last, any((hit := y) == "i" for y in "hij"), hit)
    print([y for x in "ab" for y in [x * 2] if y != "aa"])
    print([[lambda: z for z in pair][0]() for pair in ("ab", "cd")])
    return [z for _ in "a" if z for z in "b"]


show(comprehensions)
show(lambda outer=1: [locals() for inner in "a"])
print([leak := x for x in "pq"], leak, x)
print(eval("[k for _ in 'a']", {}, {"k": "from locals"}))


class _Outer:
    __secret = 1
    __dunder__ = 2

    def method(self, __argument=3, *, __keyword=4):
        global __shared
        __shared = self.__secret
        try:
            import __missing
        except ImportError as __error:
            return sorted(locals()), __error.name, dict(__unmangled=1)

    class __Inner:
        __deep = 5


class ___:
    __plain = 6


print(_Outer().method(), _Outer.method.__kwdefaults__, _Outer__shared, ___.__plain)
print(_Outer._Outer__Inner.__name__, _Outer._Outer__Inner._Inner__deep)


class Base:
    def name(self):
        return "base"


class Derived(Base):
    def name(self):
        captured = lambda: self
        return super().name(), [super().name() for _ in "a"], super(Derived, captured()).name(), __class__.__name__

    def nested(self):
        class Local:
            outer = __class__

            def own(self):
                return __class__

        return Local.outer.__name__, Local().own().__name__


print(Derived().name(), Derived().nested())
