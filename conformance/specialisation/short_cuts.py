"""Operations that have a short cut, on each side of where it ends."""

import datetime
import io
import itertools
import marshal
import math
import threading


def outcome(function, *args):
    try:
        return ascii(function(*args))
    except Exception as error:
        return f"{type(error).__name__}: {error}"


for spec in ("", "3", ">3", "^4", "<03", "=3", ".2", "2.9", ">", "9999x", "s", "+"):
    print(outcome(("{a:" + spec + "}").format_map, {"a": "abc"}), outcome("{:{}}".format, "ab\xe9", spec))

for middle in (
    b"\xc3\xa9",
    b"\xe2\x82\xac",
    b"\xf0\x9f\x98\x80",
    b"\x80",
    b"\xc1\x81",
    b"\xe0\x9f\x80",
    b"\xed\xa0\x80",
):
    for tail in (b"", b"\xe2\x82", b"\xf4\x90\x80\x80", b"\xf0\x8f\x80\x80", b"\xc3"):
        data = b"0123456789abcdef" + middle + b"z" + tail
        print(outcome(data.decode)[-60:], ascii(data.decode(errors="replace")[16:]))
print(outcome((b"\x80" * 20).decode), outcome("\xe9\ud800".encode), ("\U0001f600" * 32).encode()[-5:])

bounds = (None, -9, -1, 0, 2, 2**62 - 1)
for whole in (range(5), range(9, -9, -4), range(0), range(0, 2**61, 2**60)):
    print([whole[start:stop:step] for start, stop, step in zip(bounds, bounds[::-1], (None, -1, 2, -3, 2**61, 1))])

print([sorted(items) for items in ([2, 1], [3, -1, 3, 0], [*range(9), 0], [1, True, 0, False])])
print(
    ["aaaaa".count(needle, 1) for needle in ("", "a", "aa", "aaaaa")],
    (" " * 17 + "\tx ").lstrip(),
    b"         ".strip(),
)
print([(3**100).to_bytes(size).hex() for size in (20, 31, 32, 33)])
print(list(set([(x, x) for x in range(70)] + [0.5, (1, 1)]))[:8], list({1, 2, 9} ^ {2, 17, 3}))
print(
    list(itertools.starmap(max, zip([1, 5], [2, 4]))), outcome(list, itertools.starmap(max, zip([1], [], strict=True)))
)
print(math.gcd(-12, 18), math.lcm(-4, 6), outcome(bytes, -1), outcome(bytearray, [1, 256]), outcome(io.BytesIO, "a"))

early, late = datetime.datetime(2020, 1, 2, 3, 4, 5, 6), datetime.datetime(2021, 1, 1, 1)
print(late - early, early - late, early + datetime.timedelta(-1, 5), outcome(late.__add__, datetime.timedelta(10**7)))

shared = [str(10**9)]
copy = marshal.loads(marshal.dumps([[1], {"k": [2]}, shared, (shared, shared[0])]))
print(copy, copy[2] is copy[3][0], copy[2][0] is copy[3][1])

lock = threading.Lock()
for subject in [(1, 2), [3], "ab", {"a": 1}, range(2)] * 40:
    with lock:
        taken = lock.acquire(False)
        match subject:
            case (first, _) | [first] | {"a": first}:
                pass
print(first, taken, lock.locked(), lock.acquire(), lock.acquire(timeout=0.001))
waiter = threading.Thread(target=lock.acquire)
waiter.start()
lock.release()
waiter.join()
print(lock.locked(), lock.release(), outcome(lock.release))
