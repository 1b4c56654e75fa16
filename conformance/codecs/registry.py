import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show_ascii as show

import codecs


def search(name):
    print("searching", name)
    if name == "my_codec":
        return codecs.CodecInfo(lambda text: (text[::-1].encode(), len(text)), lambda data: 1 / 0)
    return {"short": (1, 2), "wrong": (lambda text: (text, 0), lambda data: 5, None, None)}.get(name)


codecs.register(search)
show(
    lambda: "abc".encode("My Codec"), lambda: "de".encode("my-codec"), lambda: codecs.lookup("short"),
    lambda: "a".encode("wrong"), lambda: b"a".decode("wrong"), lambda: "a".encode("absent"), lambda: "a".encode("rot13"),
    lambda: codecs.encode("a", "rot13"), lambda: codecs.decode(b"61", "hex"), lambda: codecs.lookup("UTF8").name,
    lambda: codecs.register(1), lambda: codecs.lookup_error("absent"), lambda: "é".encode("ascii", "absent"),
)
try:
    b"a".decode("my_codec")
except ZeroDivisionError as error:
    print(error.__notes__)
codecs.unregister(search)
show(lambda: codecs.lookup("my_codec"))

for answer in (("<>", 2), (b"!", -1), ("é", 2), ("x", 9), ("x",), None):
    codecs.register_error("mine", lambda error: answer)
    show(*[lambda name=name: "a\ud800b".encode(name, "mine") for name in ("latin-1", "utf-8", "utf-16-le", "cp1252")])
    show(lambda: b"a\xffb".decode("utf-8", "mine"))

show(
    lambda: codecs.utf_16_ex_decode(b"\xfe\xff\0a\0"), lambda: codecs.utf_8_decode(b"a\xe2\x82"),
    lambda: codecs.escape_decode(rb"\x41\101\n"), lambda: codecs.escape_decode(rb"\x4"), lambda: codecs.escape_encode(b"'\0"),
    lambda: codecs.charmap_decode(b"\0\1\2", "replace", {0: "ab", 1: 99}), lambda: codecs.charmap_encode("a", None, {97: 256}),
    lambda: codecs.charmap_encode("ba", None, codecs.charmap_build("ab")), lambda: codecs.readbuffer_encode("é"),
    lambda: codecs.replace_errors(UnicodeTranslateError("abc", 0, 2, "")), lambda: codecs.ignore_errors(ValueError()),
    lambda: "bücher.example".encode("idna"), lambda: "é".encode("utf-8-sig"),
)
