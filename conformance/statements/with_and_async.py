# level: 0
class Pause:
    def __await__(self):
        return (yield "pause")


class Manager:
    def __init__(self, name, swallows=False):
        self.name, self.swallows = name, swallows

    def __enter__(self):
        print("enter", self.name)
        return self.name

    def __exit__(self, kind, error, traceback):
        print("exit", self.name, kind, repr(error), traceback and traceback.tb_lineno)
        if self.swallows == "raise":
            raise OSError(self.name)
        return self.swallows

    async def __aenter__(self):
        await Pause()
        return self.__enter__()

    async def __aexit__(self, *details):
        await Pause()
        return self.__exit__(*details)


def use(how, swallows):
    for _ in range(2):
        with Manager("a", swallows) as a, Manager("bc") as (b, c):
            if how == "raise":
                raise KeyError(a + b + c)
            if how == "return":
                return a * 2
            if how == "break":
                break
            continue
    return "end"


async def use_later(how, swallows):
    async for number in count(2):
        async with Manager("a", swallows) as a, Manager("b"):
            if how == "raise":
                raise KeyError(number)
            if how == "return":
                return a * 2
            if how == "break":
                break
    else:
        return [n async for n in count(3) if n], {n: await Pause() for n in "x"}, [[n async for n in count(2)] for _ in "a"]


async def count(limit):
    for number in range(limit):
        await Pause()
        yield number


def finish(coroutine):
    pauses = 0
    try:
        while coroutine.send(None):
            pauses += 1
    except StopIteration as stop:
        return pauses, stop.value


def show(function, *arguments):
    try:
        print(function(*arguments))
    except Exception as error:
        print(repr(error), repr(error.__context__))


for swallows in False, True, "raise":
    for how in "raise", "return", "break", "continue":
        show(use, how, swallows)
        show(finish, use_later(how, swallows))


class Half:
    def __enter__(self): ...
    def __aenter__(self): ...
    def __aiter__(self): ...


class NotAwaitable:
    def __aenter__(self): ...
    def __aexit__(self, *details): ...
    def __aiter__(self): return self
    def __anext__(self): return 1


for subject in 1, Half(), NotAwaitable():
    for statement in "with x: pass", "async with x: pass", "async for _ in x: pass", "await x":
        exec(f"async def misuse(x):\n    {statement}")
        show(finish, misuse(subject))
