# level: 1
import sys


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)



class Pause:
    def __await__(self):
        yield "paused"


def drive(awaitable):
    iterator = awaitable.__await__()
    try:
        while True:
            print(iterator.send(None), end=" ")
    except StopIteration as stop:
        return stop.value


async def numbers():
    try:
        for number in range(3):
            await Pause()
            try:
                print("sent", (yield number), end=" ")
            except KeyError:
                yield "caught"
    finally:
        await Pause()
        print("finished", end=" ")


generator = numbers()
attempt(drive, generator.asend(1))
attempt(drive, step := anext(aiter(generator)))
attempt(drive, step)
attempt(drive, generator.asend("x"))
attempt(drive, generator.athrow(KeyError))
step = generator.asend(None)
print(step.send(None), generator.ag_running, generator.ag_suspended, type(generator.ag_await).__name__)
for other in (generator.asend(None), generator.athrow(KeyError), generator.aclose()):
    attempt(drive, other)
attempt(drive, step)
attempt(drive, generator.aclose())
attempt(drive, generator.aclose())
attempt(drive, anext(generator))
attempt(drive, anext(generator, "default"))
print(generator.ag_frame)


async def stubborn():
    try:
        yield 1
    except GeneratorExit:
        yield 2


async def leaking():
    raise StopAsyncIteration
    yield


generator = stubborn()
attempt(drive, anext(generator))
attempt(drive, generator.aclose())
attempt(drive, anext(leaking()))

sys.set_asyncgen_hooks(lambda g: print("first", g.__name__), lambda g: attempt(drive, g.aclose()))
generator = numbers()
attempt(drive, anext(generator))
del generator
print("end")
