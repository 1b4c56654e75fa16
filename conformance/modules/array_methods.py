# array's item types, methods, slices, buffers and pickles.
# level: 2
import io
import pickle
from array import _array_reconstructor, array
import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show

for code in "bBhHiIlLqQ":
    bits = array(code).itemsize * 8
    low, high = (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1) if code.islower() else (0, 2**bits - 1)
    show(lambda: array(code, [low, high]).__reduce_ex__(3)[1], lambda: array(code, [low - 1]), lambda: array(code, [high + 1]))
show(
    lambda: array("f", [0.1, 1e50, 2]),
    lambda: array("d", ["a"]),
    lambda: array("i", [1.0]),
    lambda: array("w", "a\u20ac"),
    lambda: array("w", [1]),
    lambda: array("i", "a"),
)
show(
    lambda: array(),
    lambda: array("x"),
    lambda: array(1),
    lambda: array("h", b"abc"),
    lambda: array("h", b"abcd"),
    lambda: array("d", array("b", [1])),
    lambda: array("i", 1),
)
a = array("h", range(8))
show(
    lambda: a[-1],
    lambda: a[8],
    lambda: a["0"],
    lambda: a[::-3],
    lambda: a + a[:1],
    lambda: a + [1],
    lambda: a + array("b"),
    lambda: a[:2] * 3,
    lambda: a == array("d", a),
    lambda: a < a[1:],
    lambda: hash(a),
)
show(
    lambda: a.insert(-1, 9),
    lambda: a.pop(0),
    lambda: a.remove(3),
    lambda: a.remove(3),
    lambda: a.index(9),
    lambda: a.count(1.0),
    lambda: a.fromlist([1, "a"]),
    lambda: a.tounicode(),
    lambda: a,
)
del a[::3]
a[1:2] = a
a[::-2] = array("h", [7] * len(a[::-2]))
a.reverse()
a.byteswap()
print(a, a.tobytes(), list(reversed(a)))
with memoryview(a) as view:
    view[0] = 5
    show(lambda: (view.format, view.shape), lambda: a.append(1), a.pop, a.clear, lambda: a.__delitem__(slice(0, 4, 2)), a.tolist)
file = io.BytesIO()
a.tofile(file)
file.seek(2)
show(
    lambda: a.fromfile(file, 99),
    lambda: a,
    lambda: [pickle.loads(pickle.dumps(a, protocol)) == a for protocol in range(6)],
)
show(
    lambda: _array_reconstructor(array, "h", 5, b"\0\1\xff\xfe"),
    lambda: _array_reconstructor(array, "w", 19, b"\0a\0b"),
    lambda: _array_reconstructor(int, "b", 0, b""),
)
