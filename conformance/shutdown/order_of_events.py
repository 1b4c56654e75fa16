"""Threads are awaited, then atexit's functions run, then globals are finalized. Daemon threads are abandoned."""
import atexit
import sys
import threading
import time


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("finalized", self.name, sys.is_finalizing(), len("builtins still work"))


def spin():
    while True:
        time.sleep(0.001)


first, second = Noisy("first"), Noisy("second")
sys.unraisablehook = lambda args: print(args.err_msg[:36], args.exc_type.__name__)
atexit.register(print, "registered first", end="!\n")
atexit.register(divmod, 1, 0)
atexit.unregister(atexit.register(spin))
atexit.register(print, "registered last")
atexit._run_exitfuncs()
sys.unraisablehook = sys.__unraisablehook__
atexit.register(print, "at exit")
threading.Thread(target=threading.Event().wait, daemon=True).start()
threading.Thread(target=lambda: (time.sleep(0.05), print("worker done"))).start()
print("main done")
sys.exit(3)
