import random
import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import attempt

for seed in (0, 1, -1, 2**32, 2**200 + 5, 1.5, "text", b"bytes"):
    source = random.Random(seed)
    print(source.random(), [source.getrandbits(bits) for bits in (0, 1, 32, 33, 64, 65, 200)])
state = source.getstate()
print(sum(source.random() for _ in range(2000)))
source.setstate(state)
items = list(range(10))
source.shuffle(items)
print(items, source.sample(range(100), 3), source.randint(1, 6), source.gauss(), source.choices("abc", k=4), source.randbytes(3))
attempt(source.getrandbits, -1)
attempt(source.setstate, (3, (1, 2), None))
attempt(source.setstate, (3, (0,) * 624 + (625,), None))
