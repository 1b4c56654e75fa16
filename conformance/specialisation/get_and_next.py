# level: 0
# Hot calls of dict.get() and next() that then meet other arguments.


class Missing(dict):
    def __missing__(self, key):
        return "missing"


class Overriding(dict):
    def get(self, key, default=None):
        return "own"


class LikeOne:
    def __hash__(self):
        return 1

    def __eq__(self, other):
        return other == 1


def outcome(action, *args):
    try:
        return action(*args)
    except (TypeError, ValueError, StopIteration, RuntimeError, KeyError) as error:
        return type(error).__name__, error.args


def fetch(table, key):
    return table.get(key), table.get(key, "default"), key in table


def store(table, key):
    table[key] = "stored"
    return table[key], list(table)[:3] == list(dict(table))[:3], len(table)


deleted = dict.fromkeys(range(0, 64, 8), "kept")
del deleted[0]
tables = [{1: "one", "word": "w", -1: "minus"}, {}, {1.0: "float"}, {LikeOne(): "like"}, {True: "true"}, deleted]
tables += [Missing(word=1), Overriding(word=1)]
for action in fetch, store:
    for table in tables:
        for _ in range(60):
            action({1: 2, "word": 3}, 1)
        print([outcome(action, table, key) for key in (1, 8, 0, -1, -2, "wo" + "rd"[:], "".join("word"), (1,), [])])


def advance(source):
    return next(source)


def endless():
    while True:
        yield 1


def short():
    yield "only"
    return "result"


def failing():
    yield 1 / 1
    raise KeyError("inside")


def leaking():
    yield next(iter(()))


def reentrant():
    yield advance(current)


warm = endless()
for make in short, failing, leaking, reentrant, lambda: iter("a"), lambda: [1]:
    current = make()
    results = []
    for _ in range(3):
        assert sum(advance(warm) for _ in range(400)) == 400
        results.append(outcome(advance, current))
    print(results)


def drain(limit):
    source = (number for number in range(limit))
    total = 0
    try:
        while True:
            total += next(source)
    except StopIteration:
        return total, source.gi_frame


print(drain(5000), drain(0))
