# level: 3
# Operations that change method with the length of their input give the same results at every length.
import datetime
import itertools
import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import below, digest, pick

ALPHABETS = "ab ", "ab\xe9", "a\xe9\u20ac", "a\u20ac\U0001f600", "\\'\n\x7f\ud800"


def outcome(action, *args):
    try:
        return action(*args)
    except (ValueError, TypeError) as error:
        return type(error).__name__, str(error)


def text(alphabet):
    length = pick((0, 3, 8, 63, 500, 1020, 5000)) + below(9)
    return "".join(pick(alphabet) for _ in range(min(length, 40))).ljust(length, alphabet[0])


def check(case):
    print(case.__name__, digest([case() for _ in range(100)]))


@check
def built_strings():
    first, second = text(pick(ALPHABETS)), text(pick(ALPHABETS))
    results = [f"{first}{second!r}{second:.1}", "%s%.0s" % (first, second), ascii([first, second])]
    results += [(first + "\u20ac").replace("\u20ac", ""), "{:.{}}".format(first + second, len(first))]
    results += [first.translate({97: pick((98, None, "xy", 0x416, 200)), 0xE9: "e", 0x20AC: 69})]
    rebuilt = ["".join(list(result)) for result in results]
    return results, [(a == b, hash(a) == hash(b), a.isascii()) for a, b in zip(results, rebuilt)]


@check
def equal_strings():
    first = text(pick(ALPHABETS)) + "x"
    at = below(len(first))
    second = first[:at] + pick((first[at], "?", "\u20ac")) + first[at + 1 :]
    return first == second, first < second, max(first, second) is first, {first: 1}.get(second), first[at] in second


@check
def encodings():
    subject = text(pick(ALPHABETS))[::-1]
    raw = subject.encode("utf-8", "surrogatepass")
    table = {97: pick((-1, 0x110000, 127, 128))}
    return raw, b"<%s|%d|%s>" % (raw, 5, raw[:70]), outcome(subject.encode), outcome(subject.translate, table)


@check
def digits():
    written = pick(("", "-", "+", "000")) + "".join(pick("0199") for _ in range(pick((15, 36, 55, 695)) + below(9)))
    number = int(written)
    spoilt = written[:9] + pick("_/:a") + written[9:]
    return number, hex(number), hex(number >> below(130)), oct(-number), outcome(int, spoilt), number - (number - 5)


@check
def hexadecimal_floats():
    written = pick(("", " -", "+")) + pick(("0x1.8p3", "A.f", "nan", "Infinity", "1p", "0x", "\u0661", "1.0\xa0", "n"))
    return repr(outcome(float.fromhex, written))


@check
def rests_of_iterators():
    items = pick((list, tuple))(range(below(40)))
    cursor = iter(items)
    taken = list(itertools.islice(cursor, below(3), below(45), 1 + below(3)))
    rest = [0]
    rest += cursor
    if isinstance(items, list):
        items.append("late")
    shared = [[], "word"][: below(3)] * (below(30) - 1)
    return taken, rest, list(cursor), shared, list(map(str, items))


@check
def keys_by_identity():
    keys = [object() for _ in range(below(50))] + [int, len, None, 2.5]
    kept = set(keys)
    kept -= set(keys[:: 1 + below(4)])
    table = {(key, 1): number for number, key in enumerate(keys)}
    return [key in kept for key in keys], [table[key, 1] for key in keys], (object(), 1) in table


@check
def moments():
    first, second = (datetime.datetime(2023 + below(2), 2 + below(2), 1 + below(28), below(24)) for _ in "ab")
    written = first.isoformat(pick("T \u20ac"))
    return first - second, first.date() - second.date(), datetime.datetime.fromisoformat(written) == first
