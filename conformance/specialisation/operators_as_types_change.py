# Checks that each operator stays right at one site while the types of its operands change under it.
# level: 0
values = [0, 1, -1, 7, -7, 255, 2**31, 2**53 + 1, 2**61, 2**62 - 1, -(2**62), 2**62, 2**70, True, 0.0, -0.0, 1.5, -2.25,
          1e-39, 3e38, 1e39, 1e300, 5e-324, float("inf"), float("nan"), "a", "ab", (1,), None]
constants = ["0", "1", "-3", "63", "64", "2.0", "0.5", "9007199254740993", "'a'"]


def outcome(function, *operands):
    try:
        return repr(function(*operands))
    except (ArithmeticError, TypeError, ValueError) as error:
        return type(error).__name__


def is_huge(symbol, left, right):
    counts = [side for side in ((right,) if symbol != "*" else (left, right)) if isinstance(side, int)]
    repeats = symbol == "*" and any(isinstance(side, (str, tuple)) for side in (left, right))
    return (symbol in ("**", "<<") or repeats) and any(abs(count) > 300 for count in counts)


def digest(texts):
    state = 0
    for text in texts:
        for letter in text[-24:]:
            state = (state * 131 + ord(letter)) % 1000000007
    return state


for symbol in "+ - * / // % ** << >> & | ^ < <= == != > >=".split():
    plain = eval(f"lambda a, b: a {symbol} b")
    tested = eval(f"lambda a, b: 'yes' if a {symbol} b else 'no'")
    seen = []
    for left in values:
        for right in values:
            if not is_huge(symbol, left, right):
                seen += [outcome(plain, left, right), outcome(tested, left, right)]
    with_constants = []
    for text in constants:
        for source, swapped in (f"a {symbol} {text}", False), (f"({text}) {symbol} a", True):
            function = eval("lambda a: " + source)
            for value in values:
                operands = (eval(text), value) if swapped else (value, eval(text))
                if not is_huge(symbol, *operands):
                    with_constants += [outcome(function, value) for _ in range(10)]
    print(symbol, len(seen), digest(seen), digest(with_constants))
