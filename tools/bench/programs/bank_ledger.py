"""Applies transfers that often fail and must roll back: exceptions and context managers."""


class Refused(Exception):
    pass


class Overdrawn(Refused):
    def __init__(self, shortfall: int) -> None:
        super().__init__(f"short by {shortfall}")
        self.shortfall = shortfall


class Transaction:
    def __init__(self, balances: dict[int, int]) -> None:
        self.balances = balances
        self.undo: list[tuple[int, int]] = []

    def __enter__(self) -> "Transaction":
        return self

    def __exit__(self, kind: object, error: object, traceback: object) -> None:
        if error is not None:
            for account, balance in reversed(self.undo):
                self.balances[account] = balance

    def add(self, account: int, amount: int) -> None:
        try:
            balance = self.balances[account]
        except KeyError as error:
            raise Refused("no such account") from error
        if balance + amount < 0:
            raise Overdrawn(-balance - amount)
        self.undo.append((account, balance))
        self.balances[account] = balance + amount


def main() -> None:
    balances = dict.fromkeys(range(90), 500)
    seed, shortfall, refused, malformed = 5, 0, 0, 0
    for _ in range(450000):
        seed = seed * 48271 % 2147483647
        text = str(seed % 701) if seed % 13 else "n/a"
        try:
            amount = int(text)
            with Transaction(balances) as transaction:
                transaction.add(seed // 7 % 100, amount)
                transaction.add(seed // 1009 % 100, -amount)
        except Overdrawn as error:
            shortfall += error.shortfall
        except Refused:
            refused += 1
        except ValueError:
            malformed += 1
    assert sum(balances.values()) == 90 * 500 and min(balances.values()) >= 0
    print(shortfall, refused, malformed)


if __name__ == "__main__":
    main()
