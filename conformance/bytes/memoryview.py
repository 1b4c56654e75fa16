# level: 0
def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


def describe(view):
    names = "format itemsize ndim shape strides nbytes readonly c_contiguous f_contiguous".split()
    return [getattr(view, name) for name in names], view.tolist(), view.tobytes("F"), view.hex()


data = bytearray(range(250, 256)) + bytes(range(10))
view = memoryview(data)
grid = view.cast("h", (2, 4))
for derived in (view, view[::-3], view[9:2], view[2:6].toreadonly(), grid, grid[::-1], view[:4].cast("i", ())):
    print(describe(derived))
for letter in "cbB?hHiIlLqQnNPefd":
    cast = view.cast("@" + letter)
    print(letter, cast[0], cast[-1], len(cast), cast == cast, cast == view)

view[1:9] = view[:8]
view[::2] = view[1::2]
grid[1, -1] = -2
print(data, list(view[:3]), list(reversed(view[:3])), view.obj is data, 250 in view, bytes(view[::4]))
print(hash(memoryview(b"abcd")[::2]) == hash(b"ac"), memoryview(b"a") != "a")


def store(target, key, value):
    target[key] = value


show(
    lambda: memoryview(1), lambda: view[16], lambda: view["a"], lambda: view[0, 0], lambda: grid[0], lambda: grid[0, 4],
    lambda: grid[:, :], lambda: list(grid), lambda: len(view[:1].cast("B", ())), lambda: view[:1].cast("B", ())[()],
    lambda: store(view, 0, 256), lambda: store(view, 0, "a"), lambda: store(view.cast("c"), 0, b"ab"),
    lambda: store(view.cast("b"), 0, 128), lambda: store(view.cast("e"), 0, 1e10), lambda: store(view, slice(2), b"a"),
    lambda: store(view.toreadonly(), 0, 0), lambda: view.__delitem__(0), lambda: view.cast("x"), lambda: grid.cast("i"),
    lambda: view[::2].cast("B"), lambda: view[:3].cast("h"), lambda: view.cast("B", (3, 5)), lambda: view.cast("B", 1),
    lambda: view.cast("B", [0]), lambda: hash(view), lambda: view.tobytes("X"), lambda: b"".join([view[::2]]),
    lambda: data.append(0), lambda: view < view,
)

data = bytearray(4)
with memoryview(data) as view:
    part = view[1:]
show(lambda: view[0], lambda: view.nbytes, lambda: view == view, lambda: repr(view)[:16], part.tolist, data.clear)
part.release()
show(data.clear)


class Releaser:
    def __index__(self):
        view.release()
        return 0


for action in (lambda: view[Releaser()], lambda: store(view, 0, Releaser()), lambda: view[Releaser() :].tobytes()):
    view = memoryview(bytearray(2))
    show(action)
