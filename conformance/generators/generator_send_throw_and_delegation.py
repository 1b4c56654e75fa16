# level: 0
# Checks send, throw, close and return values across yield from and await.
def step(title, action, *args):
    try:
        print(title, "->", action(*args))
    except BaseException as error:
        print(title, "!!", repr(error))

def gather():
    got = []
    while len(got) < 3:
        try:
            got.append((yield len(got)))
        except LookupError as error:
            got.append(type(error).__name__)
    return tuple(got)

def relay(inner):
    try:
        result = yield from inner
        yield "result", result
    except GeneratorExit:
        return "closed"

g = relay(gather())
step("early send", g.send, 1)
step("start", next, g)
step("throw", g.throw, KeyError)
step("send", g.send, "x")
step("throw to finish", g.throw, IndexError(1))
step("close", g.close)
step("after close", next, g)
step("throw unstarted", relay([]).throw, OSError("cold"))
g = relay([1, 2])
next(g)
step("send to list", g.send, 5)
g = (next(g) for _ in "a")
step("reenter", next, g)

class Pause:
    def __await__(self):
        return gather()

async def task():
    return [await Pause(), "end"]

job = task()
for value in (None, "a", "b", "c", "d"):
    step("coroutine", job.send, value)
