"""Infers the types of small functional programs by unification: linked terms, isinstance and recursion."""

from collections import Counter
from typing import Any, Optional, Union


class Mismatch(Exception):
    pass


class Unknown:
    def __init__(self) -> None:
        self.solution: Optional[Type] = None


class Known:
    def __init__(self, name: str, *parts: "Type") -> None:
        self.name = name
        self.parts = parts


Type = Union[Unknown, Known]
INT, BOOL = Known("int"), Known("bool")


def resolve(term: Type) -> Type:
    while isinstance(term, Unknown) and term.solution is not None:
        term = term.solution
    return term


def occurs(unknown: Unknown, term: Type) -> bool:
    term = resolve(term)
    return term is unknown or (isinstance(term, Known) and any(occurs(unknown, part) for part in term.parts))


def unify(left: Type, right: Type) -> None:
    left, right = resolve(left), resolve(right)
    if left is right:
        return
    if isinstance(left, Unknown):
        if occurs(left, right):
            raise Mismatch("infinite type")
        left.solution = right
    elif isinstance(right, Unknown):
        unify(right, left)
    elif left.name != right.name:
        raise Mismatch(f"{left.name} is not {right.name}")
    else:
        for index, part in enumerate(left.parts):
            unify(part, right.parts[index])


def infer(node: Any, scope: dict[str, Type]) -> Type:
    if isinstance(node, str):
        return scope[node]
    if isinstance(node, int):
        return BOOL if isinstance(node, bool) else INT
    kind, first, second = node
    if kind == "lambda":
        parameter = Unknown()
        return Known("function", parameter, infer(second, {**scope, first: parameter}))
    if kind == "pair":
        return Known("pair", infer(first, scope), infer(second, scope))
    result = Unknown()
    unify(infer(first, scope), Known("function", infer(second, scope), result))
    return result


def show(term: Type, letters: dict[Unknown, str]) -> str:
    term = resolve(term)
    if isinstance(term, Unknown):
        return letters.setdefault(term, chr(ord("a") + len(letters)))
    if not term.parts:
        return term.name
    separator = " -> " if term.name == "function" else ", "
    return "(" + separator.join(show(part, letters) for part in term.parts) + ")"


def main() -> None:
    seed = 1978

    def below(limit: int) -> int:
        nonlocal seed
        seed = seed * 48271 % 2147483647
        return seed % limit

    def invent(depth: int, names: list[str]) -> Any:
        roll = below(10)
        if depth == 0:
            return names[below(len(names))] if roll < 8 else (True, 7)[roll - 8]
        if roll < 4:
            name = f"x{depth}"
            return "lambda", name, invent(depth - 1, [*names, name])
        if roll < 7:
            return "pair", invent(depth - 1, names), invent(depth - 1, names)
        return "call", invent(below(depth), names), invent(depth - 1, names)

    library: dict[str, Type] = {"even": Known("function", INT, BOOL)}
    verdicts: Counter[str] = Counter()
    for _ in range(48000):
        program = ("lambda", "f", ("lambda", "g", invent(4, ["f", "g", "even"])))
        try:
            verdicts[show(infer(program, library), {})] += 1
        except Mismatch as error:
            verdicts[str(error)] += 1
    print(len(verdicts), max(map(len, verdicts)), verdicts.most_common(3))


if __name__ == "__main__":
    main()
