# _pickle writes CPython's bytes under every protocol, and rejects damaged input.
# level: 2
import io
from _pickle import PickleBuffer, Pickler, Unpickler, dump, dumps, load, loads
from collections import OrderedDict, deque
import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show


class Node:
    class Inner:
        __slots__ = ("value",)

        def __getstate__(self):
            return None, {"value": 1}

    def __repr__(self):
        return f"Node({sorted(vars(self))})"


class Keyed:
    def __getnewargs_ex__(self):
        return (), {"key": 1}

    def __new__(cls, *, key):
        return super().__new__(cls)


node = Node()
node.self = node
looped = ([],)
looped[0].append(looped)
samples = [
    [None, True, 255, 256, 65536, -1, 2**31, -(2**63), 2**2100, -0.0, 1e300, 2j, ..., type(None)],
    ["", "a\n\\\xe9\u20ac\U0001f40d\ud800", b"", b"\xff", bytearray(b"ab"), (), (1,), (1, 2, 3, 4), range(3)],
    [{}, {1: 2}, {1: 2, 3: 4}, {1, 2}, frozenset([3]), OrderedDict(a=1), len, Node.Inner],
    [node, looped, deque([1, 2])],
]
large = [list(range(2500)), dict.fromkeys(range(1001)), set(range(1001)), "x" * 70000, b"y" * 70000, deque(range(1001))]
for protocol in range(6):
    for sample in samples:
        data = dumps(sample, protocol)
        print(len(data), hash(tuple(data)), ascii(loads(data))[:150])
    print(loads(dumps(Node.Inner(), protocol)).value, type(loads(dumps(Keyed(key=0), protocol))))
    file = io.BytesIO()
    for item in (large, "next"):
        dump(item, file, protocol)
    reader = io.BufferedReader(io.BytesIO(file.getvalue() + b"rest"))
    print(file.tell(), load(reader) == large, load(reader), reader.read())

for damaged in (b"", b"K", b".", b"(.", b"t", b"\xff", b"\x80\x09", b"h\x01", b"K\x01K\x02R", b"cbuiltins\nabsent\n", b"P1\n", b"\x97",
                b"\x8c\0\x8c\1x\x93."):
    show(lambda: loads(damaged))
show(
    lambda: loads(b"S'a\\x41'\n."),
    lambda: loads(b"U\x01\xe9.", encoding="latin-1"),
    lambda: loads(b"U\x01\xe9.", encoding="bytes"),
    lambda: loads(""),
)
show(lambda: dumps(1, 6), lambda: dumps(n for n in ()), lambda: dump(1, None), lambda: dumps(PickleBuffer(b""), 4))

buffers = []
data = dumps([PickleBuffer(b"ab"), PickleBuffer(bytearray(b"c"))], 5, buffer_callback=buffers.append)
print(data, [bytes(buffer.raw()) for buffer in buffers], loads(data, buffers=[b"x", b"y"]))


class Substituting(Pickler):
    def persistent_id(self, item):
        return "id" if item is node else None

    def reducer_override(self, item):
        return (str, ("reduced",)) if isinstance(item, complex) else NotImplemented


class Resolving(Unpickler):
    def persistent_load(self, name):
        return name.upper()


file = io.BytesIO()
Substituting(file).dump([node, 1j])
print(Resolving(io.BytesIO(file.getvalue())).load())
