import _thread
import signal
import sys
import threading
import time


def run_all(*functions):
    threads = [threading.Thread(target=function) for function in functions]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()


signal.signal(signal.SIGINT, signal.default_int_handler)
sys.setswitchinterval(1e-4)
lock, total = threading.Lock(), 0


def count():
    global total
    for _ in range(3000):
        with lock:
            total += 1


run_all(*[count] * 4)
print(total, lock.acquire(), lock.acquire(False), lock.acquire(timeout=0.01), lock.locked())

flag = False


def spin():
    while not flag:
        pass


def raise_flag():
    global flag
    flag = True


run_all(spin, raise_flag)
print("a spinning thread lets others run")

reentrant = threading.RLock()
with reentrant, reentrant:
    run_all(lambda: print(reentrant.acquire(timeout=0.01), reentrant._is_owned()))
condition, items = threading.Condition(), []


def consume():
    with condition:
        print(condition.wait_for(lambda: items))


def produce():
    with condition:
        items.append("made")
        condition.notify()


run_all(consume, produce)


class Noisy:
    def __del__(self):
        print("released with its thread")


class Session(threading.local):
    shared = "class"

    def __init__(self, start):
        self.count = start


session = Session(10)
session.count += 1
run_all(lambda: print(session.count, session.shared, setattr(session, "noisy", Noisy()), sorted(session.__dict__)))
print(session.__dict__)

threading.excepthook = lambda args: print("hook", args.exc_type.__name__, args.exc_value)
run_all(lambda: 1 / 0)


def recurse():
    try:
        recurse()
    except RecursionError:
        pass


run_all(recurse)
for action in [threading.Lock().release, reentrant.release, lambda: lock.acquire(False, 1), lambda: lock.acquire(timeout=-3),
               lambda: threading.local(1), lambda: _thread.start_new_thread(3, ()), threading.current_thread().join,
               lambda: _thread.stack_size(5), lambda: setattr(session, "__dict__", {}),
               lambda: (_thread.interrupt_main(), time.sleep(0))]:
    try:
        action()
    except BaseException as error:
        print(repr(error))
