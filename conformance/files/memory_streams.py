# level: 2
"""BytesIO and StringIO."""
import io
import pickle


def show(*sources):
    for source in sources:
        try:
            outcome = repr(eval(source))
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        print(source, "->", outcome)


f = io.BytesIO(b"one\ntwo\nthree")
show("f.readline()", "f.read(2)", "f.tell()", "list(f)", "f.seek(-3, 2)", "f.read()", "f.seek(16)", "f.write(b'!')", "f.getvalue()",
     "f.truncate(5)", "f.tell()", "f.seek(0)", "f.readlines(1)", "f.readinto(bytearray(9))", "f.seek(-1)", "f.seek(0, 3)",
     "f.write('text')", "f.read('1')", "f.fileno()", "pickle.loads(pickle.dumps(f)).getvalue()")
before = f.getvalue()
view = f.getbuffer()
view[0] = 79
show("before", "f.getvalue()", "f.write(b'x')", "f.close()", "view.release()", "f.close()", "f.read()", "f.closed")

for newline in (None, "", "\n", "\r", "\r\n"):
    f = io.StringIO("a\nb\r\nc\rd", newline)
    print(repr(newline), repr(f.getvalue()), list(f), f.newlines)
f = io.StringIO()
show("f.write('abc')", "f.write('\\u20ac')", "f.seek(1)", "f.write('\\U0001f600')", "f.read()", "f.seek(6)", "f.write('z')",
     "f.getvalue()", "f.truncate(1)", "f.getvalue()", "f.seek(1, 1)", "f.seek(-1)", "f.write(b'')", "f.encoding",
     "pickle.loads(pickle.dumps(f)).tell()", "f.close()", "f.getvalue()", "io.StringIO(1)", "io.StringIO(newline='x')",
     "io.StringIO.__new__(io.StringIO).read()")

two_way = io.TextIOWrapper(io.BufferedRWPair(io.BytesIO(b"first\nsecond\n"), io.BytesIO()), "ascii")
show("two_way.readline()", "two_way.write('reply')", "two_way.readline()")
