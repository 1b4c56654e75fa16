# level: 0
def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


def outer(a, /, b, *c, d, **e):
    "Documented."
    f = len(c)

    def inner():
        return a + f

    return inner


code = outer.__code__
for name in "argcount posonlyargcount kwonlyargcount nlocals flags varnames cellvars freevars names name firstlineno".split():
    print(name, getattr(code, "co_" + name), getattr(outer(1, 2, d=3).__code__, "co_" + name))
print(sorted({line for _, _, line in code.co_lines() if line}), len(list(code.co_positions())) == len(code.co_code) // 2)
moved = code.replace(co_firstlineno=100, co_name="other")
print(moved.co_name, max(line for _, _, line in moved.co_lines() if line), moved == code)
print(code.replace() == code, hash(code.replace()) == hash(code), compile("0.0", "", "eval") == compile("-0.0", "", "eval"))
parts = "argcount posonlyargcount kwonlyargcount nlocals stacksize flags code consts names varnames filename name qualname"
copy = type(code)(*(getattr(code, "co_" + part) for part in (parts + " firstlineno linetable exceptiontable freevars cellvars").split()))
print(copy == code, type(outer)(copy, globals())(1, 2, 3, d=4)())
attempt(code.replace, co_argcount=-1)
attempt(code.replace, co_nlocals=1)
attempt(code.replace, co_name=1)
attempt(code.replace, 1)
