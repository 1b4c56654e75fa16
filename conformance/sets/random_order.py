# After any operations, a set of numbers iterates in CPython's order.
# level: 0
state = 20240229


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


def number():
    return [below(40), below(1000) * 8, -below(10**9), below(64) / 4, (below(9), below(9)), below(99) << 60][below(6)]


def operand():
    numbers = [number() for _ in range(below([4, 30, 200][below(3)]))]
    return [list, set, frozenset, dict.fromkeys][below(4)](numbers)


names = "union intersection difference symmetric_difference update difference_update symmetric_difference_update".split()
current = set()
for step in range(900):
    choice = below(14)
    if choice < len(names):
        name = names[choice]
        result = getattr(current, name)(operand())
        current = current if result is None else result
    elif choice == 7:
        name = "intersection_update"
        current.intersection_update(list(current)[below(3) :: 2])
    elif choice == 8:
        name = "copy"
        current = current.copy()
    elif choice == 9:
        name = "view"
        keys = dict.fromkeys(operand()).keys()
        current = [keys & current, keys | current, current - keys, keys ^ current][below(4)]
    else:
        name = "single"
        for _ in range(below(30)):
            current.add(number())
            current.discard(number())
            if current and below(3) == 0:
                current.pop()
    if step % 10 == 0:
        print(name, len(current), hash(tuple(current)), hash(frozenset(current)))
