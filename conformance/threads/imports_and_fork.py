"""Threads that import one module wait for it, a cycle between them does not deadlock, and fork leaves one thread."""
import os
import sys
import threading
import warnings

for name, text in {
    "slow": "import time\nprint('running slow')\ntime.sleep(0.05)\nready = True",
    "ping": "import time\ntime.sleep(0.05)\nimport pong",
    "pong": "import time\ntime.sleep(0.05)\nimport ping",
}.items():
    with open(f"{name}.py", "w") as file:
        file.write(text)
sys.path.insert(0, os.getcwd())

seen = []
threads = [threading.Thread(target=lambda: seen.append(__import__("slow").ready)) for _ in range(4)]
threads += [threading.Thread(target=__import__, args=[name]) for name in ["ping", "pong"]]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
print(seen, "ping" in sys.modules, "pong" in sys.modules, flush=True)

warnings.simplefilter("ignore")
gate = threading.Event()
waiter = threading.Thread(target=gate.wait)
waiter.start()
if os.fork() == 0:
    print("child", threading.active_count(), waiter.is_alive())
    threading.Thread(target=print, args=["child's thread"]).start()
    sys.exit(5)
print("parent", os.waitstatus_to_exitcode(os.wait()[1]), waiter.is_alive())
gate.set()

# A daemon's thread-local data is released while the modules that its finalizers use are still whole.
import _thread

started = threading.Event()
_thread.start_new_thread(lambda: (threading.current_thread(), started.set(), threading.Event().wait()), ())
started.wait()
