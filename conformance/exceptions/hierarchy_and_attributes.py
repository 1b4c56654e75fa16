# level: 2
import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import attempt

for name, value in sorted(vars(__builtins__).items()):
    if isinstance(value, type) and issubclass(value, BaseException):
        print(name, [base.__name__ for base in value.__bases__])


def show(error, *names):
    print(repr(error), repr(str(error)), error.args, [getattr(error, name) for name in names], error.__reduce__()[1:])


for args in ((), ("a",), ("a", 2)):
    show(ValueError(*args))
    show(KeyError(*args))
    show(StopIteration(*args), "value")
    show(SystemExit(*args), "code")
    show(ImportError(*args, name="m", path="p"), "msg", "name", "path")
    show(AttributeError(*args, name="n", obj=1), "name", "obj")
    show(NameError(*args, name="n"), "name")
for args in ((), (2,), (2, "gone"), (17, "there", "f"), (13, "no", "f", None, "g"), (1, 2, 3, 4, 5, 6), (11, "wait", 5)):
    show(OSError(*args), "errno", "strerror", "filename", "filename2")
print(OSError(11, "wait", 5).characters_written, hasattr(OSError(), "characters_written"))
for args in ((), ("bad",), ("bad", ("a/b.py", 1, 2, "text")), ("bad", (None, 1, 2, "text", 3, 4))):
    show(SyntaxError(*args), "msg", "filename", "lineno", "offset", "text", "end_lineno", "end_offset")
attempt(SyntaxError, "bad", (1, 2))
attempt(SyntaxError, "bad", (1, 2, 3, 4, 5))
for end in (2, 3):
    show(UnicodeEncodeError("ascii", "aé€", 1, end, "why"), "encoding", "object", "start", "end", "reason")
    show(UnicodeDecodeError("ascii", bytearray(b"a\xff\xfe"), 1, end, "why"), "object")
    show(UnicodeTranslateError("a€€", 1, end, "why"), "encoding")
attempt(UnicodeEncodeError, "ascii")
attempt(UnicodeEncodeError, "ascii", b"", 1, 2, "why")
attempt(ValueError, key=1)
attempt(ImportError, key=1)

error = ValueError(1)
for name in ("args", "__cause__", "__context__", "__traceback__", "__suppress_context__"):
    attempt(setattr, error, name, 1)
    attempt(delattr, error, name)
error.args = "ab"
error.add_note("first")
error.__setstate__({"extra": 1})
show(error, "__notes__", "extra")
attempt(error.add_note, 1)


class WithInit(Exception):
    def __init__(self, code):
        self.code = code


class Mixed(ValueError, WithInit):
    pass


class Missing(OSError):
    def __init__(self, path):
        super().__init__(2, "missing", path)


show(WithInit(3), "code")
show(Mixed(1, 2))
show(Missing("f"), "errno", "filename")
show(Exception.__new__(SyntaxError), "lineno")
attempt(Exception.__new__, OSError)
try:
    error.absent
except AttributeError as missing:
    print(missing.name, missing.obj is error)
try:
    absent
except NameError as missing:
    print(missing.name)
