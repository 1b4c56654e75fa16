import sys


def hook(kind, error, traceback):
    print(kind.__name__, error, traceback.tb_lineno, sys.last_exc is error)
    raise TypeError("in the hook")


sys.excepthook = hook
raise KeyError(1)
