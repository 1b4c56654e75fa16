# level: 1
import _io
import marshal

values = [None, True, ..., StopIteration, 0, -1, 2**31, -(2**62), 7**40, -(2**300), 0.5, -0.0, 1e300, float("inf"), 2 - 3j,
          b"", b"bytes", "", "text", "é\ud800😀", "x" * 300, (), (1, (2.5, "a")), [1, [2]], {1: {"a": None}}, {3, 1, 2},
          frozenset({(1, 2)})]
for version in range(5):
    print(version, all(repr(marshal.loads(marshal.dumps(value, version))) == repr(value) for value in values))
for value in values[:15]:
    print(marshal.dumps(value, 2), marshal.dumps(value, 1))
print(marshal.loads(marshal.dumps(bytearray(b"buffer"))), marshal.version)

ring = [1]
ring.append(ring)
shared = {"key": ring}
copy = marshal.loads(marshal.dumps((shared, shared)))
print(copy[0] is copy[1], copy[0]["key"][1] is copy[0]["key"])

code = marshal.loads(marshal.dumps(compile("def f(x, *, y=2.5):\n    return lambda: (x, y, 'é')", "made.py", "exec")))
exec(code)
print(f(1)(), code.co_filename, f.__code__.co_firstlineno)

stream = _io.BytesIO()
for value in ([1, "two"], code, 3.0):
    marshal.dump(value, stream)
stream.seek(0)
print(marshal.load(stream), marshal.load(stream).co_name, marshal.load(stream), stream.read())

deep = []
for _ in range(3000):
    deep = [deep]
for action in [
    lambda: marshal.dumps(object()), lambda: marshal.dumps(type("Sub", (int,), {})()), lambda: marshal.dumps(deep),
    lambda: marshal.dumps(code, allow_code=False), lambda: marshal.loads(marshal.dumps(code), allow_code=False),
    lambda: marshal.load(stream),
    *[lambda data=data: marshal.loads(data) for data in
      [b"", b"?", b"0", b"i\1", b"r\0\0\0\0", b"[\xff\xff\xff\xff", b"l\1\0\0\0\0\0", b"l\1\0\0\0\xff\xff", b")\1" * 5000,
       b")\x010", b"{[\0\0\0\0N0"]],
]:
    try:
        action()
    except Exception as error:
        print(type(error).__name__, error)
