import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import below, digest, pick, show_ascii as show

import codecs
import warnings

warnings.simplefilter("ignore")
ENCODINGS = "ascii latin-1 utf-8 utf-7 utf-16 utf-16-be utf-32 utf-32-be unicode_escape raw_unicode_escape cp1252".split()
HANDLERS = "strict ignore replace backslashreplace xmlcharrefreplace namereplace surrogateescape surrogatepass".split()
PIECES = b"a - + 2AA 3A \\ \\u \\x4 \\U0011 00 \\N{ DASH} \\47 \0 \0\0 \x81 \xa9 \xc3 \xd8 \xdc \xe2\x82 \xed\xa0 \xf0\x9f \xff\xfe"


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except UnicodeError as error:
        return str(error)


for encoding in ENCODINGS:
    show(*[lambda handler=handler: "a+é€\udc80\ud800𝔘\\\n".encode(encoding, handler) for handler in HANDLERS])
    results = []
    for _ in range(60):
        data = b"".join(pick(PIECES.split()) for _ in range(below(7)))
        handler = pick(HANDLERS[:4] + HANDLERS[6:])
        results.append(attempt(data.decode, encoding, handler))
        results.append(attempt(codecs.getincrementaldecoder(encoding)(handler).decode, data))
    print(encoding, digest(results))
