# Ctrl-C stops every kind of loop, native ones and single operations on huge ints included.
import collections
import functools
import itertools
import re
import signal
import time

signal.signal(signal.SIGALRM, signal.default_int_handler)


def plain():
    while True:
        pass


def counting():
    total = 0
    for n in range(10**15):
        total ^= n


def catching():
    while True:
        try:
            raise KeyError
        except Exception:
            continue


def doubling(depth=80):
    return depth and doubling(depth - 1) + doubling(depth - 1)


def delegating():
    def endless():
        yield from itertools.repeat(0)

    for _ in endless():
        pass


def awaiting():
    async def step():
        pass

    async def endless():
        while True:
            await step()

    endless().send(None)


def power():
    modulus = 7**7000 + 2
    while True:
        pow(3, modulus, modulus)


for name, action in {
    "while": plain, "for": counting, "try": catching, "recursion": doubling, "yield from": delegating, "await": awaiting,
    "comprehension": lambda: [0 for _ in itertools.count() if 0],
    "generator": lambda: any(False for _ in itertools.count()),
    "reduce": lambda: functools.reduce(lambda a, b: a, itertools.count()),
    "deque": lambda: collections.deque(iter(lambda: 0, 1), 0),
    "regex": lambda: re.match(r"(a*)*\1b", "a" * 200),
    "sleep": lambda: time.sleep(1000), "power": power,
}.items():
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.02)
        action()
        time.sleep(1)
        print(name, "ended")
    except KeyboardInterrupt:
        print(name, "stopped")
