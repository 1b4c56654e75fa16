# level: 0
# Checks that attribute reads and method calls in a hot loop see each change to classes and instances at once.
class Root:
    level = "root"
    def name(self):
        return "Root.name"

class Other:
    level = "other"
    def name(self):
        return "Other.name"

class Middle(Root):
    pass

class Leaf(Middle):
    pass

class Marker:
    def __repr__(self):
        return "marker"

item = Leaf()
item.extra = 0
changes = [
    lambda: setattr(Root, "name", lambda self: "patched"),
    lambda: setattr(Middle, "level", "middle"),
    lambda: setattr(item, "name", lambda: "instance"),
    lambda: delattr(item, "name"),
    lambda: setattr(Middle, "__bases__", (Other,)),
    lambda: item.__dict__.update(level="own"),
    lambda: setattr(Leaf, "level", Marker()),
    lambda: setattr(Marker, "__get__", lambda self, obj, owner: "descriptor"),
    lambda: setattr(Marker, "__set__", lambda self, obj, value: None),
    lambda: delattr(Marker, "__set__"),
    lambda: setattr(item, "__dict__", {"extra": 1}),
    lambda: delattr(Marker, "__get__"),
    lambda: setattr(item, "__class__", Root),
    lambda: setattr(Root, "name", classmethod(lambda cls: cls.__name__)),
]

def run():
    last = None
    for i in range(20000 + 3000 * len(changes)):
        if i >= 20000 and i % 3000 == 2000:
            changes[(i - 20000) // 3000]()
        seen = (item.level, item.name(), item.extra, isinstance(item, Root))
        if seen != last:
            print(i, seen)
            last = seen

run()
