# level: 0
# Checks that a suspended generator is closed at the moment it becomes unreachable.
def source(name):
    try:
        yield from range(5)
    except GeneratorExit:
        print("  exit", name)
        raise
    finally:
        print("  cleanup", name)

def wrapper(name):
    try:
        for value in source(name + ".inner"):
            yield value
    finally:
        print("  cleanup", name)

def early_return():
    for value in source("return"):
        return value

def early_raise():
    for value in source("raise"):
        raise KeyError(value)

for value in source("break"):
    break
print("after break")
print("result", early_return())
try:
    early_raise()
except KeyError:
    print("handler")
print("next", next(wrapper("outer")))
print("any", any(v > 1 for v in source("any")))
print("in", 2 in source("contains"))
print("zip", list(zip("ab", source("zip"))))
try:
    p, q = source("unpack")
except ValueError as error:
    print(error)
unstarted = source("unstarted")
del unstarted
first = second = source("aliased")
next(first)
first = None
print("one alias left")
second = None
print("done")
