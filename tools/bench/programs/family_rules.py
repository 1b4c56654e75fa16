"""Derives cousins and ancestors from birth records by logical rules: joins of tuples, with bindings copied in dicts."""

from collections.abc import Iterator
from typing import Optional

Atom = tuple[str, ...]
Bindings = dict[str, str]
RULES = """
ancestor A B <- parent A B
ancestor A C <- ancestor A B, parent B C
sibling A B <- parent P A, parent P B, differs A B
cousin A B <- sibling P Q, parent P A, parent Q B
elder A B <- sibling A P, parent P B
heir A B <- ancestor A B, founder A
"""


def unify(terms: Atom, values: Atom, bindings: Bindings) -> Optional[Bindings]:
    extended = dict(bindings)
    for term, value in zip(terms, values):
        if extended.setdefault(term, value) != value:
            return None
    return extended


class Database:
    def __init__(self) -> None:
        self.facts: dict[str, set[Atom]] = {}
        self.by_first: dict[tuple[str, str], list[Atom]] = {}

    def add(self, relation: str, *values: str) -> bool:
        known = self.facts.setdefault(relation, set())
        if values in known:
            return False
        known.add(values)
        self.by_first.setdefault((relation, values[0]), []).append(values)
        return True

    def prove(self, goals: list[Atom], bindings: Bindings) -> Iterator[Bindings]:
        if not goals:
            yield bindings
            return
        relation, terms = goals[0][0], goals[0][1:]
        if relation == "differs":
            if bindings[terms[0]] != bindings[terms[1]]:
                yield from self.prove(goals[1:], bindings)
            return
        bound = bindings.get(terms[0])
        for values in self.by_first.get((relation, bound), ()) if bound else self.facts.get(relation, ()):
            extended = unify(terms, values, bindings)
            if extended is not None:
                yield from self.prove(goals[1:], extended)

    def saturate(self, head: Atom, goals: list[Atom]) -> None:
        relation, *terms = head
        while True:
            derived = [[bindings[term] for term in terms] for bindings in self.prove(goals, {})]
            if sum(self.add(relation, *values) for values in derived) == 0:
                return


def main() -> None:
    database = Database()
    generation = [f"founder{number}" for number in range(20)]
    for name in generation:
        database.add("founder", name)
    seed = 19
    for depth in range(8):
        children = [f"child{depth}.{number}" for number in range(len(generation) * 7 // 5)]
        for child in children:
            seed = seed * 16807 % 2147483647
            couple = seed % (len(generation) // 2) * 2
            for parent in generation[couple : couple + 2]:
                database.add("parent", parent, child)
        generation = children
    for rule in RULES.strip().splitlines():
        head, body = rule.split("<-")
        database.saturate(tuple(head.split()), [tuple(goal.split()) for goal in body.split(",")])
    for relation, facts in sorted(database.facts.items()):
        print(relation, len(facts), *max(facts))


if __name__ == "__main__":
    main()
