import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show as attempt

import types


def outer(shared):
    def inner(a: int, b=2, *, c=3) -> str:
        "Docs."
        return shared, a, b, c

    return inner


function = outer("cell")
print(function.__name__, function.__qualname__, function.__doc__, function.__module__, function.__annotations__)
print(function.__defaults__, function.__kwdefaults__, function.__globals__ is globals(), outer.__closure__)
function.__defaults__, function.__kwdefaults__, function.note = (8, 9), {"c": 0}, "mine"
function.__closure__[0].cell_contents = "changed"
print(function(), vars(function))
del function.__defaults__, function.__doc__
attempt(function)
for name, value in [("__name__", 1), ("__qualname__", None), ("__defaults__", []), ("__kwdefaults__", ()),
                    ("__annotations__", 1), ("__code__", None), ("__code__", outer.__code__), ("__globals__", {}),
                    ("__closure__", ()), ("__dict__", 1), ("__type_params__", [])]:
    attempt(lambda: setattr(function, name, value))
attempt(lambda: delattr(function, "__dict__"))

code = function.__code__
print(types.FunctionType(code, {}, "copy", (1, 2), (types.CellType(0),), {"c": 3})())
for arguments in [(), (1,), (None, 1), (None, None, ()), (None, None, (1,)), (None, None, function.__closure__, 1)]:
    attempt(lambda: types.FunctionType(code, {}, *arguments))

empty, one = types.CellType(), types.CellType(1)
print(empty < one, one == types.CellType(1.0), empty == types.CellType())
attempt(lambda: empty.cell_contents)
attempt(lambda: hash(one))

method = types.MethodType(function, "self")
print(method, method(1), method.note, method.__self__, method.__func__ is function)
print(method == function.__get__("self"), hash(method) == hash(function.__get__("self")), method != function.__get__([]))
attempt(lambda: setattr(method, "note", 1))
attempt(lambda: types.MethodType(1, 2))
attempt(lambda: types.MethodType(len, None))
