# level: 1
"""Packages, relative imports and their errors, with nothing that looks at importlib."""
import posix
import sys


def write(path, text=""):
    parts = path.split("/")
    for depth in range(1, len(parts)):
        try:
            posix.mkdir("/".join(parts[:depth]))
        except FileExistsError:
            pass
    with open(path, "w") as file:
        file.write(text)


def attempt(source, names=None):
    try:
        exec(source, {"__name__": "probe", "__package__": ""} if names is None else names)
        print(source, "-> ok")
    except Exception as error:
        print(source, "->", type(error).__name__, error, getattr(error, "name", "-"))


write("shop/__init__.py", "print('shop', __name__, __package__)\n__all__ = ['cart', 'tax']\ntax = 7")
write("shop/cart.py", "from . import tax\nfrom .deep.item import price\nprint('cart', __package__, tax, price)")
write("shop/deep/__init__.py")
write("shop/deep/item.py", "from .. import tax as price\n_hidden = 1\nshown = 2")
write("shop/broken.py", "import absent_dependency")
write("shop/climber.py", "from ... import anything")
write("plain.py", "value = 1")
write("both.py", "kind = 'module'")
write("both/__init__.py", "kind = 'package'")
write("shadow/notes.txt")
write("shadow.py", "kind = 'module beats bare folder'")
write("swap.py", "import sys\nsys.modules[__name__] = 42")
write("vanish.py", "import sys\ndel sys.modules[__name__]")
write("hen.py", "import egg\nname = 'hen'")
write("egg.py", "from hen import name")
write("ring/__init__.py", "from . import left")
write("ring/left.py", "from . import right")
write("ring/right.py", "from . import left\nprint('partial', left.__name__)")
write("bad_all.py", "__all__ = ['a', 3]\na = 1")
write("typo.py", "def f(:\n")
write("latin.py", "# coding: latin-1\ntext = '\xe9'")
sys.path.insert(0, "")

names = {}
exec("from shop import *", names)
print(sorted(name for name in names if not name.startswith("__")))
names = {}
exec("from shop.deep.item import *", names)
print(sorted(name for name in names if not name.startswith("__")))
import both, latin, ring, shadow, shop.deep.item as item, swap

print(both.kind, shadow.kind, swap, item.__name__, item.__file__, sys.modules["shop"].__path__, ascii(latin.text))
print([name for name in sys.modules if name.startswith("shop")])
print(__import__("shop.deep").__name__, __import__("shop.deep", fromlist=["x"]).__name__)
print(__import__("deep.item", {"__package__": "shop"}, level=1).__name__)

sys.modules["blocked"] = None
for source in [
    "import absent", "import shop.absent", "import absent.child", "import plain.child", "from shop import absent",
    "from plain import absent", "from sys import absent", "from shop import broken", "import shop.climber",
    "from . import x", "import blocked", "import vanish", "import hen", "from bad_all import *", "import typo",
    "__import__('')", "__import__(3)", "__import__('x', level=-1)", "__import__('x', 3, level=1)",
    "__import__('shop', fromlist=[3])", "__import__('a/b')", "__import__('x', {'__package__': 3}, level=1)",
]:
    attempt(source)
print("hen" in sys.modules, "typo" in sys.modules, hasattr(sys.modules["shop"], "broken"))
attempt("import plain", {"__builtins__": {}})
attempt("from a.b import c", {"__builtins__": {"__import__": lambda name, _, __, *rest: print(name, rest) or 1 / 0}})
