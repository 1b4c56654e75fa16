import mmap
import os


def attempt(function, *args, **keywords):
    try:
        print(repr(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


with mmap.mmap(-1, 16) as m:
    print(m.write(b"one\ntwo\none"), m.tell(), m.seek(0), m.readline(), m.read_byte(), m.read(2), m)
    print(m.find(b"one"), m.rfind(b"one", 0, -6), m.find(b"", 20), m[-1], m[8:1:-2], list(m)[:2], b"t" in m)
    m[::8] = b"XY"
    m.move(12, 0, 3)
    print(bytes(m), m.seekable())
    for key in 16, "a", 1 << 70:
        attempt(m.__getitem__, key)
    for key, value in (0, 256), (0, b"a"), (slice(2), b"a"), ("a", 1):
        attempt(m.__setitem__, key, value)
    attempt(m.seek, 1, 2)
    attempt(m.seek, 0, 3)
    attempt(m.read, "a")
    attempt(m.write, bytes(16))
    attempt(m.write_byte, 256)
    attempt(m.flush, 0, 17)
    attempt(m.madvise, mmap.MADV_NORMAL, 16)
    attempt(m.size)
    with memoryview(m):
        attempt(m.close)
        attempt(m.resize, 8)
print(m, m.closed)
attempt(len, m)

descriptor = os.memfd_create("mapped")
attempt(mmap.mmap, descriptor, 0)
os.write(descriptor, b"abcdef")
attempt(mmap.mmap, descriptor, 7)
attempt(mmap.mmap, descriptor, -1)
attempt(mmap.mmap, descriptor, 0, access=9)
for access in mmap.ACCESS_READ, mmap.ACCESS_COPY, mmap.ACCESS_WRITE:
    with mmap.mmap(descriptor, 0, access=access) as m:
        attempt(m.write, b"Z")
        attempt(m.resize, 8)
        print(m, m[:], m.size(), os.pread(descriptor, 10, 0))
os.close(descriptor)
