"""Once importlib is loaded, every way of changing its finders takes effect, and specs are as it makes them."""
import importlib.machinery as machinery
import os
import sys
import tempfile

with tempfile.TemporaryDirectory() as folder:
    os.mkdir(folder + "/pack")
    for name in ["one.py", "two.py", "three.py", "four.py", "four.text", "pack/__init__.py", "pack/part.py"]:
        with open(f"{folder}/{name}", "w") as file:
            file.write(f"source = {name!r}\nwas_initializing = __spec__._initializing\n")
    sys.path.insert(0, folder)
    sys.dont_write_bytecode = True

    import one, pack.part

    print(type(sys.path_importer_cache[folder]).__name__, folder + "/pack" in sys.path_importer_cache)
    for module in (one, pack, pack.part):
        spec = module.__spec__
        print(spec == machinery.PathFinder.find_spec(spec.name, pack.__path__ if "." in spec.name else None))
        print(spec.parent, spec.has_location, spec.cached == module.__cached__, module.was_initializing)

    standard, sys.path = sys.path, [folder]
    sys.path_importer_cache[folder] = None
    try:
        import three
    except ImportError as error:
        print(error)
    sys.path_importer_cache[folder] = machinery.FileFinder(folder, (machinery.SourceFileLoader, [".text"]))
    import four

    print(four.source)
    del sys.path_importer_cache[folder]
    original = machinery.FileFinder.find_spec
    machinery.FileFinder.find_spec = lambda self, name, target=None: print("asked for", name) or original(self, name)
    import two

    machinery.FileFinder.find_spec = original
    sys.path = standard
