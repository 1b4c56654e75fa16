# level: 0
# Checks descriptor precedence and that super() follows the MRO of the instance's class.
class Base:
    def chain(self):
        return ["Base"]
    @classmethod
    def make(cls):
        return cls.__name__
    size = property(lambda self: 1)

class Left(Base):
    def chain(self):
        return ["Left"] + super().chain()
    @property
    def size(self):
        return super().size + 10

class Right(Base):
    def chain(self):
        return [__class__.__name__] + super().chain()
    @classmethod
    def make(cls):
        return "via Right " + super().make()

class Both(Left, Right):
    pass

both = Both()
print([c.__name__ for c in Both.__mro__], both.chain(), Left().chain(), both.size, Both.make())
print(super(Left, both).chain(), super(Right, Both).make(), type(super(Left, Both).size).__name__)

class Soft:
    def __set_name__(self, owner, name):
        self.where = owner.__name__ + "." + name
    def __get__(self, obj, owner=None):
        return self.where, obj is None

class Hard(Soft):
    def __delete__(self, obj):
        print("delete", self.where)

class Host:
    soft, hard = Soft(), Hard()
    broken = property(lambda self: self.__dict__.absent)
    def __getattr__(self, name):
        return "fallback " + name

host = Host()
print(host.soft, Host.soft, host.broken)
host.__dict__.update(soft="own", hard="own", __len__=lambda: 3)
del host.hard
print(host.soft, host.hard, host.__len__())
for action in (lambda: len(host), lambda: setattr(both, "size", 2), lambda: setattr(host, "hard", 1),
               lambda: super(Left, both).missing, lambda: type("Bad", (Base, Left), {})):
    try:
        action()
    except (TypeError, AttributeError) as error:
        print(type(error).__name__, error)
