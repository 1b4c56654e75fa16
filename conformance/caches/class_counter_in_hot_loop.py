# level: 0
# A class attribute that is reassigned while caches refer to it, and that then turns into other kinds of attribute.
class Data:
    def __get__(self, instance, owner):
        return "descriptor"

    def __set__(self, instance, value):
        pass


class Plain:
    def __repr__(self):
        return "plain"


class Base:
    count = 0


class Derived(Base):
    pass


def read(instance):
    return instance.count, Derived.count


bare, shadowing = Derived(), Derived()
shadowing.count = "own"
total = 0
for turn in range(200):
    Base.count += 1
    total += sum(read(bare)) + len(shadowing.count)
    if turn % 20 == 0:
        setattr(Base, f"filler{turn}", turn)
print(total)

for value in ("text", Plain(), Data(), 5, property(lambda self: "property"), Plain()):
    Base.count = value
    print({(str(bare.count), shadowing.count) for _ in range(50)})
for turn in range(100):
    if turn == 50:
        Plain.__get__, Plain.__set__ = Data.__get__, Data.__set__
    last = read(bare), shadowing.count
print(last)
