"""Cleans and validates submitted booking forms against a schema: closures, decorators, exceptions and strings."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, Optional

Check = Callable[[Any], Any]


class Invalid(ValueError):
    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = problems


def from_text(convert: Callable[[str], Any]) -> Check:
    @wraps(convert)
    def check(value: Any) -> Any:
        if not isinstance(value, str):
            raise Invalid("not text")
        try:
            return convert(value.strip())
        except ValueError as error:
            raise Invalid(f"bad {convert.__name__}") from error

    return check


@from_text
def full_name(text: str) -> str:
    first, *others = text.split()
    return " ".join(part.capitalize() for part in (first, *others))


@from_text
def email(text: str) -> str:
    user, domain = text.lower().split("@")
    if not user or "." not in domain or not all(label.isalnum() for label in domain.split(".")):
        raise ValueError(text)
    return f"{user}@{domain}"


@from_text
def voucher(text: str) -> str:
    digits = [int(character) for character in text if character not in " -"]
    if sum(digit * weight for weight, digit in enumerate(digits, start=1)) % 7:
        raise ValueError(text)
    return "".join(map(str, digits))


def number(*, least: int = 0, most: Optional[int] = None) -> Check:
    def check(value: Any) -> int:
        try:
            amount = int(value)
        except (TypeError, ValueError):
            raise Invalid("not a number") from None
        if amount < least or (most is not None and amount > most):
            raise Invalid("out of range")
        return amount

    return check


def optional(check: Check, default: Any = None) -> Check:
    return lambda value: default if value in (None, "") else check(value)


def list_of(check: Check) -> Check:
    return lambda values: [check(value) for value in values]


def record(**fields: Check) -> Check:
    def check(form: dict[str, Any]) -> dict[str, Any]:
        cleaned = {}
        problems = [f"{name}: unknown" for name in form if name not in fields]
        for name, check_field in fields.items():
            try:
                cleaned[name] = check_field(form.get(name))
            except Invalid as error:
                problems.extend(f"{name}: {problem}" for problem in error.problems)
        if problems:
            raise Invalid(*problems)
        return cleaned

    return check


def submissions(count: int, seed: int) -> Iterator[dict[str, Any]]:
    def pick(*usual: Any, slip: Any) -> Any:
        nonlocal seed
        seed = seed * 39373 % 2147483647
        return slip if seed % 29 == 0 else usual[seed % len(usual)]

    for serial in range(count):
        guests = [
            {
                "name": pick("ada  okafor", " LIAM ROSS", "Mei Lin Tan", "jon berg ", slip="  "),
                "age": pick("34", 8, " 61", 27, "15", slip="ten"),
            }
            for _ in range(1 + serial % 3)
        ]
        form = {
            "contact": f"Guest{serial}" + pick("@Example.org", "@mail.example.com ", slip=".example.net"),
            "nights": pick("1", "2", 3, "7", "14", slip="0"),
            "voucher": pick("", None, "7007-2300", "1300 0077", slip=f"{serial:08d}"),
            "guests": guests,
        }
        if pick(False, slip=True):
            form["coupon"] = form.pop("voucher")
        yield form


def main() -> None:
    guest = record(name=full_name, age=number(most=120))
    booking = record(contact=email, nights=number(least=1, most=28), voucher=optional(voucher), guests=list_of(guest))
    complaints: Counter[str] = Counter()
    takings = letters = 0
    for form in submissions(60000, seed=1215):
        try:
            cleaned = booking(form)
        except Invalid as error:
            complaints.update(error.problems)
        else:
            nightly = sum(80 if person["age"] >= 16 else 35 for person in cleaned["guests"])
            takings += nightly * cleaned["nights"] - (20 if cleaned["voucher"] else 0)
            letters += len(cleaned["contact"]) + sum(len(person["name"]) for person in cleaned["guests"])
    print(takings, letters)
    for problem, count in sorted(complaints.items()):
        print(count, problem)


if __name__ == "__main__":
    main()
