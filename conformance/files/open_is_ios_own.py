"""The built-in open() is io's function itself, and does not look it up again."""
import _io
import io
import pickle

print(open is io.open, open.__module__, pickle.loads(pickle.dumps(open)) is open)
_io.open = None
with open("empty.txt", "w") as file:
    print(type(file).__name__)
