"""Expands, factors, differentiates, integrates and solves with SymPy."""

import sympy


def main() -> None:
    sympy.core.cache.clear_cache()
    x, y = sympy.symbols("x y")
    print(sympy.factor(sympy.expand((x + 2 * y + 1) ** 5 * (x - y) ** 2)))
    print(sympy.diff(sympy.sin(x) ** 2 * sympy.exp(x * y), x, 3))
    print(sympy.integrate(x**2 * sympy.cos(x), x))
    print(sympy.series(sympy.tan(x) / (1 + x), x, 0, 6))
    print(sympy.solve([x**2 + y - 7, x - y + 1], [x, y]))
    print(sympy.simplify(sympy.sin(x) ** 2 + sympy.cos(x) ** 2 + (x**2 - 1) / (x - 1)))
    print(sympy.Matrix(3, 3, lambda row, column: x**row + column**row).det().expand())
    print(sympy.latex(sympy.limit((1 + y / x) ** x, x, sympy.oo)), sympy.pi.evalf(50))


if __name__ == "__main__":
    main()
