# mypy: allow-untyped-defs
def make_counter(step):
    total = 0

    def count():
        nonlocal total
        total += step
        return total

    return count


counter = make_counter(5)
counter()
