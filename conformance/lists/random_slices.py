# Reading, assigning and deleting random slices.
# level: 0
state = 20240229


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


def bound():
    return None if below(5) == 0 else below(31) - 15


items = list(range(12))
for round in range(600):
    where = slice(bound(), bound(), [None, 1, -1, 2, -2, 3, -5][below(7)])
    taken = items[where]
    assert tuple(items)[where] == tuple(taken) == tuple(items[i] for i in range(len(items))[where])
    if below(3) == 0:
        del items[where]
    else:
        items[where] = range(round, round + (below(7) if where.step in (None, 1) else len(taken)))
    if round % 20 == 0:
        print(where, where.indices(len(items)), items)
