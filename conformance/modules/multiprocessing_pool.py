# level: 2
import multiprocessing
import operator


def reciprocal(number):
    return 1 / number


if __name__ == "__main__":
    for method, workers in ("fork", 2), ("spawn", 1):
        with multiprocessing.get_context(method).Pool(workers) as pool:
            print(method, pool.map(reciprocal, [1, 2, 4]), pool.starmap(operator.mul, [(2, 3), ("a", 2)]))
            print(sorted(pool.imap_unordered(abs, range(-3, 2))))
            try:
                pool.apply_async(reciprocal, [0]).get()
            except ZeroDivisionError as error:
                print(repr(error), "in reciprocal" in str(error.__cause__))
