"""Balances chemical equations by exact elimination: a formula scanner, a ratio class with operators, matrices."""

from collections import defaultdict
from math import gcd, lcm


class Ratio:
    def __init__(self, top: int, bottom: int = 1) -> None:
        common = gcd(top, bottom) * (-1 if bottom < 0 else 1)
        self.top = top // common
        self.bottom = bottom // common

    def __bool__(self) -> bool:
        return self.top != 0

    def __sub__(self, other: "Ratio") -> "Ratio":
        return Ratio(self.top * other.bottom - other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: "Ratio") -> "Ratio":
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: "Ratio") -> "Ratio":
        return Ratio(self.top * other.bottom, self.bottom * other.top)


def atoms(formula: str) -> dict[str, int]:
    groups: list[defaultdict[str, int]] = [defaultdict(int)]
    position = 0
    while position < len(formula):
        symbol = formula[position]
        position += 1
        if symbol == "(":
            groups.append(defaultdict(int))
            continue
        while formula[position : position + 1].islower():
            symbol += formula[position]
            position += 1
        start = position
        while formula[position : position + 1].isdigit():
            position += 1
        unit = groups.pop() if symbol == ")" else {symbol: 1}
        for element, count in unit.items():
            groups[-1][element] += count * int(formula[start:position] or 1)
    return dict(groups[0])


def eliminate(rows: list[list[Ratio]]) -> None:
    for column in range(len(rows[0]) - 1):
        pivot = next((index for index in range(column, len(rows)) if rows[index][column]), None)
        if pivot is None:
            raise ValueError("many solutions")
        rows[column], rows[pivot] = rows[pivot], rows[column]
        lead = rows[column] = [value / rows[column][column] for value in rows[column]]
        for index, row in enumerate(rows):
            if index != column and row[column]:
                rows[index] = [value - row[column] * lead[place] for place, value in enumerate(row)]
    if any(row[-1] for row in rows[len(rows[0]) - 1 :]):
        raise ValueError("no solution")


def balance(equation: str) -> str:
    left, right = (side.split(" + ") for side in equation.split(" = "))
    species = [(sign, atoms(formula)) for sign, side in ((1, left), (-1, right)) for formula in side]
    elements = sorted({element for _, counts in species for element in counts})
    rows = [[Ratio(sign * counts.get(element, 0)) for sign, counts in species] for element in elements]
    eliminate(rows)
    shares = [Ratio(0) - row[-1] for row in rows[: len(species) - 1]] + [Ratio(1)]
    scale = lcm(*(share.bottom for share in shares))
    amounts = [share.top * scale // share.bottom for share in shares]
    terms = [f"{amounts[index]} {formula}".removeprefix("1 ") for index, formula in enumerate(left + right)]
    return " + ".join(terms[: len(left)]) + " = " + " + ".join(terms[len(left) :])


def main() -> None:
    exercises = [
        "CH3(CH2){n}COOH + O2 = CO2 + H2O",
        "C{n}H{m}(NH2)2 + O2 = CO2 + H2O + N2",
        "CH3(CH2){n}OH + KMnO4 + H2SO4 = CO2 + MnSO4 + K2SO4 + H2O",
        "Ca(C{n}H{m}COO)2 + O2 = CaCO3 + CO2 + H2O",
        "C{n}H{m}SH + O2 = CO2 + H2O",
    ]
    answers: dict[str, str] = {}
    letters = 0
    for number in range(2000):
        n = 2 + number % 40
        for exercise in exercises:
            try:
                answers[exercise] = balance(exercise.format(n=n, m=2 * n - number % 3))
            except ValueError as error:
                answers[exercise] = str(error)
            letters += len(answers[exercise])
    print(letters, *answers.values(), sep="\n")


if __name__ == "__main__":
    main()
