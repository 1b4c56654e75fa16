"""A folder in which many searches have failed is still searched for what is put there afterwards."""

import importlib
import os
import sys
import tempfile


def attempt(name: str) -> object:
    try:
        return __import__(name).value
    except ImportError as error:
        return error


with tempfile.TemporaryDirectory() as folder:
    sys.path.insert(0, folder)
    os.mkdir(os.path.join(folder, "late_package"))
    os.utime(folder, (0, 0))
    for number in range(6):
        print(attempt(f"late_{number}"))
    for number, path in enumerate(["late_0.py", "late_package/__init__.py"]):
        with open(os.path.join(folder, path), "w") as file:
            file.write(f"value = {number}\n")
    os.utime(folder, (0, 0))
    importlib.invalidate_caches()
    for name in "late_0", "late_package", "late", "late_1":
        print(attempt(name))
