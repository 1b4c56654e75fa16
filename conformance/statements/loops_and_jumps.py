# level: 0
class Loud:
    def __init__(self, name, count):
        self.name, self.left = name, count

    def __iter__(self):
        return self

    def __next__(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        return self.left

    def __del__(self):
        print("freed", self.name)


def search(wanted):
    for outer in Loud("outer", 3):
        for inner in Loud("inner", 3):
            if inner == 1:
                continue
            if (outer, inner) == wanted:
                break
            if wanted == "return":
                return outer, inner
        else:
            print("inner exhausted")
            continue
        print("found")
        break
    else:
        print("outer exhausted")
    return "end"


for wanted in (1, 0), "return", None:
    print(search(wanted))

count = 0
while print("test", count) or count < 4:
    count += 1
    if count == 2:
        continue
    print("body", count)
else:
    print("else")

while True:
    count -= 1
    if count < 2:
        break
else:
    print("never")
while 0:
    print("never")
else:
    print("else of a loop that never ran", count)

for first, (second, *rest) in [(1, "ab"), (2, "cde")]:
    print(first, second, rest)
slots = [0, 0]
for slots[0], slots[1] in zip("ab", "cd"):
    print(slots)
for item in *range(2), *"x":
    pass
print(item)


def grade(score):
    if score > 90:
        return "a"
    elif 80 < score <= 90:
        pass
    elif not score:
        return "none"
    elif score is None or score in {1, 2} and score not in [2]:
        return "low"
    else:
        return "other"


print([grade(score) for score in (95, 85, 0, 1, 2)])

source = "def pick(n):\n    if n == 0: return 0\n" + "".join(f"    elif n == {n}: return {-n}\n" for n in range(1, 900))
exec(source)
print(pick(899), pick(900))
