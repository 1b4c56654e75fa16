# level: 3
# Operations that have a shortcut for common inputs give the same results on either side of it.
import binascii
import collections
import functools
import heapq
import marshal
import math
import struct
import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import below, digest, pick


def outcome(action, *args):
    try:
        return action(*args)
    except (ValueError, TypeError, IndexError, OverflowError, BufferError) as error:
        return type(error).__name__, str(error)


def text(alphabet, limit=70):
    return "".join(pick(alphabet) for _ in range(below(pick((3, 8, limit)))))


def check(case):
    print(case.__name__, digest([case() for _ in range(120)]))


@check
def set_order():
    spread = pick((12, 40, 300))
    make = pick((int, float, lambda x: (x, 1), lambda x: x << 61))
    left, right = ({make(below(spread) - 2) for _ in range(below(pick((7, 25, 60))))} for _ in "lr")
    for key in list(right)[: below(4)]:
        right.remove(key)
    results = [left - right, left & right, frozenset(left) - right, left | right]
    for result in results[:2]:
        result.update(range(below(9)))
    return [list(result) for result in results]


@check
def tuple_order():
    kinds = pick(((1, 2), (0.0, -0.0, 1.5), ("a", "é", "€"), (1, 1.0, 2**70, True), ((1,), (1, 2))))
    items = [tuple(pick(kinds) for _ in range(below(4))) for _ in range(9)]
    heap = items[:]
    heapq.heapify(heap)
    return sorted(items), heap, items[0] < items[1], list(items[2]) >= list(items[3])


@check
def slices():
    items = [pick((1, 2.5, "s", [0])) for _ in range(below(12))]
    part = slice(below(16) - 8, pick((None, below(16) - 8)), pick((None, 2, 3, 4, -1, -2, -3)))
    taken = items[part]
    items[part] = taken[::-1] if part.step else taken[1:] * 2
    view = memoryview(bytearray(range(9)))
    written = outcome(view.__setitem__, part, pick((bytes(len(view[part])), view[: len(view[part])], b"ab")))
    return taken, items, range(9)[part], written, outcome(view.__setitem__, below(11), below(300)), view.tolist()


@check
def strings():
    alphabet = pick(("ab\t\n ", "aB1 \x1c", "aÉé\xa0\t", "a€ša\u6100\t", "a\U0001f600€'", "A", " ", "a\ud800"))
    subject, needle = text(alphabet), text(alphabet + "\0", 3)
    results = [subject * 9 + "a" < subject * 9 + needle, repr(subject), subject.translate({97: pick((98, None, "xy", 233))})]
    results += [outcome(subject.encode, name) for name in ("utf-8", "utf-16", "utf-16-be", "utf-32-le")]
    raw, raw_needle = subject.encode("utf-8", "replace"), needle.encode("utf-8", "replace")
    for whole, part in ((subject, needle), (raw, raw_needle), (bytearray(raw), bytearray(raw_needle))):
        results += [whole.find(part), whole.rfind(part), whole.count(part), whole.replace(part, whole[:1])]
        results += [whole.expandtabs(below(6) - 1), whole.split(), whole.strip(), part.join([whole, part])]
        results += [whole.isalnum(), whole.isspace(), whole.islower(), whole.isupper(), whole.title().istitle()]
    return results, raw[below(3) : -1].decode("utf-8", "backslashreplace"), raw.hex()


@check
def codes():
    raw = bytes(below(256) for _ in range(16))
    form = pick("<>@") + pick(("16b", "8H", "4i", "2Q", "2q", "8h"))
    coded = text("QUJD" * 6 + "=\n")
    shared = [text("ab")]
    return (
        outcome(bytes.fromhex, text("0aF9" * 9 + " g")),
        outcome(binascii.a2b_base64, coded),
        struct.unpack(form, raw),
        binascii.hexlify(raw * below(4) + raw[: below(5)]),
        binascii.b2a_base64(raw[: below(8)]),
        outcome(pick((b"%s %d", b"%b%d%", b"%d", b"", b"%s%%%d")).__mod__, pick(((raw, -7), 5, (), (raw, 1, 2)))),
        [list(each) for each in (raw, coded, dict.fromkeys(raw), dict.fromkeys(coded, 1).items())],
        outcome(bytearray, [below(270) for _ in range(below(4))]),
        marshal.loads(marshal.dumps([shared, {1: shared}, 2.5, None])),
    )


@check
def numbers():
    a, b, n, k = 7 ** below(150), 3 ** below(300), below(70), below(30)
    big = pow(pick((3, -5, 0, a)), below(99), pick((1, -1)) * 11**400)
    small = math.comb(n, k), math.perm(n, k), math.factorial(k), math.lcm(n << 55, -k << 3), math.gcd(-n << 56, k * 6)
    return a & b, a | b, a ^ b, big, small, bin(n - 9), hex(n << 55), hex(-a), [n << 55, -n << 55]


class Plain(KeyError):
    pass


class Custom(Plain):
    def __init__(self, *args):
        super().__init__(len(args))


class Backwards(tuple):
    def __iter__(self):
        return reversed(self)


Pair = collections.namedtuple("Pair", "x y")


@check
def changing_operands():
    x, y = pick((Pair(1, 2), Backwards((1, 2))))
    number = pick((3, True, 2.5, 2**70))
    left, right = pick(((1j, 2j), ({1}, {1, 2}), (1j, 2), (frozenset(), {3}), ({1: 1}.keys(), {2: 2}.keys())))
    left -= right
    callee = pick((functools.partial(max, 1), Plain, Custom, (3).__add__, abs, bytearray, [2].count, "a2".center, "".split))
    return x, y, number.conjugate(), left, outcome(callee, 2)
