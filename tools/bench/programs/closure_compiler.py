"""Compiles formulas to nested closures and integrates them: closures and indirect calls."""

from collections.abc import Callable

Formula = Callable[[float], float]


def constant(value: float) -> Formula:
    return lambda x: value


def combine(operator: str, left: Formula, right: Formula) -> Formula:
    if operator == "+":
        return lambda x: left(x) + right(x)
    if operator == "-":
        return lambda x: left(x) - right(x)
    if operator == "*":
        return lambda x: left(x) * right(x)
    return lambda x: left(x) / right(x)


def compile_postfix(source: str) -> Formula:
    stack: list[Formula] = []
    for word in source.split():
        if word in "+-*/":
            right = stack.pop()
            stack.append(combine(word, stack.pop(), right))
        else:
            stack.append((lambda x: x) if word == "x" else constant(float(word)))
    return stack.pop()


def integrate(formula: Formula, steps: int) -> float:
    total = 0.0

    def add_slice(index: int) -> None:
        nonlocal total
        total += formula((index + 0.5) / steps)

    for index in range(steps):
        add_slice(index)
    return total / steps


def main() -> None:
    areas = {
        "4 1 x x * + /": 3.14159265359,
        "1 1 x + /": 0.69314718056,
        "x x * 1 x - * 1 x - * 30 *": 1.0,
        "x 2 * 1 + x 3 - * x 1 + *": -7.5,
    }
    for source, expected in areas.items():
        area = integrate(compile_postfix(source), 400000)
        assert abs(area - expected) < 1e-8
        print(f"{area:.6f}")


if __name__ == "__main__":
    main()
