# The views of a dict are live, and those of keys and items act as sets.
# level: 0
def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


d = {1: "a", 2: "b"}
keys, values, items = d.keys(), d.values(), d.items()
d[3] = []
for view in (keys, values, items):
    print(view, len(view), list(reversed(view)), type(iter(view)).__name__, type(reversed(view)).__name__, view.mapping)
    show(type(view), lambda: hash(view) is None, lambda: iter(view).__reduce__()[1], lambda: view == view)
show(
    lambda: 1 in keys,
    lambda: [] in values,
    lambda: (3, []) in items,
    lambda: [1, "a"] in items,
    lambda: (1, 2, 3) in items,
    lambda: ([], 1) in items,
)
show(
    lambda: keys & [2, 9],
    lambda: {2, 9} & keys,
    lambda: keys | (9,),
    lambda: [9, 1] - keys,
    lambda: keys - {1},
    lambda: keys ^ {1, 9},
    lambda: keys & 1,
    lambda: values | {1},
)
show(
    lambda: keys == {1, 2, 3},
    lambda: {1} < keys,
    lambda: keys <= {1},
    lambda: keys != [1, 2, 3],
    lambda: keys < [1],
    lambda: keys >= {1: 0}.keys(),
)
show(
    lambda: keys.isdisjoint([9]),
    lambda: keys.isdisjoint({1}),
    lambda: items.isdisjoint(items),
    lambda: items | set(),
    lambda: items & {(1, "a")},
)
show(lambda: items ^ {1: "a", 3: []}.items(), lambda: items == dict(d).items())
d[3] = values
print(values)
