# level: 1
# The ways to a class's own dict. Emptying what they give must leave cached lookups sound.
import gc


class Thief:
    def __eq__(self, other):
        return other

    __ror__ = __eq__


for steal in (
    lambda cls: cls.__dict__ == Thief(),
    lambda cls: cls.__dict__ | Thief(),
    lambda cls: gc.get_referents(cls.__dict__)[0],
    lambda cls: gc.get_referents(cls.__dict__.items())[0],
    lambda cls: next(found for found in gc.get_referrers(cls.method) if type(found) is dict and "method" in found),
):
    class Victim:
        def method(self):
            return 1

    kept, victim = Victim.method, Victim()
    total = sum(victim.method() for _ in range(50))
    names = steal(Victim)
    print(type(names).__name__, "method" in names, total)
    names.update(dict.fromkeys(map(str, range(100))))
    print(sum(victim.method() for _ in range(50)))
