import sys

sys.modules["traceback"] = None


def descend(depth):
    if depth == 0:
        raise KeyError("bottom")
    descend(depth - 1)


try:
    descend(6)
except KeyError:
    raise ValueError("top")
