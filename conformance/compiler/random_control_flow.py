# level: 1
# Seeded functions of nested statements. Their results and their trace events must both be CPython's.
import sys

state = 2024


def pick(*choices):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return choices[(state >> 33) % len(choices)]


def condition():
    return pick("t()", "t()", "not t()", "t() and t()", "(t() or\n t())", "0 < t() < 2", "x is None", "1", "0")


def simple(in_loop, may_jump):
    choices = ["pass", "x = t()", "t()", "raise KeyError", "x = [t()\n for _ in 'ab'\n if t()]", "x = (1,\n 2)"]
    choices += [f"assert {condition()}", f"x = 1 if {condition()} else 2", "x = {1: t(),\n 2: 3}"]
    if may_jump:
        choices += ["return", "return 1", "return (\n t())"] + ["break", "continue"] * 2 * in_loop
    return pick(*choices)


def block(depth, in_loop, may_jump=True):
    lines = []
    for _ in range(pick(1, 1, 2)):
        lines += statement(depth - 1, in_loop, may_jump).split("\n")
    return "".join("\n    " + line for line in lines)


def statement(depth, in_loop, may_jump):
    kind = pick("simple", "if", "for", "while", "except", "finally", "with", "match", "star") if depth else "simple"

    def body(loops=in_loop):
        return block(depth, loops, may_jump)

    def maybe(keyword):
        return f"\n{keyword}:{body()}" if pick(0, 1) else ""

    if kind == "if":
        return f"if {condition()}:{body()}{maybe('elif t()')}{maybe('else')}"
    if kind == "for":
        return f"for x in 'ab':{body(True)}{maybe('else')}"
    if kind == "while":
        return f"while more():{body(True)}{maybe('else')}"
    if kind == "except":
        clause = pick("except KeyError", "except KeyError as e", "except OSError", "except")
        return f"try:{body()}\n{clause}:{body()}{maybe('else')}{maybe('finally')}"
    if kind == "finally":
        return f"try:{body()}\nfinally:{body()}"
    if kind == "with":
        return f"with Manager():{body()}"
    if kind == "star":
        return f"try:{body()}\nexcept* {pick('KeyError', 'OSError as e')}:{block(depth, False, False)}"
    if kind == "match":
        cases = f"\ncase {pick('[0, x]', '[1, _] | [_, 1]', 'x if t()')}:{body()}{maybe(pick('case _', 'case [1, x]'))}"
        return "match t(), t():" + cases.replace("\n", "\n    ")
    return simple(in_loop, may_jump)


def t():
    return pick(0, 1)


def more():
    return pick(0, 1, 1)


class Manager:
    def __enter__(self): ...

    def __exit__(self, *details):
        return t()


def tracer(frame, event, argument):
    if frame.f_code.co_name != "sample":
        return None
    events.append(event[0].strip("l") + str(frame.f_lineno))
    return tracer


for number in range(int(sys.argv[1]) if sys.argv[1:] else 150):
    source = "def sample(x=None):" + block(4, False)
    exec(source)
    if sys.argv[2:] == [str(number)]:
        print(source, file=sys.stderr)
    for _ in range(3):
        events = []
        sys.settrace(tracer)
        try:
            outcome = sample()
        except Exception as error:
            outcome = type(error).__name__
            events.pop()  # CPython's line for this last event depends on its bytecode.
        sys.settrace(None)
        print(number, outcome, *events)
