"""A cache file is used while it is fresh, and replaced when it is stale or its header is damaged."""
import os
import sys

sys.dont_write_bytecode = False
sys.path.insert(0, os.getcwd())


def write(path, contents, time=1_000_000):
    with open(path, "wb") as file:
        file.write(contents)
    os.utime(path, (time, time))


def load():
    sys.modules.pop("cached", None)
    return __import__("cached")


write("cached.py", b"value = 1")
cache = load().__cached__
print(os.path.basename(cache) == f"cached.{sys.implementation.cache_tag}.pyc", os.path.exists(cache))
write("cached.py", b"value = 2")
print("same time and size:", load().value)
write("cached.py", b"value = 3", time=2_000_000)
print("newer:", load().value)
write("cached.py", b"value = 44", time=2_000_000)
print("longer:", load().value)
with open(cache, "rb") as file:
    good = file.read()
for damaged in [b"", good[:10], b"XXXX" + good[4:], good[:4] + b"\xff" + good[5:]]:
    write(cache, damaged)
    print(load().value, os.path.getsize(cache) > 16)

import py_compile

for mode in py_compile.PycInvalidationMode:
    write("cached.py", b"value = 5")
    py_compile.compile("cached.py", invalidation_mode=mode)
    write("cached.py", b"value = 6")
    print(mode.name, load().value)

os.remove(cache)
sys.dont_write_bytecode = True
print(load().value, os.path.exists(cache))
sys.dont_write_bytecode = False
sys.pycache_prefix = os.path.abspath("elsewhere")
print(load().__cached__.startswith(sys.pycache_prefix), os.path.exists(load().__cached__), os.path.exists(cache))
