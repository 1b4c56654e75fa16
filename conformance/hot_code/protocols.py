# level: 0
# Special methods and generators in hot loops, including the turn on which each stops being ordinary.
N = 2400


def attempt(body):
    results = []
    for i in range(N):
        try:
            result = body(i)
        except Exception as error:
            result = repr(error)
        if i >= N - 7:
            results.append(result)
    print(results)


ODD = [NotImplemented, -1, "x", None, 2**70, 0]


class Echo:
    def __init__(self, i, usual):
        self.answer = ODD[N - 1 - i] if i >= N - len(ODD) else usual

    def give(self, *others):
        return self.answer

    __add__ = __rmul__ = __isub__ = __lt__ = __neg__ = __abs__ = __getitem__ = __call__ = give


class Sized(Echo):
    __len__ = Echo.give


class Truthful(Echo):
    __bool__ = Echo.give


class Container(Echo):
    def __contains__(self, item):
        return False if self.answer is NotImplemented else self.answer


class Returning:
    def __init__(self, i):
        return Echo(i, None).answer


def in_place(i):
    echo = Echo(i, i)
    echo -= 1
    return echo


attempt(lambda i: Echo(i, i) + 1)
attempt(lambda i: 2.5 * Echo(i, i))
attempt(in_place)
attempt(lambda i: Echo(i, True) < 1)
attempt(lambda i: (-Echo(i, i), abs(Echo(i, i)), Echo(i, i)[i:], Echo(i, i)(1, 2)))
attempt(lambda i: len(Sized(i, i)))
attempt(lambda i: "yes" if Sized(i, i % 2) else "no")
attempt(lambda i: "yes" if not Truthful(i, i % 3 == 0) else "no")
attempt(lambda i: (1 in Container(i, i % 2 == 0), 1 not in Container(i, True)))
attempt(lambda i: type(Returning(i)).__name__)


class Countdown:
    def __init__(self, n, ending):
        self.n, self.ending = n, ending

    def __iter__(self):
        return self

    def __next__(self):
        if not self.n:
            raise self.ending
        self.n -= 1
        return self.n, self.n * 2


attempt(lambda i: [a + b for a, b in Countdown(i % 4, KeyError if i == N - 2 else StopIteration)])
attempt(lambda i: next(Countdown(N - 2 - i, StopIteration)))


def averager(limit):
    total = 0
    for count in range(1, limit):
        total += yield total / count
    return total


def sending(i):
    source = averager(5 if i < N - 3 else N - i)
    return next(source), source.send(i), source.send(0.5)


attempt(sending)


def nested(depth):
    if depth:
        yield from nested(depth - 1)
        yield depth
        yield from (depth * 0.5, True)


MIXED = [1, 2.5, 2**64, "a", (1,), None, [2]]
for consumer in (sum, min, max, any, all, list, tuple, lambda items: len(set(items))):
    attempt(lambda i: consumer(MIXED[N - 1 - i] if i >= N - 7 and n == 2 else n + i % 2 for n in range(4)))
attempt(lambda i: sum(nested(i % 4)))


def forward(function):
    return lambda *args, **keywords: function(*args, **keywords)


@forward
def signature(a, b=2, *rest, c=3):
    return a, b, rest, c


attempt(lambda i: signature(*range(N - 1 - i), c=i) if i > N - 4 else signature(i, *(1, 2)[: i % 3]))


class Pair:
    __match_args__ = ("left", "right")

    def __init__(self, left, right):
        self.left, self.right = left, right

    def __enter__(self):
        return self.left

    def __exit__(self, kind, error, trace):
        return kind is ZeroDivisionError


def matching(i):
    subject = [Pair(i, 0), Pair(i, Pair(1, 2.5)), (i, 2), i, "text", {"k": i}, Pair(0, 0)][i % 7]
    if i == N - 1:
        del subject.right
    match subject:
        case Pair(0, _):
            return "zero"
        case Pair(a, right=Pair(b, c)):
            return a + b + c
        case Pair(a, b):
            with subject as left:
                return left / (i % 2)
        case [a, b]:
            return a * b
        case int(n):
            return -n
        case {"k": value}:
            return value


attempt(matching)


def strings(i):
    text = alias = "ab"[: i % 3] + "éx\u20ac"[i % 3]
    text += "c"
    text += text
    return text, alias, text == "abc", [c < "b" for c in alias], ord(text[0]), f"{i:>5}{text}", text[::-2]


attempt(strings)
