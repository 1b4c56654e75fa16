# level: 0
def note(label, value=None):
    print("eval", label)
    return value


class Box:
    def __init__(self):
        self.items = {}

    def __getitem__(self, key):
        print("get", key)
        return self.items.get(repr(key), 1)

    def __setitem__(self, key, value):
        print("set", key, value)
        self.items[repr(key)] = value

    def __delitem__(self, key):
        print("del", key)


def attempt(source):
    try:
        exec(source, {})
    except Exception as error:
        print(source, "->", type(error).__name__, error)


box = Box()
a = note("box", box)[note("key", 1)] = note("owner", box).field = note("value", 5)
note("box", box)[note("key", 2)] += note("step", 3)
note("owner", box).field *= note("factor", 4)
box[1:2] -= 1
box[::2, ..., 3] = "x"
del box[1:], (box[2], [box[3]]), box.field
print(a, hasattr(box, "field"))

(a, b), [c, *d], *e, f = (1, 2), "xyz", 3, 4, 5
print(a, b, c, d, e, f)
*a, = ()
[] = () = []
print(a)


def swaps(a, b, c, d):
    a, b = b, a
    a, b, c = b, c, a
    a, b, c, d = d, c, b, a
    a, a = 7, 8
    (b,) = (c,)
    items = [0, 1, 2]
    i = 0
    i, items[i] = 2, 9
    items[0], items[1] = items[1], items[0]
    return a, b, c, d, items, a + (a := 1) + a


print(swaps(1, 2, 3, 4))

number = 7
for operator in "+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^":
    scope = {"number": number}
    exec(f"number {operator}= 2", scope)
    print(operator, scope["number"])

first = second = []
first += [1]
print(second)

width: int = 3
depth: note("annotation", "units")
(hidden): note("not simple") = 4
box.size: note("attribute annotation") = 2
note("target", box)[note("index"):note("stop")]: note("item annotation")
print(__annotations__, hidden)


def annotated():
    value: note("never") = 1
    unset: int
    try:
        return unset
    except UnboundLocalError as error:
        return value, str(error)


class Annotated:
    __private: int = 1
    if True:
        nested: "text"


print(annotated(), Annotated.__annotations__)
for source in "a, b = 1", "a, b = [1]", "a, b = 1, 2, 3", "a, *b, c = [1]", "del missing", "a = 1; del a, a", "b += 1":
    attempt(source)
