# level: 0
def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


def worker():
    try:
        while True:
            try:
                print("got", (yield "ready"))
            except ValueError as error:
                yield repr(error)
    except GeneratorExit:
        return "closed"


def state(generator):
    print(generator.gi_running, generator.gi_suspended, generator.gi_frame is None, generator.gi_yieldfrom)


generator = worker()
state(generator)
attempt(generator.send, 1)
attempt(next, generator)
state(generator)
attempt(generator.send, 1)
attempt(generator.throw, ValueError)
attempt(next, generator)
attempt(generator.throw, 1)
attempt(generator.close)
state(generator)
attempt(generator.send, 1)
attempt(generator.throw, KeyError(1))
generator.__name__, generator.__qualname__ = "a", "b"
print(generator.__name__, repr(generator).split(" at ")[0], generator.gi_code.co_name)
attempt(setattr, generator, "__name__", 1)
attempt(type(generator))


def stubborn():
    try:
        yield
    except GeneratorExit:
        yield


def leaking():
    yield next(iter([]))


def reentrant():
    yield next(itself)


def returning():
    return (1, 2)
    yield


def cleaning():
    try:
        yield
    finally:
        print("cleaned")


generator = stubborn()
next(generator)
attempt(generator.close)
attempt(next, leaking())
itself = reentrant()
attempt(next, itself)
attempt(next, returning())
next(cleaning())
print("after")
