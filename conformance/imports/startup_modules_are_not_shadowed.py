"""Files on sys.path do not hide the modules that are frozen, or loaded before the program starts."""
import sys

NAMES = "io os abc stat codecs encodings genericpath posixpath ntpath runpy _collections_abc colorsys".split()
for name in NAMES:
    with open(name + ".py", "w") as file:
        file.write("is_local = True")
sys.path.insert(0, "")

print("é".encode("cp1252"))
for name in NAMES:
    print(name, hasattr(__import__(name), "is_local"))
