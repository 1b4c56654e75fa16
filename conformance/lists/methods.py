# list's methods and operators, with their errors.
# level: 0
def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Two:
    def __index__(self):
        return 2


a = [3, 1, 4, 1, 5]
show(
    lambda: list(),
    lambda: list("ab"),
    lambda: list(1),
    lambda: list(1, 2),
    lambda: list(x=1),
    lambda: hash(a),
    lambda: list[int],
)
show(
    lambda: a[-1],
    lambda: a[Two()],
    lambda: a[True],
    lambda: a[5],
    lambda: a[-6],
    lambda: a["0"],
    lambda: a[2**70],
    lambda: a[::0],
    lambda: a[1.0:],
    lambda: a[: Two()],
)
show(
    lambda: a + [0],
    lambda: a + (0,),
    lambda: a * 2,
    lambda: Two() * [0],
    lambda: a * -1,
    lambda: a * 1.5,
    lambda: a * 2**70,
)
show(
    lambda: a.index(1),
    lambda: a.index(1, 2),
    lambda: a.index(1, -2, 2**80),
    lambda: a.index(1, 2, 3),
    lambda: a.index("x"),
    lambda: a.index(1, None),
)
show(
    lambda: a.count(1.0),
    lambda: 4 in a,
    lambda: "4" in a,
    lambda: a.append(),
    lambda: a.append(1, 2),
    lambda: a.clear(1),
    lambda: a.insert(1),
    lambda: a.pop(1, 2),
)
show(
    lambda: a.pop(),
    lambda: a.pop(0),
    lambda: a.pop(9),
    lambda: a.pop("x"),
    lambda: [].pop(),
    lambda: a.remove(1),
    lambda: a.remove(7),
    lambda: a,
)
show(
    lambda: a.insert(-9, 0),
    lambda: a.insert(9, 9),
    lambda: a.insert(-1, 8),
    lambda: a.extend(a),
    lambda: a.extend(3),
    lambda: a.reverse(),
    lambda: a,
)
show(
    lambda: a.__setitem__(99, 0),
    lambda: a.__delitem__(-99),
    lambda: a.__setitem__("k", 0),
    lambda: a.__setitem__(slice(1, 2), 5),
)
show(lambda: a.__setitem__(slice(None, None, 2), [1]), lambda: a.__setitem__(slice(None, None, 2), 5))
show(
    lambda: [1, 2] < [1, 3],
    lambda: [1] < [1, 0],
    lambda: [1] == (1,),
    lambda: [1] < (1,),
    lambda: [1] < ["a"],
    lambda: [[]] >= [[]],
)
nan = float("nan")
print([nan] == [nan], nan in [nan], [float("nan")] == [nan], [nan].count(nan))
a[:] = "abc"
a += "de"
a *= 2
a[1:3] = a
a[::-1] = a
print(a, a.copy() is a)
a.__init__(range(3))
a.append(a)
print(a)
a *= 0
print(a)


class Tagged(list):
    def __init__(self, items, tag):
        super().__init__(items)
        self.tag = tag

    def __iter__(self):
        return iter("own")


tagged = Tagged([1, 2], tag="t")
print(tagged, tagged.tag, type(tagged[:]), type(tagged + []), type(tagged * 1), list(tagged), tuple(tagged))


class Clearing:
    def __eq__(self, other):
        a.clear()
        return True

    def __index__(self):
        a.clear()
        return 1


for action in (lambda: a.remove(Clearing()), lambda: a.count(Clearing()), lambda: a[Clearing()], lambda: a[Clearing() :]):
    a = [1, 2, 3]
    show(action)
