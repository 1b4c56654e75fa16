# Changes to importlib's classes take effect, even when nothing has touched sys.meta_path.
import importlib.machinery
import os
import sys

sys.dont_write_bytecode = True
sys.path.insert(0, os.getcwd())
for name in "one", "two", "three", "four":
    with open(name + ".py", "w") as file:
        file.write("value = 'from the file'\n")

import one

print(one.value)

loader = importlib.machinery.SourceFileLoader
loader.source_to_code = lambda self, data, path: compile(data.replace(b"file", b"patch"), path, "exec")
import two

print(two.value)
del loader.source_to_code
import three

print(three.value)

finder = importlib.machinery.FileFinder
find_spec = finder.find_spec
finder.find_spec = lambda self, name, target=None: None if name == "four" else find_spec(self, name, target)
try:
    import four
except ImportError as error:
    print(error)
finder.find_spec = find_spec
import four

print(four.value, type(four.__loader__) is loader, one.__spec__.name, type(one.__spec__.loader).__name__)
print([getattr(each, "__name__", None) for each in sys.meta_path[-3:]], [each.__name__ for each in sys.path_hooks])
