# level: 0
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Reads:
    def __get__(self, instance, owner):
        return ("get", instance is None, owner.__name__)


class Data(Reads):
    def __set__(self, instance, value):
        print("set", value)


class OnlySets:
    def __set__(self, instance, value):
        vars(instance)["only_sets"] = value * 2


class Host:
    reads, data, only_sets = Reads(), Data(), OnlySets()

    @property
    def failing(self):
        raise AttributeError("from the getter")


host = Host()
print(host.reads, Host.reads, type(host.only_sets).__name__)
host.reads = host.data = host.only_sets = 4
vars(host)["data"] = "shadowed"
print(host.reads, host.data, host.only_sets)
attempt(lambda: delattr(host, "data"))
Reads.__delete__ = lambda self, instance: print("delete")
print(host.reads)
del host.data
attempt(lambda: host.failing)
Host.__getattr__ = lambda self, name: f"fallback {name}"
print(host.failing, host.absent)
Host.__getattribute__ = lambda self, name: name if name == "direct" else object.__getattribute__(self, name)
print(host.direct, host.absent)
del Host.__getattr__
try:
    host.absent
except AttributeError as error:
    print(error, error.name, error.obj is host)
attempt(lambda: setattr(host, "__dict__", 1))
del host.__dict__
print(vars(host))
