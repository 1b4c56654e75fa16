"""Counts primes with a sieve and again with Miller-Rabin: small ints. Also runs on 2.7."""


def sieve(limit):
    # type: (int) -> list[bool]
    prime = [False, False] + [True] * (limit - 2)
    for number in range(2, int(limit**0.5) + 1):
        if prime[number]:
            for multiple in range(number * number, limit, number):
                prime[multiple] = False
    return prime


def power_mod(base, exponent, modulus):
    # type: (int, int, int) -> int
    result = 1
    while exponent:
        if exponent & 1:
            result = result * base % modulus
        base = base * base % modulus
        exponent >>= 1
    return result


def passes_witness(number, witness):
    # type: (int, int) -> bool
    odd, twos = number - 1, 0
    while odd % 2 == 0:
        odd //= 2
        twos += 1
    value = power_mod(witness, odd, number)
    if value == 1:
        return True
    for _ in range(twos):
        if value == number - 1:
            return True
        value = value * value % number
    return False


def main():
    # type: () -> None
    limit = 500000  # Witnesses 2 and 3 decide every number below 1,373,653.
    prime = sieve(limit)
    for number in range(5, limit, 2):
        assert prime[number] == (passes_witness(number, 2) and passes_witness(number, 3))
    print(sum(prime))


if __name__ == "__main__":
    main()
