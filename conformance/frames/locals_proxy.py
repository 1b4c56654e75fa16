# level: 1
import sys


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)



def writes(argument):
    plain = 1
    captured = 2
    proxy = sys._getframe().f_locals
    proxy["plain"] = 10
    proxy.update({"captured": 20, "extra": 30})
    proxy |= {"argument": 5}
    print(plain, (lambda: captured)(), argument, locals()["extra"], type(proxy).__name__)
    print(proxy.keys(), len(proxy), "late" in proxy, proxy.get("late", 0), proxy.setdefault("late", 4), late)
    print(list(reversed(proxy)), proxy == sys._getframe().f_locals, proxy == proxy.copy(), sorted(proxy | {"z": 1}))
    attempt(proxy.__getitem__, [])
    late = None
    return sys._getframe()


frame = writes(0)
print(frame.f_locals["plain"], frame.f_back is sys._getframe(), frame.f_globals is globals(), frame.f_lineno)
frame.clear()
print(frame.f_locals, sys._getframe().f_locals is globals(), frame.f_trace, frame.f_trace_lines)
attempt(sys._getframe().clear)
attempt(setattr, frame, "f_trace_lines", 1)
print([sys._getframe().f_locals["item"] for item in "ab"])

try:
    1 / 0
except ZeroDivisionError as error:
    traceback = error.__traceback__
made = type(traceback)(traceback, frame, 0, 99)
print(dir(made), made.tb_lineno, made.tb_next.tb_lineno, made.tb_frame is frame)
attempt(setattr, traceback, "tb_next", made)
attempt(setattr, traceback, "tb_next", 1)
attempt(type(traceback), None, 1, 0, 0)
