"""Properties of native types, read often enough to be cached, keep their checks and see changes."""


def outcomes(read, *subjects):
    found = []
    for subject in subjects:
        for _ in range(200):
            try:
                outcome = repr(read(subject))
            except (AttributeError, TypeError, ValueError) as error:
                outcome = f"{type(error).__name__}: {error}"
            if found[-1:] != [outcome]:
                found.append(outcome)
    print(found)


class Borrower:
    start = range.start


class Exit(SystemExit):
    pass


outcomes(lambda each: each.start, range(3, 9), slice("a", "b"), range(1 << 70, 0), Borrower(), None, range(1))
outcomes(lambda each: each.start, Borrower(), range(2, 4))

released = memoryview(b"ab")
released.release()
outcomes(lambda view: view.nbytes, memoryview(b"abc"), released, memoryview(b""))

error = Exit(1)
seen = []
for step in range(1000):
    if step == 200:
        error.code = "set"
    elif step == 400:
        del error.code
    elif step == 600:
        Exit.code = "of the class"
    elif step == 800:
        del Exit.code
    if seen[-1:] != [error.code]:
        seen.append(error.code)
print(seen)
