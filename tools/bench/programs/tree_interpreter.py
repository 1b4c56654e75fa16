"""Runs a program held as a syntax tree: polymorphic method calls and inheritance."""

Variables = dict[str, int]


class Node:
    def run(self, variables: Variables) -> int:
        raise NotImplementedError


class Number(Node):
    def __init__(self, value: int) -> None:
        self.value = value

    def run(self, variables: Variables) -> int:
        return self.value


class Name(Node):
    def __init__(self, name: str) -> None:
        self.name = name

    def run(self, variables: Variables) -> int:
        return variables[self.name]


class Assign(Name):
    def __init__(self, name: str, value: Node) -> None:
        super().__init__(name)
        self.value = value

    def run(self, variables: Variables) -> int:
        result = variables[self.name] = self.value.run(variables)
        return result


class Binary(Node):
    def __init__(self, left: Node, right: Node) -> None:
        self.left, self.right = left, right


class Add(Binary):
    def run(self, variables: Variables) -> int:
        return self.left.run(variables) + self.right.run(variables)


class Remainder(Binary):
    def run(self, variables: Variables) -> int:
        return self.left.run(variables) % self.right.run(variables)


class While(Node):
    def __init__(self, condition: Node, *body: Node) -> None:
        self.condition, self.body = condition, body

    def run(self, variables: Variables) -> int:
        while self.condition.run(variables):
            for statement in self.body:
                statement.run(variables)
        return 0


def main() -> None:
    euclid = While(
        Name("b"), Assign("r", Remainder(Name("a"), Name("b"))), Assign("a", Name("b")), Assign("b", Name("r"))
    )
    program = While(
        Name("k"),
        Assign("a", Name("n")),
        Assign("b", Name("k")),
        euclid,
        Assign("total", Add(Name("total"), Name("a"))),
        Assign("k", Add(Name("k"), Number(-1))),
    )
    p, q = 347, 353
    variables = {"n": p * q, "k": p * q, "total": 0}
    program.run(variables)
    # The sum of gcd(n, k) is multiplicative, and 2p - 1 for a prime.
    assert variables["total"] == (2 * p - 1) * (2 * q - 1)
    print(variables["total"])


if __name__ == "__main__":
    main()
