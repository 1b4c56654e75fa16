# pycore run --plugin ./no_debug.so demo.py
# pycore run --plugin ./no_debug.so --opcodes stack demo.py
debug = print


def double(n: int) -> int:
    debug("doubling", n)
    return n * 2


print(double(21))
