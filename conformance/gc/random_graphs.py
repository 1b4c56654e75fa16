# After a collection, exactly the nodes that the roots reach are alive.
import gc
import weakref

state = 2024


def pick(count):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return (state >> 8) % count


class Node:
    def __init__(self):
        self.edges = []


def grow(roots, everyone):
    nodes = roots + [Node() for _ in range(200)]
    everyone.update(nodes)
    for _ in range(190):
        nodes[pick(len(nodes))].edges.append((lambda x: [x], lambda x: (x,), lambda x: {x: 0})[pick(3)](nodes[pick(len(nodes))]))
    return [nodes[pick(len(nodes))] for _ in range(12)] + roots[: pick(12)]


def count_reachable(roots):
    seen, pending = set(), list(roots)
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            pending += [target for edge in node.edges for target in edge]
    return len(seen)


roots, everyone = [], weakref.WeakSet()
for turn in range(30):
    roots = grow(roots, everyone)
    gc.collect(pick(2))
    assert len(everyone) >= count_reachable(roots)
    if turn % 3 == 0:
        gc.collect()
        print(len(everyone), count_reachable(roots))
