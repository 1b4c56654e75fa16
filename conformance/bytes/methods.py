# level: 0
def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


for kind in (bytes, bytearray):
    for s in map(kind, (b"", b" Hello,\x1c w\xf6rld\r\n\x0b", b"aXbXXc", b"+1", b"'", b"'\"\\")):
        print(s, s.lower(), s.upper(), s.title(), s.capitalize(), s.swapcase(), s.split(), s.rsplit(b"X", 1))
        print(s.splitlines(), s.strip(), s.lstrip(b"a"), s.partition(b"X"), s.center(7, b"*"), s.zfill(4), s[::-1], s * 2)
        print(s.hex(), s.hex(":", 2), s.hex(b"-", -4), s.translate(kind.maketrans(b"X", b"y"), b"ab"), s.find(88), 97 in s)
        print([name for name in dir(kind) if name.startswith("is") and getattr(s, name)()], list(s), s.join([b"1", s]))
    show(
        kind, lambda: kind(3), lambda: kind([1, True]), lambda: kind("é", "utf-8"), lambda: kind(memoryview(b"abcd")[::2]),
        lambda: kind(-1), lambda: kind("a"), lambda: kind(1.0), lambda: kind([256]), lambda: kind(["a"]), lambda: kind(2**63),
        lambda: kind(b"a", "ascii"), lambda: kind(errors="x"), lambda: kind("a", errors="x"), lambda: kind(b"a")[1],
        lambda: kind()["a"], lambda: kind() + "a", lambda: "a" in kind(), lambda: 256 in kind(), lambda: kind().find("a"),
        lambda: kind().index(b"a"), lambda: kind().startswith("a"), lambda: kind().split("a"), lambda: kind().join(["a"]),
        lambda: kind().center(3, "a"), lambda: kind().translate(b"a"), lambda: kind.maketrans(b"a", b""),
        lambda: kind.fromhex(" 0a fF\n"), lambda: kind.fromhex("0 a"), lambda: kind.fromhex("0ag"), lambda: kind.fromhex(b""),
        lambda: kind.fromhex("abc"), lambda: kind().hex(""), lambda: kind().hex("é"), lambda: kind(b"a") < "a",
        lambda: kind(b"a") == memoryview(b"a"), lambda: kind(b"%d") % 3, lambda: hash(kind()),
    )

    class Child(kind):
        pass

    print(Child(b"ab"), type(Child.fromhex("61")).__name__, type(Child(b"a")[:]).__name__, type(iter(Child())).__name__)

array = bytearray(b"0123456789")
for statement in """
array.append(65); array.extend(range(66, 68)); array.insert(-99, 60); array += b"!"
del array[:2]; del array[-1]; del array[::3]; array[1:1] = array
array[::-2] = b"abcdefgh"; array[2:9] = [1]; array[0] = 255
array.reverse(); array.remove(1); array.pop(); array.pop(0); array *= 2
array.extend(array); del array[20:2:-5]; array[5:2] = b"xy"
array[0] = 256
array[99] = 0
array[:] = 3
array[:] = "a"
array[::2] = b"a"
array.remove(0)
array.pop(99)
array.extend(1)
array.extend("a")
array.extend([1, 300])
array += array
with memoryview(array): array[:2] = b"==" ; array.append(0)
array.__init__(b"new"); array *= 0; array.pop()
""".strip().splitlines():
    show(lambda: exec(statement) or array)


class Shrinker:
    def __index__(self):
        array.clear()
        return 0


for statement in ("array[Shrinker()]", "array[0] = Shrinker()", "array[Shrinker():]", "array.insert(5, Shrinker())"):
    array[:] = bytes(100)
    show(lambda: exec(statement) or array)
print(bytearray(b"\xff").__reduce_ex__(2)[1:] == (("\xff", "latin-1"), None), bytearray(b"a").__reduce_ex__(4))
