"""Decides whether random Boolean formulas can be satisfied: watched literals, a trail to undo, and for-else."""

from typing import Optional

VARIABLES = 70
CLAUSES = 298


class Solver:
    def __init__(self, clauses: list[list[int]]) -> None:
        # A negative literal indexes these lists from the far end.
        self.truth: list[Optional[bool]] = [None] * (2 * VARIABLES + 1)
        self.watchers: list[list[list[int]]] = [[] for _ in self.truth]
        self.activity = [0.0] * (VARIABLES + 1)
        self.trail: list[int] = []
        self.conflicts = 0
        for clause in clauses:
            self.watchers[clause[0]].append(clause)
            self.watchers[clause[1]].append(clause)
            self.bump(clause, 1.0)

    def bump(self, clause: list[int], amount: float) -> None:
        for literal in clause:
            self.activity[abs(literal)] += amount

    def assign(self, literal: int) -> None:
        self.truth[literal], self.truth[-literal] = True, False
        self.trail.append(literal)

    def undo(self, mark: int) -> None:
        for literal in self.trail[mark:]:
            self.truth[literal] = self.truth[-literal] = None
        del self.trail[mark:]

    def propagate(self, position: int) -> bool:
        truth = self.truth
        while position < len(self.trail):
            falsified = -self.trail[position]
            position += 1
            watching, self.watchers[falsified] = self.watchers[falsified], []
            for index, clause in enumerate(watching):
                if clause[0] == falsified:
                    clause[0], clause[1] = clause[1], clause[0]
                for other in range(2, len(clause)):
                    if truth[clause[other]] is not False:
                        clause[1], clause[other] = clause[other], clause[1]
                        break
                else:
                    if truth[clause[0]] is False:
                        self.watchers[falsified] += watching[index:]
                        self.conflicts += 1
                        self.bump(clause, 0.5)
                        return False
                    if truth[clause[0]] is None:
                        self.assign(clause[0])
                self.watchers[clause[1]].append(clause)
        return True

    def solve(self) -> bool:
        free = [variable for variable in range(1, VARIABLES + 1) if self.truth[variable] is None]
        if not free:
            return True
        variable = max(free, key=self.activity.__getitem__)
        mark = len(self.trail)
        for literal in (variable, -variable):
            self.assign(literal)
            if self.propagate(mark) and self.solve():
                return True
            self.undo(mark)
        return False


def random_formula(seed: int) -> list[list[int]]:
    clauses = []
    for _ in range(CLAUSES):
        clause: list[int] = []
        while len(clause) < 3:
            seed = seed * 16807 % 2147483647
            variable = seed % VARIABLES + 1
            if variable not in clause and -variable not in clause:
                clause.append(variable if seed & 1024 else -variable)
        clauses.append(clause)
    return clauses


def main() -> None:
    satisfied = conflicts = 0
    for seed in range(1, 241):
        clauses = random_formula(seed * 7919)
        solver = Solver(clauses)
        if solver.solve():
            satisfied += all(any(solver.truth[literal] for literal in clause) for clause in clauses)
        conflicts += solver.conflicts
    print(satisfied, conflicts)


if __name__ == "__main__":
    main()
