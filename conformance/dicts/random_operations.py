# Random insertions and removals keep a dict's order and contents.
# level: 0
state = 20240229


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


kinds = [lambda n: n, lambda n: n << 40, str, lambda n: (n, "k"), lambda n: n / 4, lambda n: frozenset({n})]
for make_key in kinds:
    table = {}
    digest = 0
    for step in range(2500):
        key = make_key(below(20 + step // 10))
        choice = below(10)
        if choice < 4:
            table[key] = step
        elif choice < 6:
            digest += table.pop(key, 1)
        elif choice == 6 and table:
            digest += table.popitem()[1]
        elif choice == 7 and table:
            del table[next(iter(table))]
        elif below(50) == 0:
            table = table.copy()
        else:
            digest += table.setdefault(key, step)
    assert list(reversed(table)) == list(table)[::-1]
    print(len(table), digest, hash(tuple(table.values())))
