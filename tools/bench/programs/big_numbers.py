"""Computes the square root of two and the number e to many digits: big ints."""


def integer_root(number: int) -> int:
    guess = 1 << (number.bit_length() + 1) // 2
    while (better := (guess + number // guess) // 2) < guess:
        guess = better
    return guess


def e_by_series(scale: int) -> int:
    total, term, index = 0, scale, 0
    while term:
        total += term
        index += 1
        term //= index
    return total


def e_by_continued_fraction(scale: int) -> int:
    top, previous_top, bottom, previous_bottom, index = 2, 1, 1, 0, 1
    while 2 * bottom.bit_length() < scale.bit_length() + 4:
        quotient = 2 * (index + 1) // 3 if index % 3 == 2 else 1
        top, previous_top = quotient * top + previous_top, top
        bottom, previous_bottom = quotient * bottom + previous_bottom, bottom
        index += 1
    return top * scale // bottom


def main() -> None:
    scale = 10**55000
    root = integer_root(2 * scale * scale)
    assert root * root <= 2 * scale * scale < (root + 1) ** 2
    guard = 10**20
    e = e_by_series(scale) // guard
    assert e == e_by_continued_fraction(scale) // guard
    print(root % guard, e % guard)


if __name__ == "__main__":
    main()
