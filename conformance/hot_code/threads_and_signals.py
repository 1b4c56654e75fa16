# A compiled loop lets signal handlers and other threads run.
import signal
import threading


class Stop(Exception):
    pass


def stop(number, frame):
    raise Stop(number)


def spin():
    n = 0.0
    while True:
        n += 1


def recurse(n):
    return recurse(n - 1) + recurse(n - 1) if n else 1


signal.signal(signal.SIGALRM, stop)
for endless in (spin, lambda: recurse(60), lambda: sum(1 for _ in range(10**15))):
    signal.setitimer(signal.ITIMER_REAL, 0.02)
    try:
        endless()
    except Stop as error:
        print(error)


class Flag:
    is_set = False

    def poll(self):
        return self.is_set


def wait(check):
    while not check():
        pass


done, flag, items = False, Flag(), []
for check, change in (
    (lambda: done, lambda: globals().update(done=True)),
    (flag.poll, lambda: setattr(flag, "is_set", True)),
    (lambda: len(items), lambda: items.append(1)),
    (lambda: Flag().poll(), lambda: setattr(Flag, "poll", lambda self: True)),
):
    timer = threading.Timer(0.02, change)
    timer.start()
    wait(check)
    timer.join()
    print("seen")
