"""Solves sums in which letters stand for digits, column by column: recursion and backtracking."""

PUZZLES = [
    (["SEND", "MORE"], "MONEY"),
    (["CROSS", "ROADS"], "DANGER"),
    (["FORTY", "TEN", "TEN"], "SIXTY"),
    (["DONALD", "GERALD"], "ROBERT"),
    (["APPLE", "LEMON"], "BANANA"),
    (["RAIN", "SNOW"], "STORM"),
    (["TEA", "TOAST", "JAM"], "FEAST"),
    (["NORTH", "SOUTH", "EAST"], "ROUTES"),
]


class Solver:
    def __init__(self, terms: list[str], result: str, base: int) -> None:
        self.base = base
        self.result = result[::-1]
        self.columns = [[term[-i] for term in terms if i <= len(term)] for i in range(1, len(result) + 1)]
        self.leading = {word[0] for word in [*terms, result]}
        self.digits: dict[str, int] = {}
        self.used = [False] * base
        self.solutions: list[dict[str, int]] = []

    def allowed(self, letter: str, digit: int) -> bool:
        return not self.used[digit] and (digit > 0 or letter not in self.leading)

    def assume(self, letter: str, digit: int, column: int, row: int, total: int) -> None:
        self.digits[letter] = digit
        self.used[digit] = True
        self.search(column, row, total)
        self.used[digit] = False
        del self.digits[letter]

    def search(self, column: int, row: int, total: int) -> None:
        if column == len(self.columns):
            if total == 0:
                self.solutions.append(dict(self.digits))
        elif row < len(self.columns[column]):
            letter = self.columns[column][row]
            if letter in self.digits:
                self.search(column, row + 1, total + self.digits[letter])
                return
            for digit in range(self.base):
                if self.allowed(letter, digit):
                    self.assume(letter, digit, column, row + 1, total + digit)
        else:
            carry, digit = divmod(total, self.base)
            letter = self.result[column]
            if letter not in self.digits:
                if self.allowed(letter, digit):
                    self.assume(letter, digit, column + 1, 0, carry)
            elif self.digits[letter] == digit:
                self.search(column + 1, 0, carry)


def value(word: str, digits: dict[str, int], base: int) -> int:
    number = 0
    for letter in word:
        number = number * base + digits[letter]
    return number


def main() -> None:
    counts = []
    for base in range(10, 16):
        count = 0
        for terms, result in PUZZLES:
            solver = Solver(terms, result, base)
            solver.search(0, 0, 0)
            for digits in solver.solutions:
                assert sum(value(term, digits, base) for term in terms) == value(result, digits, base)
            count += len(solver.solutions)
        counts.append(count)
    print(counts)


if __name__ == "__main__":
    main()
