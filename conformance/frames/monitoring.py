# level: 1
import sys

monitoring = sys.monitoring
E = monitoring.events
NAMES = {bit: name for name, bit in vars(E).items() if bit}
print(monitoring, E, monitoring.DEBUGGER_ID, monitoring.COVERAGE_ID, monitoring.PROFILER_ID, monitoring.OPTIMIZER_ID)
print([name for name in dir(monitoring) if not name.startswith("__")])


def attempt(action, *args):
    try:
        print(action(*args))
    except Exception as error:
        print(type(error).__name__, error)


def nothing():
    pass


code = nothing.__code__
for action, *args in [
    (monitoring.use_tool_id, 6, "x"), (monitoring.use_tool_id, -1, "x"), (monitoring.use_tool_id, 3, 3),
    (monitoring.set_events, 3, 1), (monitoring.set_local_events, 3, code, 1), (monitoring.get_events, 3),
    (monitoring.use_tool_id, 3, "three"), (monitoring.use_tool_id, 3, "again"), (monitoring.get_tool, 3),
    (monitoring.get_tool, 4), (monitoring.free_tool_id, 9), (monitoring.set_events, 3, 1 << 17),
    (monitoring.set_events, 3, -1), (monitoring.set_events, 3, E.C_RETURN), (monitoring.set_events, 3, E.CALL | E.C_RAISE),
    (monitoring.set_events, 3, E.CALL | E.C_RAISE | E.C_RETURN), (monitoring.get_events, 3), (monitoring._all_events,),
    (monitoring.set_events, 3, 0), (monitoring.set_local_events, 3, code, E.RAISE), (monitoring.set_local_events, 3, 0, 1),
    (monitoring.get_local_events, 3, nothing), (monitoring.set_local_events, 3, code, 33), (monitoring.get_local_events, 3, code),
    (monitoring.set_local_events, 3, code, 0), (monitoring.register_callback, 3, 3, print),
    (monitoring.register_callback, 3, 0, print), (monitoring.register_callback, 3, 1 << 20, print),
    (monitoring.register_callback, 3, 1, print), (monitoring.register_callback, 3, 1, None),
]:
    attempt(action, *args)
monitoring.use_tool_id(4, "four")


def line_at(code, offset):
    return next(line and line - code.co_firstlineno for start, end, line in code.co_lines() if start <= offset < end)


def brief(value):
    if value is monitoring.MISSING:
        return "-"
    if value is None or isinstance(value, (int, str, BaseException)):
        return repr(value)
    return getattr(value, "__name__", type(value).__name__)


def watch(function, events, answer=None, runs=1):
    seen = []

    def recorder(name):
        def record(code, where, *details):
            if code.co_name != "watch":
                assert sys._getframe(1).f_code is code
                line = where - code.co_firstlineno if name == "LINE" else line_at(code, where)
                if name in ("JUMP", "BRANCH"):
                    details = [line_at(code, details[0])] if line > 1 else []
                elif name in ("PY_START", "EXCEPTION_HANDLED", "PY_UNWIND", "RERAISE"):
                    line = ""
                seen.append(" ".join([name, f"{code.co_name}:{line}", *map(brief, details)]))
                return answer
        return record

    for bit, name in NAMES.items():
        monitoring.register_callback(3, bit, recorder(name))
    monitoring.set_events(3, events)
    try:
        for _ in range(runs):
            function()
    except Exception as error:
        monitoring.set_events(3, 0)
        seen.append(repr(error))
    monitoring.set_events(3, 0)
    print(function.__name__, *seen, sep="\n  ")


FRAMES = E.PY_START | E.PY_RESUME | E.PY_RETURN | E.PY_YIELD | E.PY_THROW | E.PY_UNWIND


class Base:
    def method(self, x):
        return x

    def __enter__(self):
        return self

    def __exit__(self, *details):
        return True


class Child(Base):
    def method(self, x):
        return super().method and x


def calls():
    items = []
    items.append(len("ab"))
    bound = Child().method
    bound(x=1)
    max(*(n for n in (1, 2)))
    nothing(*items[:0])
    with memoryview(b""):
        pass
    with Base():
        int("x")


def inner():
    yield 1
    return 2


def outer():
    yield (yield from inner())


def generators():
    for _ in outer():
        pass


def thrown():
    running = inner()
    next(running)
    running.throw(KeyError(1))


def loop():
    for n in (0, 1):
        if n:
            m = 1
        else:
            m = 2
    while m: m -= 1
    return m


class Ending:
    def __iter__(self):
        return self

    def __next__(self):
        raise StopIteration(7)


def caught():
    for _ in Ending():
        pass
    try:
        1 / 0
    except ZeroDivisionError:
        return 1


def passed_on():
    try:
        [][0]
    except IndexError:
        raise


def delegating():
    list(outer())


watch(calls, E.CALL | FRAMES)
watch(generators, FRAMES | E.LINE)
watch(delegating, E.STOP_ITERATION)
watch(thrown, FRAMES | E.RAISE)
watch(loop, E.LINE | E.BRANCH)
watch(caught, E.RAISE | E.EXCEPTION_HANDLED | E.PY_UNWIND | E.LINE)
watch(passed_on, E.RAISE | E.RERAISE | E.PY_UNWIND)
watch(loop, E.LINE | E.PY_START, monitoring.DISABLE, runs=3)
watch(loop, E.LINE | E.PY_START)
monitoring.restart_events()
watch(loop, E.PY_START)
watch(caught, E.RAISE, monitoring.DISABLE)

# Local events reach a hot loop, the higher tool hears first, and a callback's error is raised in the frame.
seen = []


def hot():
    total = 0
    for n in range(3000):
        monitoring.set_local_events(3, hot.__code__, E.LINE * (n == 2998))
        total += n
    return total


monitoring.register_callback(3, E.LINE, lambda code, line: seen.append(line - code.co_firstlineno))
print(hot(), seen)
for tool in (3, 4):
    monitoring.register_callback(tool, E.PY_START, lambda *details, tool=tool: print("tool", tool))
    monitoring.set_local_events(tool, code, E.PY_START)
nothing()
monitoring.register_callback(4, E.PY_START, lambda *details: 1 / 0)
attempt(nothing)

offsets = []
monitoring.register_callback(3, E.INSTRUCTION, lambda code, offset: offsets.append(offset))
monitoring.register_callback(3, E.JUMP, lambda code, start, end: offsets.append((start, end)))
monitoring.set_local_events(3, loop.__code__, E.INSTRUCTION | E.JUMP)
loop()
jumps = [at for at, item in enumerate(offsets) if isinstance(item, tuple)]
print(len(jumps) > 1, all(offsets[at] == (offsets[at - 1], offsets[at + 1]) for at in jumps))
