"""What is there from the start stays available when the path is empty and a finder refuses everything."""
import sys


class Refuser:
    def find_spec(self, name, path=None, target=None):
        raise ImportError("refused " + name)


sys.path.clear()
sys.meta_path.insert(0, Refuser())

for name in "os io time marshal _thread _weakref codecs colorsys".split():
    try:
        print(__import__(name).__name__)
    except ImportError as error:
        print(error)
print(sys.modules["codecs"].lookup("utf-8").name)
print(type(compile("1", "", "eval", 0x400)).__name__)


def generic[T](): ...


print(generic.__type_params__)

del sys.modules["marshal"]
try:
    import marshal
except ImportError as error:
    print(error)
