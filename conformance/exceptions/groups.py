# level: 0
def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


group = ExceptionGroup("outer", [ValueError(1), ExceptionGroup("inner", [TypeError(2), ValueError(3)]), KeyError(4)])
group.add_note("note")
group.__cause__ = OSError()
print(repr(group), group, group.message, len(group.exceptions))
for condition in (ValueError, (TypeError, KeyError), OSError, Exception, lambda error: error.args == (3,), 1, [OSError], int):
    attempt(group.split, condition)
    attempt(group.subgroup, condition)
part = group.subgroup(ValueError)
print(part.__notes__, part.__notes__ is group.__notes__, repr(part.__cause__), group.subgroup(Exception) is group)
for args in ((), ("a",), (1, []), ("a", 1), ("a", {1}), ("a", []), ("a", [1]), ("a", [SystemExit()]), ("a", (OSError(),))):
    attempt(ExceptionGroup, *args)
    attempt(BaseExceptionGroup, *args)


class Coded(ExceptionGroup):
    def __new__(cls, message, errors, code):
        self = super().__new__(cls, message, errors)
        self.code = code
        return self

    def derive(self, errors):
        return Coded(self.message, errors, self.code) if self.code else None


print([half.code for half in Coded("c", [ValueError(), TypeError()], 7).split(TypeError)], ExceptionGroup[int])
attempt(Coded("c", [ValueError(), TypeError()], 0).split, TypeError)
attempt(Coded, "c", [SystemExit()], 0)
