# level: 1
import builtins
import posix
import sys


class Noisy:
    def __init__(self, name):
        self.name, self.write = name, posix.write

    def __del__(self):
        self.write(1, f"finalized {self.name}\n".encode())


garbage = Noisy("unreachable cycle")
garbage.cycle = garbage
del garbage
builtins.kept = Noisy("in builtins")
held = Noisy("global")
unclosed = open(posix.dup(2), "w")
unclosed.write("written when the file is finalized\n")
print("buffered, and flushed before any finalizer")
