import os
import signal
import time

print(signal.getsignal(signal.SIGINT) in (signal.default_int_handler, signal.SIG_IGN), signal.getsignal(signal.SIGPIPE))
print(signal.signal(signal.SIGUSR1, lambda number, frame: print("got", number, frame.f_code.co_name)))
signal.raise_signal(signal.SIGUSR1)

signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])
os.kill(os.getpid(), signal.SIGUSR1)
print(signal.sigpending(), signal.sigtimedwait([signal.SIGUSR2], 0))
signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGUSR1])


def spin():
    while True:
        pass


signal.signal(signal.SIGALRM, signal.default_int_handler)
for stuck in [spin, lambda: time.sleep(60), signal.pause, lambda: sum(iter(lambda: 1, 0))]:
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.05)
        stuck()
    except KeyboardInterrupt:
        print("interrupted", signal.getitimer(signal.ITIMER_REAL))

reader, writer = os.pipe()
os.set_blocking(writer, False)
print(signal.set_wakeup_fd(writer))
signal.raise_signal(signal.SIGUSR1)
print(os.read(reader, 9), signal.strsignal(signal.SIGTERM))
for action in [lambda: signal.signal(0, print), lambda: signal.signal(signal.SIGKILL, print), lambda: signal.signal(2, "x"),
               lambda: signal.set_wakeup_fd(reader), lambda: signal.pthread_sigmask(0, [999]), lambda: signal.setitimer(9, 1)]:
    try:
        action()
    except Exception as error:
        print(type(error).__name__, error)
