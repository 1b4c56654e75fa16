# level: 1
# Code objects that a program rebuilds still run, whatever their bodies hold.
import marshal


def body(items, *rest, flag=True, **named):
    total = [a * b for a, b in enumerate(items) if flag]
    try:
        with memoryview(b"ab") as view:
            first, *others = view
            del flag
            total.append(first // len(rest))
    except ZeroDivisionError as error:
        total.append(type(error).__name__)
    finally:
        total.extend(sorted(named, key=lambda name: (name, first)))

    def pairs():
        yield from zip(total, others)

    match list(pairs()):
        case [(_, last)]:
            return total, last


for code in body.__code__.replace(co_name="renamed"), marshal.loads(marshal.dumps(body.__code__)):
    body.__code__ = code
    print(body([3, 4], z=1), body([], 2))
