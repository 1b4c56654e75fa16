# level: 0
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Base:
    label = property(lambda self: "base label")

    def name(self):
        return "base"

    @classmethod
    def create(cls):
        return cls.__name__


class Derived(Base):
    def name(self):
        alias = super
        return alias().name(), [super().name() for _ in "a"], super().label, __class__.__name__

    @classmethod
    def create(cls):
        return super().create() + "!"

    def deleted(self):
        del self
        super()

    def captured(self):
        return (lambda: self) and super().name()

    @staticmethod
    def no_arguments():
        super()


class Proxy:
    __class__ = Derived


derived = Derived()
print(derived.name(), Derived.create(), derived.captured(), super(Derived, Proxy()).name())
bound = super(Derived, derived)
print(bound, super(Derived), bound.__thisclass__, bound.__self_class__, bound.__self__ is derived, bound.__class__)
print(super(Derived).__get__(derived).name(), super(Derived, Derived).name is Base.name)
for action in (derived.deleted, Derived.no_arguments, lambda x=1: super(), lambda: super(1, 2), lambda: super(Derived, 1),
               lambda: super(Derived, int), lambda: super(int, 1, 2), lambda: bound.absent, lambda: setattr(bound, "x", 1)):
    attempt(action)
