# level: 0
# The MRO of random hierarchies, and what lookups find while the classes change.
state = 777


def pick(count):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return (state >> 8) % count


for trial in range(6):
    classes = [type("Root", (), {})]
    for number in range(12):
        bases = tuple(classes[pick(len(classes))] for _ in range(1 + pick(3)))
        try:
            classes.append(type(f"C{number}", bases, {}))
        except TypeError as error:
            print(error)
    print(" ".join(cls.__name__ for cls in classes[-1].__mro__))
    instances = [cls() for cls in classes]
    for step in range(150):
        cls = classes[pick(len(classes))]
        if "value" in vars(cls):
            del cls.value, cls.__int__
        else:
            cls.value, cls.__int__ = step, lambda self, step=step: step
        for instance in instances:
            owners = [vars(owner)["value"] for owner in type(instance).__mro__ if "value" in vars(owner)]
            assert (instance.value == int(instance) == owners[0]) if owners else not hasattr(instance, "value")
