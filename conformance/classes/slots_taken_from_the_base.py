"""A new class redefines some special methods, itself or through mixins, and inherits the rest."""


class Sized:
    def __len__(self):
        return 7


class Row(list):
    pass


class Mixed(Sized, Row):
    def __add__(self, other):
        return "add"


class Deeper(Mixed):
    __len__ = list.__len__


print(len(Mixed([1])), len(Deeper([1])), Deeper([1]) + [2], [0] + Deeper([1]), 2 * Deeper([1]))
Row.__mul__ = lambda self, count: "mul"
print(Deeper([1]) * 2, 2 * Deeper([1]), 2 * type("Later", (Deeper,), {})([1]))
del Row.__mul__, Sized.__len__
print(Deeper([1]) * 2, len(Mixed([1])))


class Meta(type):
    def __call__(cls):
        return super().__call__(), super().__class__.__name__


class Base(metaclass=Meta):
    size = property(lambda self: 1)
    make = classmethod(lambda cls: cls.__name__)

    def __repr__(self):
        return "instance"


class Child(Base):
    def __new__(cls):
        print(super().make(), type(super().size).__name__, super().__repr__(None))
        return super().__new__(cls)

    def __init__(self):
        print(super().size, super().make(), super().__repr__.__self__ is self)


print(Child())
