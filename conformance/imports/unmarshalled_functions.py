# Functions that come out of marshal behave the same whatever is first done with them.
import copy
import inspect
import marshal
import sys
import traceback
import types

SOURCE = '''
def plain(a, b=2, *, c=3):
    "Adds three numbers."
    return a + b + c

def undocumented():
    x = "not a docstring"
    return x

def outer(start):
    "Counts."
    def inner(step=1):
        "One step."
        nonlocal start
        start += step
        return start
    return inner

def numbers(limit):
    yield from (n * n for n in range(limit))

async def later(value):
    return value

def fails(value):
    try:
        return 1 / value
    except ZeroDivisionError:
        raise KeyError(value) from None

class Shape:
    "A shape."
    def __init__(self, *sides, **named):
        super().__init__()
        self.sides = sides, named
    @property
    def count(self):
        "How many."
        return len(self.sides[0])

anonymous = lambda word: word * 2
'''
ORIGINAL = compile(SOURCE, "first.py", "exec")
STORED = marshal.dumps(ORIGINAL)


def fresh():
    names = {"__name__": "loaded"}
    exec(marshal.loads(STORED), names)
    return types.SimpleNamespace(**names)


def nested(code):
    return [constant for constant in code.co_consts if isinstance(constant, types.CodeType)]


def described(code):
    return code.co_qualname, code.co_filename, code.co_firstlineno, code.co_freevars, [*map(described, nested(code))]


print([fresh().plain.__doc__, fresh().undocumented.__doc__, fresh().anonymous.__doc__, fresh().Shape.count.__doc__])
print(fresh().outer(1).__doc__, fresh().outer(1)(4), list(fresh().numbers(4)), fresh().Shape(1, 2, red=True).sides)
print([fresh().plain(a=1, c=5) for _ in range(2)], inspect.signature(fresh().plain), fresh().anonymous("ab"))
print(inspect.iscoroutinefunction(fresh().later), inspect.isgeneratorfunction(fresh().numbers))
for attribute in "co_varnames", "co_cellvars", "co_freevars", "co_names", "co_nlocals", "co_argcount", "co_name":
    print(attribute, getattr(fresh().outer.__code__, attribute))

loaded = marshal.loads(STORED)
print(loaded == ORIGINAL, hash(marshal.loads(STORED)) == hash(ORIGINAL), described(loaded) == described(ORIGINAL))
print(fresh().plain.__code__ == fresh().plain.__code__, fresh().plain.__code__ == fresh().fails.__code__)
print(marshal.loads(marshal.dumps(marshal.loads(STORED))) == ORIGINAL)
print(described(marshal.loads(marshal.dumps(fresh().outer.__code__))))
print(described(fresh().outer.__code__.replace(co_filename="second.py")))
print(sorted({line for _, _, line in fresh().fails.__code__.co_lines() if line}))

module = fresh()
module.plain.__doc__ = "Replaced."
del module.outer.__doc__
module.undocumented.__code__ = module.anonymous.__code__
module.anonymous.__code__ = module.plain.__code__
print(module.plain.__doc__, module.outer.__doc__, module.undocumented(4), module.anonymous.__doc__)
module = fresh()
module.plain.__code__ = module.anonymous.__code__
print(module.plain.__doc__, copy.copy(module.outer).__doc__, types.FunctionType(fresh().outer.__code__, {}).__doc__)
inner = nested(fresh().outer.__code__)[0]
print(types.FunctionType(inner, {}, closure=(types.CellType(7),))(1))

for call in (
    lambda: fresh().plain(),
    lambda: fresh().plain(1, d=2),
    lambda: fresh().fails(0),
    lambda: types.FunctionType(nested(fresh().outer.__code__)[0], {}),
    lambda: exec(nested(fresh().outer.__code__)[0]),
):
    try:
        call()
    except Exception as error:
        last = traceback.extract_tb(error.__traceback__)[-1]
        print(type(error).__name__, error, last.name, last.lineno if last.filename == "first.py" else "")

# One call site that meets a function that has never run, after it has grown used to others.
print(sum(function(1, c=1) for function in [fresh().plain] * 20 + [fresh().plain for _ in range(60)]))

module = fresh()
events = []
sys.settrace(lambda frame, event, argument: events.append((frame.f_code.co_name, frame.f_lineno)))
module.outer(0)()
sys.settrace(None)
print(events)
