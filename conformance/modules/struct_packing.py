import struct
import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import attempt

for order in "@=<>!":
    layout = struct.Struct(order + "b H 2i x q ? c 3s 4p e f d L")
    data = layout.pack(-1, 2, -3, 4, -(2**63), "yes", b"c", b"long", b"pascal", 1.5, 0.1, -1e300, 2**32 - 1)
    print(layout, layout.size, data.hex(), layout.unpack(data))
for code in "bBhHiIlLqQnN":
    for number in (-1, 2**7, 2**16, 2**31, 2**64, 1.0):
        attempt(struct.pack, code, number)
for args in (("<f", 1e300), ("e", 65520.0), ("d", "a"), ("c", "a"), ("s", 1), ("2i", 1), ("3",), ("<P", 1), ("z",), (1,)):
    attempt(struct.pack, *args)
buffer = bytearray(8)
for offset in (1, -2, -1, -9, 7):
    attempt(struct.pack_into, ">h", buffer, offset, 258)
    attempt(struct.unpack_from, ">h", buffer, offset)
attempt(struct.pack_into, "b", b"a", 0, 1)
attempt(struct.unpack, "i", b"a")
attempt(struct.iter_unpack, "3b", buffer)
print(list(struct.iter_unpack("<2h", buffer)), struct.calcsize("bi0q"), struct.calcsize(b""))
