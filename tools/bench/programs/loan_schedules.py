"""Draws up repayment schedules around weekends and holidays: home-made date and money classes, divmod, formats."""

from collections.abc import Iterator
from typing import NamedTuple

MONTH_LENGTHS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
HOLIDAYS = {(1, 1), (5, 1), (12, 25), (12, 26)}


def month_length(year: int, month: int) -> int:
    leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
    return 29 if month == 2 and leap else MONTH_LENGTHS[month - 1]


class Date(NamedTuple):
    year: int
    month: int
    day: int

    @property
    def ordinal(self) -> int:
        past = self.year - 1
        days = past * 365 + past // 4 - past // 100 + past // 400
        return days + sum(month_length(self.year, month) for month in range(1, self.month)) + self.day

    def months_later(self, months: int) -> "Date":
        years, month = divmod(self.month - 1 + months, 12)
        year = self.year + years
        return Date(year, month + 1, min(self.day, month_length(year, month + 1)))

    def working_day(self) -> "Date":
        date = self
        while date.ordinal % 7 in (0, 6) or (date.month, date.day) in HOLIDAYS:
            if date.day < month_length(date.year, date.month):
                date = date._replace(day=date.day + 1)
            else:
                date = date._replace(day=1).months_later(1)
        return date


class Money:
    __slots__ = ("cents",)

    def __init__(self, cents: int = 0) -> None:
        self.cents = cents

    def __add__(self, other: "Money") -> "Money":
        return Money(self.cents + other.cents)

    def __sub__(self, other: "Money") -> "Money":
        return Money(self.cents - other.cents)

    def __mul__(self, factor: float) -> "Money":
        return Money(round(self.cents * factor))

    def __str__(self) -> str:
        return "{:,}.{:02d}".format(*divmod(self.cents, 100))


def schedule(balance: Money, rate: float, start: Date, months: int) -> Iterator[tuple[Date, Money, Money]]:
    payment = balance * (rate / 12 / (1 - (1 + rate / 12) ** -months))
    previous = start
    for number in range(1, months + 1):
        due = start.months_later(number).working_day()
        interest = balance * (rate * (due.ordinal - previous.ordinal) / 365)
        repaid = balance if number == months else payment - interest
        balance -= repaid
        previous = due
        yield due, interest, repaid


def main() -> None:
    income: dict[int, Money] = {}
    returned = Money()
    for loan in range(720):
        start = Date(2001, 1, 1 + loan * 7 % 31).months_later(loan % 100)
        amount = Money(500000 + loan * 7919 % 400 * 50000)
        for due, interest, repaid in schedule(amount, 0.02 + loan % 23 / 400, start, 60 * (1 + loan % 4)):
            income[due.year] = income.get(due.year, Money()) + interest
            returned += repaid
    for year in sorted(income)[::8]:
        print(year, income[year])
    print("returned", returned)


if __name__ == "__main__":
    main()
