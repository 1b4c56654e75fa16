# level: 0
# Random attribute operations must act as the same operations on a dict do, whatever the object's storage.
state = 12345


def pick(count):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return (state >> 8) % count


class Empty:
    pass


class Roomy:
    def fill(self):
        self.n0 = self.n1 = self.n2 = self.n3 = self.n4 = self.n5 = self.n6 = 0


class Number(int):
    pass


class Items(list):
    pass


checksum = 0
for trial in range(300):
    subject = (Empty, Roomy, Number, Items, ValueError)[pick(5)]()
    model = {}
    name_count = (3, 8, 50)[pick(3)]
    for step in range(40):
        name, action = f"n{pick(name_count)}", pick(40)
        if action < 22:
            setattr(subject, name, step)
            model[name] = step
        elif action < 30 and name in model:
            delattr(subject, name)
            del model[name]
        elif action == 30:
            subject.__dict__[name] = model[name] = -step
        elif action == 31 and type(subject) in (Empty, Roomy):
            subject.__class__ = (Empty, Roomy)[pick(2)]
        elif action == 32:
            subject.__dict__ = dict(model)
        assert getattr(subject, name, None) == model.get(name)
    assert list(vars(subject).items()) == list(model.items())
    checksum = (checksum * 31 + sum(model.values())) % 1000003
print(checksum)
