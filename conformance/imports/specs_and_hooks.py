"""What importlib shows of modules that were imported before it, and hooks, zip files and namespace packages."""
import os
import sys

os.makedirs("early/sub")
os.makedirs("one/space")
os.makedirs("two/space")
for path, text in {
    "early/__init__.py": "",
    "early/late.py": "print(__spec__.name, __spec__.parent, __spec__._initializing, type(__loader__).__name__)",
    "one/space/a.py": "",
    "two/space/b.py": "",
    "counter.py": "count = globals().get('count', 0) + 1",
    "raises.py": "import early\n1 / 0",
}.items():
    with open(path, "w") as file:
        file.write(text)
sys.path[:0] = [os.getcwd(), "one", "two"]

import counter, early, early.late

print(early.late.__spec__._initializing, early.__spec__.submodule_search_locations is early.__path__)
print(early.__spec__.origin, early.__spec__.cached == early.__cached__, early.__loader__.name, early, sys)
print(sys.__spec__.origin, sys.__loader__.__name__, __spec__, type(__loader__).__name__)
print([finder.__name__ for finder in sys.meta_path[-3:]], len(sys.path_hooks))

import importlib
import importlib.util

print(importlib.reload(counter).count, importlib.import_module("..late", "early.sub").__name__)
import space.a, space.b

print(list(space.__path__), space.__file__, space.__spec__.origin)


class Finder:
    def find_spec(self, name, path, target=None):
        print("asked for", name, path)
        return importlib.util.spec_from_loader(name, self, is_package=True) if name.startswith("virtual") else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.answer = len(module.__name__)


sys.meta_path.insert(0, Finder())
from virtual.inner import answer

print(answer)
for name in ["raises", "nowhere"]:
    try:
        __import__(name)
    except Exception as error:
        entry, files = error.__traceback__, []
        while entry:
            files.append(os.path.basename(entry.tb_frame.f_code.co_filename))
            entry = entry.tb_next
        print(repr(error), files)
del sys.meta_path[0]

import zipfile

with zipfile.ZipFile("bundle.zip", "w") as bundle:
    bundle.writestr("zipped/__init__.py", "from .part import value")
    bundle.writestr("zipped/part.py", "value = 'from the zip'")
sys.path.append("bundle.zip")
import zipped

print(zipped.value, zipped.__file__, type(zipped.__loader__).__name__)

import py_compile

py_compile.compile("counter.py", "sourceless.pyc")
importlib.invalidate_caches()
import sourceless

print(sourceless.count, type(sourceless.__loader__).__name__)
