"""ctypes without foreign calls: scalars, arrays, structures, buffers, and pointers among them."""
import pickle, struct, sys
from ctypes import *
from ctypes.wintypes import VARIANT_BOOL

sys.path.append(sys.path[0] + "/../_support")
from preamble import below, digest, pick, show

integers = [c_byte, c_ubyte, c_short, c_ushort, c_int, c_uint, c_long, c_ulong]
print([(sizeof(t), alignment(t)) for t in integers + [c_float, c_double, c_bool, c_wchar, c_void_p, c_size_t]])
print([t(-200) for t in integers], c_float(0.1), c_float(1e300), c_longdouble(-0.1).value, c_bool([]), c_char(65), c_wchar("é"), VARIANT_BOOL(2))
print(c_char_p(b"ab\0c").value, c_wchar_p("é").value, c_void_p(), py_object([1]), py_object(), bool(c_int()), bytes(c_int.__ctype_be__(1)))
show(lambda: c_int(1.5), lambda: c_double("1"), lambda: c_char(b"ab"), lambda: c_char_p("a"), lambda: hash(c_int()), lambda: sizeof(int), Structure)

grid = (c_short * 2 * 3)((1, 2), (3, 4))
grid[2][:] = [5, 6]
text = create_string_buffer(b"hello", 8)
text.value = b"hi"
print(type(grid).__name__, [row[:] for row in grid], memoryview(grid).shape, text.raw, text[::2], create_unicode_buffer("añ", 4)[:])
show(lambda: grid[3], lambda: grid["0"], lambda: (c_int * 1)(1, 2), lambda: c_int * -1, lambda: setattr(text, "value", b"x" * 9))


class Point(Structure):
    _fields_ = [("x", c_int), ("y", c_double)]


class Either(Union):
    _fields_ = [("number", c_uint), ("octets", c_ubyte * 4)]


class Shape(Point):
    _anonymous_ = ["either"]
    _fields_ = [("name", c_char * 5), ("either", Either), ("corners", Point * 2)]


class Header(BigEndianStructure):
    _pack_ = 1
    _fields_ = [("version", c_ubyte, 4), ("length", c_ubyte, 4), ("ports", c_ushort * 2)]


class Node(Structure):
    pass


Node._fields_ = [("label", c_char_p), ("next", POINTER(Node))]

shape = Shape(1, 2, b"box", number=0x01020304, corners=((3, 4.5),))
shape.corners[1].x = 7
print(sizeof(shape), Shape.corners, Header.length, shape.name, shape.octets[:], [corner.x for corner in shape.corners])
print(bytes(Header(4, 5, (80, 443))).hex(), pickle.loads(pickle.dumps(shape)).number)
show(
    lambda: Point(1, 2, 3),
    lambda: Point(1, x=2),
    lambda: setattr(shape, "name", b"too long"),
    lambda: setattr(shape, "either", Point()),
    lambda: setattr(Point, "_fields_", []),
    lambda: pickle.dumps(Node()),
    lambda: Point.from_buffer(b"x" * 16),
    lambda: Point.from_buffer(bytearray(16), 1),
)
backing = bytearray(20)
Point.from_buffer(backing, 4).y = 1.0
print(backing.hex(), Point.from_buffer_copy(struct.pack("id", 8, 9)).x)

chain = Node(b"first", pointer(Node(b"second")))
numbers = (c_int * 4)(1, 2, 3, 4)
cursor = cast(numbers, POINTER(c_int))
cursor[1] = 20
memset(addressof(numbers) + 8, 1, 4)
memmove(byref(numbers, 12), b"abcd", 4)
print(chain.next[0].label, bool(chain.next.contents.next), cursor[:3], string_at(byref(numbers, 12), 4), c_int.from_address(addressof(numbers)))
show(lambda: chain.next[0].next[0], lambda: cast(numbers, c_int), lambda: CFUNCTYPE(c_int, c_int)(abs)(-3))

layouts = []
for _ in range(60):
    unit = pick(integers)
    fields = [(f"f{n}", unit, 1 + below(8)) if below(2) else (f"f{n}", pick(integers)) for n in range(1 + below(6))]
    base = pick([Structure, BigEndianStructure])
    record = type(base)("Record", (base,), {"_fields_": fields, "_pack_": pick([0, 0, 1, 2])})
    item = record(*[below(1000) - 500 for _ in fields])
    layouts.append((alignment(record), bytes(item), [getattr(item, field[0]) for field in fields]))
print(digest(layouts))
