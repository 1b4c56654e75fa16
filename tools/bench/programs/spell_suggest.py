"""Finds the nearest words to misspellings by edit distance: dynamic programming. Also runs on 2.7."""

SYLLABLES = "ka ren to mi sul var en dor pi qua les no".split()


def distance(first, second):
    # type: (str, str) -> int
    previous = list(range(len(second) + 1))
    for row, letter in enumerate(first):
        current = [row + 1]
        for column, other in enumerate(second):
            current.append(min(previous[column + 1] + 1, current[column] + 1, previous[column] + (letter != other)))
        previous = current
    return previous[-1]


def main():
    # type: () -> None
    words = ["".join(SYLLABLES[code // 12**place % 12] for place in range(4)) for code in range(0, 20000, 41)]
    recovered = 0
    for index, word in enumerate(words[::5]):
        position = index % len(word)
        typed = word[:position] + "x" + word[position + 1 :]
        edits, suggestion = min((distance(typed, known), known) for known in words)
        assert edits == 1
        recovered += suggestion == word
    print(recovered)


if __name__ == "__main__":
    main()
