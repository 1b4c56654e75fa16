# pycore run --plugin ./saturate.so demo.py
# pycore run --opcodes stack --plugin ./saturate.so demo.py
SATURATE = True


def count(times: int) -> int:
    total = 0
    for _ in range(times):
        total += 1
    return total


print(200 + 100, count(100), count(100000), "a" + "b")
