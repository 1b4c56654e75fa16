import warnings


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


class Pause:
    def __await__(self):
        return (yield "paused")


async def task():
    try:
        return await Pause()
    except KeyError:
        return "caught"


coroutine = task()
print(coroutine.cr_await, coroutine.cr_suspended, coroutine.cr_origin, coroutine.cr_code.co_name)
attempt(coroutine.send, 1)
attempt(coroutine.send, None)
print(type(coroutine.cr_await).__name__, coroutine.cr_suspended, coroutine.cr_running)
attempt(coroutine.send, (1, 2))
attempt(coroutine.send, None)
attempt(coroutine.close)
attempt(iter, coroutine)
wrapper = task().__await__()
print(type(wrapper).__name__, next(wrapper))
attempt(wrapper.throw, KeyError)
task().close()
with warnings.catch_warnings(record=True) as caught:
    task()
print(caught[0].message, caught[0].lineno)
