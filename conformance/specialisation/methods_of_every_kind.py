# level: 0
# Hot calls of class methods, static methods and plain class values, through instances and classes that then change.


class Base:
    convert = int
    table = {"a": 1}.get

    @classmethod
    def kind(cls, value):
        return len(cls.__name__) + value

    @staticmethod
    def double(value):
        return value * 2

    def __repr__(self):
        return "object"


class Derived(Base):
    pass


class Table(dict):
    pass


def use(subject, maker):
    total = 0
    for number in range(3000):
        total += subject.kind(number) + subject.double(number) + subject.convert(1.5) + subject.table("a")
        made = maker.fromkeys("ab")
        bound = subject.kind
        total += bound(len(made)) + subject.double.__call__(1)
    return total, type(made).__name__, getattr(bound, "__self__", None)


def report():
    print(*[use(subject, maker) for subject, maker in cases])


shadowed = Derived()
cases = [(Base(), dict), (Derived(), Table), (shadowed, Table()), (Base, {}), (Derived, dict)]
report()
shadowed.kind = shadowed.double = shadowed.convert = lambda value: -1
report()
Derived.kind = staticmethod(abs)
Derived.double = classmethod(lambda cls, value: len(cls.__name__))
Table.fromkeys = classmethod(lambda cls, keys: [keys])
report()
Base.__dict__["kind"].__init__(lambda cls, value: 7)
Base.__dict__["double"].__init__(lambda value: 9)
Base.convert = round
report()
del Derived.kind, Derived.double, Table.fromkeys
shadowed.__class__ = Base
report()


def parts(number):
    return number.real, number.imag, number.conjugate()


for usual in 7, 2.5, True:
    for _ in range(100):
        parts(usual)
    print([parts(number) for number in (usual, -3, False, 0.25, 2**70, 1e300, 2j)])
