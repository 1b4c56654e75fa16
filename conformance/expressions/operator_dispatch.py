# level: 0
def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


class Base:
    def __add__(self, other):
        print("Base.add")
        return NotImplemented

    def __radd__(self, other):
        print("Base.radd")
        return NotImplemented

    def __lt__(self, other):
        print(type(self).__name__, "lt")
        return NotImplemented

    def __gt__(self, other):
        print(type(self).__name__, "gt")
        return NotImplemented


class Same(Base):
    pass


class Other(Base):
    def __radd__(self, other):
        print("Other.radd")
        return NotImplemented

    def __iadd__(self, other):
        print("Other.iadd")
        return NotImplemented


class Count:
    def __index__(self):
        return 2


class Whole(int):
    def __radd__(self, other):
        return "reflected"


for code in """
Base() + Base() ; Base() + Same() ; Base() + Other() ; 1 + Base() ; [] + Base() ; x = Other(); x += Base()
Base() < Same() ; Base() < Base() ; 1 < Base() ; print(1 + Whole(2), 1.0 + Whole(2), [0] * Count(), Count() * 'a')
[] * 1.0 ; None * [] ; [] * 2**80 ; x = None; x **= 2 ; None ** 2 ; 1 @ 2 ; 1.0 << 2 ; print >> 1 ; -None ; ~1.0 ; +''
None[0] ; int[0] ; (1,)[0] = 1 ; del (1,)[0] ; del (1,)['a'] ; del None[0] ; None() ; print(type[int], Base() != 1)
""".replace("\n", " ; ").split(" ; "):
    if code:
        attempt(exec, code)
