# level: 2
import builtins
import os
import sys

print("__spec__" in globals(), "__loader__" in vars(), vars(builtins)["True"], vars(builtins)["False"])

os.mkdir("package")
for path in "lone.abi3.so", "package/__init__.py", "package/_speedups.abi3.so":
    with open(path, "w") as file:
        file.write("# Not a library.\n" * 10)
sys.path.insert(0, "")
for statement in (
    "import lone",
    "from package import _speedups",
    "import package._speedups",
    "import importlib; importlib.import_module('lone')",
    "import importlib; importlib.import_module('package.absent')",
):
    try:
        exec(statement)
    except ImportError as error:
        print(type(error).__name__, error.path and os.path.basename(error.path))
