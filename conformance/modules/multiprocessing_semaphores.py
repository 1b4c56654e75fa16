import os
from _multiprocessing import SemLock, sem_unlink


def attempt(function, *args, **keywords):
    try:
        print(repr(function(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


name = f"/conformance-{os.getpid()}"
attempt(SemLock, 2, 1, 1, name, True)
for kind in 0, 1:
    lock = SemLock(kind, 1, 1, name, True)
    print(lock.kind, lock.maxvalue, lock.name, lock._get_value())
    attempt(lock.release)
    with lock:
        print(lock._is_mine(), lock._is_zero(), lock.acquire(False), lock.acquire(timeout=0.001), lock._count())
    attempt(lock.acquire, True, "a")

named = SemLock(1, 2, 2, name, False)
attempt(SemLock, 1, 2, 2, name, False)
twin = SemLock._rebuild(named.handle, 1, 2, name)
sem_unlink(name)
attempt(sem_unlink, name)
if (child := os.fork()) == 0:
    twin.acquire()
    os._exit(0)
os.waitpid(child, 0)
print(named._get_value(), named._count(), twin.name == name)
