# Objects that one instruction lets go of die in the same order in compiled code.
log = []


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        log.append(self.name)

    def __contains__(self, item):
        return True


def alias(first, second):
    kept = first


def item(first, second):
    kept = first[0]


for statement in ["alias(Noisy(1), Noisy(2))", "item((Noisy(1),), Noisy(2))", "Noisy(1) in Noisy(2)"]:
    exec(f"def run():\n for _ in range(2500):\n  {statement}")
    log.clear()
    run()
    print(statement, set(zip(log[::2], log[1::2])))


class Rebinding:
    def __del__(self):
        order.append("freed")

    def __neg__(self):
        self = None
        order.append("inside")

    __abs__ = __next__ = __neg__


def temporaries():
    for _ in range(8000):
        order.clear()
        -Rebinding(), abs(Rebinding()), next(Rebinding())
    return order


order = []
print(temporaries())
