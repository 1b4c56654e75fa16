# level: 1
import sys


def group():
    return ExceptionGroup("top", [KeyError(1), ExceptionGroup("sub", [ValueError(2), OSError(3)]), TypeError(4)])


def run(error, action):
    try:
        try:
            if error:
                raise error
        except* KeyError as keys:
            print("keys", repr(keys), sys.exception() is keys)
            if action == "reraise":
                raise
            if action == "new":
                raise RuntimeError("new")
            if action == "same":
                raise keys
        except* (ValueError, TypeError):
            print("values", repr(sys.exception()))
        except* OSError as others:
            print("others", repr(others))
            if action == "new":
                raise EOFError from others
        else:
            print("else")
        finally:
            print("finally", "keys" in locals())
    except BaseException as escaped:
        print("escaped", repr(escaped), repr(escaped.__context__))
    print(sys.exception())


for action in "pass", "reraise", "new", "same":
    for error in None, KeyError(0), IndexError(0), group(), ExceptionGroup("rest", [KeyError(1), IndexError(2)]):
        run(error, action)

for classes in ExceptionGroup, (KeyError, BaseExceptionGroup), 3:
    try:
        try:
            raise group()
        except* classes:
            pass
    except TypeError as error:
        print(error)
