import sys


class Finalizer:
    def __call__(self):
        raise ValueError("in __del__")

    def __repr__(self):
        return "<finalizer>"


class Faulty:
    __del__ = Finalizer()


Faulty()
sys.unraisablehook = lambda details: print(details.exc_type, details.exc_value, details.err_msg, details.object)
Faulty()
