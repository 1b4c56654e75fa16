"""Encrypts and decrypts with a toy Feistel cipher, then hashes: 32- and 64-bit arithmetic. Also runs on 2.7."""

MASK32 = 0xFFFFFFFF
MASK64 = 0xFFFFFFFFFFFFFFFF


def scramble(half, key):
    # type: (int, int) -> int
    half = (half + key) & MASK32
    return half ^ ((half << 7 | half >> 25) & MASK32) ^ (half >> 3)


def transform(block, keys):
    # type: (int, list[int]) -> int
    left, right = block >> 32, block & MASK32
    for key in keys:
        left, right = right, left ^ scramble(right, key)
    return right << 32 | left


def mix(state):
    # type: (int) -> int
    state = (state ^ state >> 31) * 0x9E3779B97F4A7C15 & MASK64
    return state ^ state >> 29


def main():
    # type: () -> None
    keys = [mix(number + 1) & MASK32 for number in range(16)]
    reversed_keys = keys[::-1]
    digest = 0
    for number in range(60000):
        plain = mix(number)
        secret = transform(plain, keys)
        assert transform(secret, reversed_keys) == plain
        digest = mix(digest ^ secret)
    print("%016x" % digest)


if __name__ == "__main__":
    main()
