# deque's methods, errors, and agreement with a list under random operations.
# level: 1
from _collections import deque


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


state = 20240229


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


d = deque("abc", maxlen=4)
show(
    lambda: d,
    lambda: d.maxlen,
    lambda: deque().maxlen,
    lambda: deque([], -1),
    lambda: deque([], "a"),
    lambda: deque(1),
    lambda: deque("ab", 0),
    lambda: hash(d),
    lambda: deque[int],
)
show(
    lambda: d.extend("de"),
    lambda: d,
    lambda: d.extendleft("xy"),
    lambda: d,
    lambda: d.insert(0, 1),
    lambda: d[-1],
    lambda: d[4],
    lambda: d[:1],
    lambda: d.index("b", -3),
    lambda: d.index(1),
)
show(
    lambda: d.remove(1),
    lambda: d.count("x"),
    lambda: "x" in d,
    lambda: d + d,
    lambda: d + [],
    lambda: deque("abc", 5) * 3,
    lambda: 2 * deque("ab"),
    lambda: d * 0,
    lambda: d.copy(),
)
show(
    lambda: deque().pop(),
    lambda: deque().popleft(),
    lambda: d == deque(d),
    lambda: d == list(d),
    lambda: deque("ab") < deque("b"),
    lambda: d.__reduce__()[:3],
)
show(lambda: list(reversed(d)), lambda: iter(d).__length_hint__(), lambda: [d.pop() for _ in d])
d.append(d)
print(d)

queue, model = deque(), []
for step in range(4000):
    choice = below(12 if step < 2500 else 30)
    at = below(len(model) + 1)
    if choice < 3:
        queue.append(step)
        model.append(step)
    elif choice < 6:
        queue.appendleft(step)
        model.insert(0, step)
    elif choice < 8:
        queue.insert(at, step)
        model.insert(at, step)
    elif choice == 8:
        queue.rotate(len(model) * 3 - at)
        model = model[at:] + model[:at]
    elif choice == 9 and at < len(model):
        del queue[at], model[at]
    elif model:
        assert (queue.pop(), queue and queue.popleft()) == (model.pop(), model.pop(0) if model else queue)
    if step % 400 == 0:
        queue.reverse()
        model.reverse()
        print(len(queue), list(queue) == model)
