"""An alias and a closure: a program to watch with `pycore trace`."""

from collections.abc import Callable


class Account:
    def __init__(self, owner: str, history: list[float]) -> None:
        self.owner = owner
        self.history = history


def make_deposit(account: Account) -> Callable[[float], float]:
    def deposit(amount: float) -> float:
        account.history.append(amount)
        return sum(account.history)

    return deposit


opening = [100.0]
account = Account("Ada", opening)
deposit = make_deposit(account)
for amount in (20.0, 2.5):
    print(deposit(amount), opening)
