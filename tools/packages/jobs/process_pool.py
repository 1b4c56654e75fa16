"""Shares work among processes, under each of multiprocessing's ways to start them."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor


def divisors(number: int) -> list[int]:
    return [candidate for candidate in range(1, number + 1) if number % candidate == 0]


def main() -> None:
    for method in ("fork", "spawn", "forkserver"):
        with multiprocessing.get_context(method).Pool(2) as pool:
            print(method, pool.map(divisors, range(24, 29)), pool.starmap(divmod, [(7, 2), (9, 4)]))
            try:
                pool.apply(divmod, (1, 0))
            except ZeroDivisionError as error:
                print(type(error).__name__, type(error.__cause__).__name__)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as executor:
        print(sum(map(len, executor.map(divisors, range(200), chunksize=20))))


if __name__ == "__main__":
    main()
