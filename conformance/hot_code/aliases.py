# A value that is written under one name is seen at once under another.
class Plain:
    pass


view = Plain()
view.__dict__ = globals()
shared = 0


def through_view(n):
    global shared
    total = 0
    seen = view
    for i in range(n):
        total += seen.shared
        shared = i
        total += seen.shared
    return total


print(through_view(3000))
