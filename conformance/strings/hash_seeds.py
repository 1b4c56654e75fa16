import os
import subprocess
import sys

PROGRAM = """
print([hash("abcdefghijklmnopq"[:length]) % 1000 for length in range(18)], hash(b"\\xff"), hash("\\u20ac\\U0001f600"))
print(set("one two three four five six".split()))
"""
for seed in ("0", "42"):
    print(subprocess.check_output([sys.executable, "-c", PROGRAM], env=os.environ | {"PYTHONHASHSEED": seed}, text=True))
