# level: 0
def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


first, second, third = ValueError(1), TypeError(2), KeyError(3)
try:
    try:
        try:
            raise first
        except ValueError:
            raise second
    except TypeError:
        raise first
except ValueError:
    print(repr(first.__context__), second.__context__)

try:
    try:
        raise first
    except ValueError:
        first.__context__, second.__context__ = second, first
        raise third
except KeyError:
    print(repr(third.__context__), repr(first.__context__), repr(second.__context__))


class Odd(Exception):
    def __new__(cls):
        return 1


for raised in (1, int, Odd):
    attempt(exec, "raise raised")
attempt(exec, "raise ValueError from 1")
