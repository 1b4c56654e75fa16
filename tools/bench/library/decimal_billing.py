"""Prices invoices with taxes and rounding, and pays off loans: decimal."""

import random
import zlib
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal, localcontext

CENT = Decimal("0.01")
TAX_RATES = [Decimal("0"), Decimal("0.055"), Decimal("0.2")]


def invoice(lines: list[tuple[str, int, int]]) -> Decimal:
    total = Decimal(0)
    for price, count, band in lines:
        net = Decimal(price) * count
        if net > 100:
            net -= (net * Decimal("0.03")).quantize(CENT, rounding=ROUND_DOWN)
        total += net + (net * TAX_RATES[band]).quantize(CENT, rounding=ROUND_HALF_UP)
    return total


def interest_paid(principal: Decimal, yearly_rate: Decimal, months: int) -> Decimal:
    rate = yearly_rate / 12
    payment = (principal * rate / (1 - (1 + rate) ** -months)).quantize(CENT)
    paid = Decimal(0)
    for _ in range(months):
        interest = round(principal * rate, 2)
        principal -= min(payment - interest, principal)
        paid += interest
    return paid


def main() -> None:
    chance = random.Random(4)
    lines = [(f"{chance.randrange(9000) / 100:.2f}", chance.randrange(1, 12), chance.randrange(3)) for _ in range(4000)]
    checksum = 0
    for number in range(30000):
        total = invoice(lines[number % 3990 : number % 3990 + 8])
        checksum = zlib.crc32(f"{total:>12,.2f} {total / 3}".encode(), checksum)
    paid = sum(interest_paid(Decimal(90000 + 500 * n), Decimal(200 + n) / 10000, 360) for n in range(600))
    with localcontext() as context:
        context.prec = 60
        growth = sum((Decimal(n).ln() / 40).exp().sqrt() for n in range(1, 300))
    print(checksum, paid, growth)


if __name__ == "__main__":
    main()
