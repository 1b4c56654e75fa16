# The functions and getters of _operator.
# level: 1
import _operator as op


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


for name in "add sub mul matmul truediv floordiv mod pow lshift rshift and_ or_ xor".split():
    show(lambda: getattr(op, name)(7, 2), lambda: getattr(op, "i" + name.rstrip("_"))([7], 2))
print([getattr(op, name)(1, 2) for name in "lt le eq ne gt ge is_ is_not".split()])
print([getattr(op, name)(-3) for name in "neg pos inv invert abs truth not_ index".split()])
items = [1, 2, 1]
show(
    lambda: op.concat(items, [3]),
    lambda: op.concat(1, 2),
    lambda: op.iconcat(items, "a"),
    lambda: op.contains(items, 2),
    lambda: op.countOf(items, 1),
)
show(
    lambda: op.indexOf(items, 2),
    lambda: op.indexOf(items, 9),
    lambda: op.setitem(items, 0, 5),
    lambda: op.delitem(items, 1),
    lambda: op.getitem(items, slice(2)),
)
show(
    lambda: op.length_hint(iter(items)),
    lambda: op.length_hint(1, 4),
    lambda: op.call(dict, obj=1),
    lambda: op.index(1.0),
    lambda: op.add(1),
)
show(
    lambda: op._compare_digest("a", "a"),
    lambda: op._compare_digest(b"a", b"ab"),
    lambda: op._compare_digest("a", b"a"),
    lambda: op._compare_digest("\xe9", ""),
)
show(
    lambda: op.itemgetter(1)("ab"),
    lambda: op.itemgetter(-1, 0)((1, 2)),
    lambda: op.itemgetter(2)((1,)),
    lambda: op.itemgetter(),
    lambda: op.itemgetter(1)(),
)
show(
    lambda: op.attrgetter("real.imag", "real")(3),
    lambda: op.attrgetter("x")(3),
    lambda: op.attrgetter(1),
    lambda: op.attrgetter("a.b", "c"),
)
show(
    lambda: op.methodcaller("split", ",", maxsplit=1)("a,b,c"),
    lambda: op.methodcaller("f", 1, k=2),
    lambda: op.methodcaller(),
    lambda: op.methodcaller(1),
)
show(
    lambda: op.itemgetter(1, 2).__reduce__(),
    lambda: op.methodcaller("f", 1).__reduce__(),
    lambda: op.itemgetter(1)(x=1),
)
