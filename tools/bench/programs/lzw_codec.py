"""Compresses and restores text with LZW: string keys and concatenation. Also runs on 2.7."""

WORDS = "the a river stone under over quiet morning carries light of and boat slowly turns toward home".split()


def compress(text):
    # type: (str) -> list[int]
    table = {chr(code): code for code in range(128)}
    codes, current = [], ""
    for character in text:
        longer = current + character
        if longer in table:
            current = longer
        else:
            codes.append(table[current])
            table[longer] = len(table)
            current = character
    return codes + [table[current]]


def expand(codes):
    # type: (list[int]) -> str
    table = [chr(code) for code in range(128)]
    pieces = [table[codes[0]]]
    for code in codes[1:]:
        previous = pieces[-1]
        piece = table[code] if code < len(table) else previous + previous[0]
        table.append(previous + piece[0])
        pieces.append(piece)
    return "".join(pieces)


def main():
    # type: () -> None
    seed, size = 7, 0
    for _ in range(30):
        words = []
        for _ in range(20000):
            seed = seed * 48271 % 2147483647
            words.append(WORDS[seed % len(WORDS)])
        text = " ".join(words)
        codes = compress(text)
        assert expand(codes) == text
        size += len(codes)
    print(size)


if __name__ == "__main__":
    main()
