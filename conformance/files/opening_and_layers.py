# level: 2
"""open(), and the three layers that it builds."""
import io
import os
import warnings


def show(*sources):
    for source in sources:
        try:
            outcome = repr(eval(source))
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        print(source, "->", outcome)


for mode in ("w", "wb", "r", "rb", "r+b", "a", "ab+", "x", "rw", "rr", "bt", "", "U"):
    try:
        with open("file", mode) as f:
            print(mode, type(f).__name__, f.mode, f.readable(), f.writable())
    except (ValueError, OSError) as error:
        print(mode, repr(error))
show("open('missing')", "open('.')", "open(-1)", "open(None)", "open('a\\0')", "open('file', buffering=0)",
     "open('file', 'rb', encoding='ascii')", "open('file', closefd=False)", "open('file', newline='x')",
     "open('file', encoding='nonesuch')", "open('file', encoding='hex')", "open('file', opener=lambda *_: -2)")

with open("file", "w", encoding="utf-8", newline="\r\n") as f:
    show("f", "f.buffer", "f.buffer.raw", "f.write('caf\\xe9\\nline\\rend')", "os.path.getsize('file')", "f.tell()", "f.read()",
         "f.write(b'')", "f.write('\\ud800')")
show("f.write('')", "f.buffer.write(b'')", "f.buffer.raw", "f.closed")
for newline in (None, "", "\n", "\r", "\r\n"):
    with open("file", encoding="utf-8", newline=newline) as f:
        f._CHUNK_SIZE = 2
        print(list(f), f.newlines)
with open("file", encoding="ascii") as f:
    show("f.reconfigure(errors='replace')", "next(f)", "f.tell()", "f.reconfigure(encoding='latin-1')", "f.seek(1, 1)", "f.seek(0)",
         "f.read(4)", "f.detach().close()", "f.read()", "f.__init__(io.BytesIO(), 'ascii')")

for encoding in ("utf-8", "utf-16", "utf-8-sig", "utf-7"):
    text = "a\xe9\u20ac\U0001f600\nz" * 3
    with open("file", "w+", encoding=encoding) as f:
        f.write(text)
        f.seek(0)
        f._CHUNK_SIZE = 5
        places = [(f.tell(), f.read(1))[0] for _ in text]
        for count, place in enumerate(places):
            f.seek(place)
            assert f.read() == text[count:]
    with open("file", "a", encoding=encoding) as f:
        f.write("+")
    print(encoding, places[:6], os.path.getsize("file"))

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    open("file", "w", encoding="ascii").write("flushed when dropped")
print([str(warning.message) for warning in caught], os.path.getsize("file"))

reading, writing = os.pipe2(os.O_NONBLOCK)
with open(reading, "rb") as source, open(writing, "wb", 0) as sink:
    show("source.read()", "sink.write(b'ab')", "source.peek()", "source.read(5)", "source.seek(0)", "sink.seekable()")
