# Threads end while others are asking them for the interpreter lock.
import sys
import threading

sys.setswitchinterval(1e-6)
done = []
for _ in range(60):
    barrier = threading.Barrier(20)
    threads = [threading.Thread(target=lambda: done.append(barrier.wait())) for _ in range(20)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
print(len(done), sum(done), threading.active_count())
