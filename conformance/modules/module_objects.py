import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show as attempt

import sys
import types

module = types.ModuleType("sample", "Its docstring.")
print(module, vars(module), dir(module), module.__annotations__)
attempt(lambda: module.absent)
attempt(lambda: setattr(module, "__dict__", {}))
module.__getattr__ = lambda name: name.upper() if name == "lazy" else getattr(0, name)
module.__dir__ = lambda: ["b", "a"]
module.__file__ = "sample.py"
print(module.lazy, dir(module), hasattr(module, "absent"), module, sys)
bare = types.ModuleType.__new__(types.ModuleType)
print(bare, vars(bare))
attempt(lambda: bare.absent)
attempt(lambda: types.ModuleType(1))
