# What finalizers can still do once modules are being torn down.
import codecs
import logging
import os
import sys
import tempfile
import warnings

descriptor, path = tempfile.mkstemp()
os.close(descriptor)
handler = logging.FileHandler(path, delay=True)


def write_and_read(encoding, open=open):
    with open(path, "w", encoding=encoding) as file:
        file.write("saved")
    with open(path, encoding=encoding) as file:
        return file.read()


def generic():
    def identity[T](value: T): ...

    return identity.__type_params__


def log(open=open):
    handler.emit(logging.makeLogRecord({"msg": " and logged"}))
    handler.close()
    with open(path) as file:
        return file.read()


class Exporter:
    def __buffer__(self, flags):
        return memoryview(b"abc")


CASES = {
    "default encoding": lambda: write_and_read(None),
    "utf-8": lambda: write_and_read("utf-8"),
    "binary": lambda open=open: open(path, "rb").read(),
    "error handler": lambda open=open: open(path, errors="replace").read(),
    "open by name": lambda: open(path),
    "warning": lambda truth=True: ~truth,
    "buffer": lambda: bytes(Exporter()),
    "type parameter": generic,
    "codec": lambda: codecs.lookup("utf-8").name,
    "unused codec": lambda: "a".encode("cp1252"),
    "delayed log": log,
    "tree": lambda: type(compile("1", "", "eval", 0x400)).__name__,
    "import": lambda: __import__("time"),
}


class Late:
    def __del__(self, remove=os.remove):
        print("importing has ended:", sys.meta_path is None)
        for name, case in CASES.items():
            try:
                print(name, "->", case())
            except Exception as error:
                print(name, "raises", repr(error))
        remove(path)


warnings.simplefilter("ignore")
late = Late()
