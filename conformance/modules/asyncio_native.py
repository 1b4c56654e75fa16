"""The native Future and Task: results, callbacks, cancellation, eager starts and misuse."""
import asyncio, contextvars, gc, sys, types

sys.path.append(sys.path[0] + "/../_support")
from preamble import show

print(asyncio.Future, asyncio.Task, asyncio.Future[int])
blank = asyncio.Future.__new__(asyncio.Future)
show(blank.result, blank.done, blank.cancel, blank.get_loop, lambda: blank.add_done_callback(print), asyncio.get_running_loop)
variable = contextvars.ContextVar("variable", default="outer")


async def outcome(awaitable):
    try:
        print(repr(await awaitable))
    except BaseException as error:
        print(type(error).__name__, str(error).split("<")[0], repr(error.__cause__))


@types.coroutine
def yielding(value):
    yield value


async def wrap(awaitable):
    return await awaitable


async def futures(loop):
    future, calls = loop.create_future(), []
    show(future.result, future.exception, lambda: future.set_exception(1), lambda: future._callbacks, lambda: future)
    for callback in calls.append, print, calls.append, lambda _: calls.append(variable.get()):
        future.add_done_callback(callback)
    print(future.remove_done_callback(calls.append), len(future._callbacks))
    future.set_result((1, 2))
    show(lambda: future.set_result(3), future.cancel, lambda: future._state)
    await outcome(future)
    await asyncio.sleep(0)
    print(calls)
    for failure in KeyError, StopIteration(1):
        future = loop.create_future()
        loop.call_soon(future.set_exception, failure)
        await outcome(future)
    future = loop.create_future()
    steps = iter(future)
    show(lambda: next(steps) is future, lambda: next(steps), lambda: steps.throw(ValueError), lambda: future.cancel("why"))
    await outcome(future)


async def tasks(loop):
    async def child(name):
        variable.set(name)
        try:
            await asyncio.sleep(0 if name == "quick" else 60)
        except asyncio.CancelledError as error:
            print("cancelled", error.args, asyncio.current_task().cancelling())
            if name != "stubborn":
                raise
            asyncio.current_task().uncancel()
        return variable.get()

    children = [loop.create_task(child(name), name=name) for name in ("quick", "slow", "stubborn")]
    await asyncio.sleep(0)
    print(sorted(task.get_name() for task in asyncio.all_tasks()), [frame.f_code.co_name for frame in children[1].get_stack()])
    print([task.cancel("now") for task in children[1:]], await asyncio.gather(*children, return_exceptions=True), variable.get())
    show(lambda: children[0].set_result(1), lambda: asyncio.Task(1), lambda: children[0].get_context()[variable])

    other_loop = asyncio.new_event_loop()
    for value in 1, loop.create_future(), other_loop.create_future(), (_ for _ in ()):
        await outcome(loop.create_task(wrap(yielding(value))))
    other_loop.close()
    selfish = loop.create_task(wait_for_self())
    await outcome(selfish)
    await outcome(asyncio.wait_for(asyncio.sleep(60), 0.001))

    class Watched(asyncio.Future):
        def add_done_callback(self, callback, *, context):
            print("watched by", callback.__name__)
            super().add_done_callback(callback, context=context)

    watched = Watched()
    loop.call_soon(watched.set_result, "seen")
    await outcome(watched)

    async def at_once():
        return asyncio.current_task().get_name()

    eager = asyncio.Task(at_once(), loop=loop, name="eager", eager_start=True)
    print(eager.done(), eager.result(), eager.get_coro(), asyncio.current_task().get_name())


async def wait_for_self():
    await asyncio.current_task()


async def forgotten(loop):
    loop.set_exception_handler(lambda _, details: print(details["message"], sorted(details)))
    loop.create_future().set_exception(ValueError())
    loop.create_task(wrap(loop.create_future()))
    await asyncio.sleep(0)
    gc.collect()
    print(len(asyncio.all_tasks()))


for part in futures, tasks, forgotten:
    with asyncio.Runner() as runner:
        runner.run(part(runner.get_loop()))
