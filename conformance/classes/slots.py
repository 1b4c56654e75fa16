# level: 0
def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Point:
    __slots__ = ("y", "x", "__hidden")


class Wider(Point):
    __slots__ = "z"


class Open(Point):
    pass


class Text(str):
    __slots__ = ("origin",)


point = Wider()
point.x, point.z = 1, 3
print(point.x, point.z, Point.x, type(Point.x), Point._Point__hidden.__qualname__, Point.x.__objclass__)
attempt(lambda: point.y)
attempt(lambda: delattr(point, "y"))
attempt(lambda: setattr(point, "w", 0))
attempt(lambda: point.__dict__)
attempt(lambda: Point.x.__get__(5))
attempt(lambda: Wider.z.__set__(Point(), 5))
del point.x
print(hasattr(point, "x"), point.__getstate__())

mixed = Open()
mixed.x, mixed.w = 1, 2
print(vars(mixed), mixed.__getstate__(), mixed.__weakref__)
for length in range(0, 20, 3):
    text = Text("é" * length)
    text.origin = length
    print(len(text), text.origin, end=" ")
print()

for base, body in [(object, {"__slots__": [1]}), (object, {"__slots__": ["a b"]}), (object, {"__slots__": 5}),
                   (object, {"__slots__": "a", "a": 1}), (int, {"__slots__": "a"}), (tuple, {"__slots__": ()}),
                   (Open, {"__slots__": "__dict__"}), (Open, {"__slots__": "__weakref__"}),
                   (object, {"__slots__": ["__dict__", "__weakref__"]})]:
    attempt(lambda: sorted(vars(type("C", (base,), body))))
attempt(lambda: type("C", (Point, type("Other", (), {"__slots__": "q"})), {}))
