# level: 2
import codecs
import io
import sys
import zlib

sys.path.append(sys.path[0] + "/../_support")
from preamble import below, pick, show_ascii

NAMES = """big5 big5hkscs cp932 cp949 cp950 euc_jis_2004 euc_jisx0213 euc_jp euc_kr gb18030 gb2312 gbk hz iso2022_jp
iso2022_jp_1 iso2022_jp_2 iso2022_jp_2004 iso2022_jp_3 iso2022_jp_ext iso2022_kr johab shift_jis shift_jis_2004
shift_jisx0213""".split()
ROUNDS = int(sys.argv[1]) if sys.argv[1:] else 40
EVERY_CHARACTER = "".join(map(chr, [*range(1, 0x10010), *range(0x20000, 0x2A700), 0x10FFFF]))
EVERY_PAIR = b"".join(bytes([first, second, 10]) for first in range(0x80, 0x100) for second in range(0x20, 0x100))
CHARACTERS = "a~\n\\\xa5\xca\xe6\xea\u0300\u0304\u030c\u02e5\u02e9\u304b\u309a\u3042\uff71\u4e00\u9b1d\uac00\uac02\u03b1\U00020b9f\ud800"
PIECES = b"""\x1b \x1b$B \x1b(B \x1b$)C \x1b$(D \x1b$(Q \x1b$(P \x1b(J \x1b(I \x1b.A \x1b.F \x1bN \x1b&@ \x1b$A \x1b( \x0e \x0f ~ ~{ ~}
0 0! $" !! A z \xa4\xd4 \xa4\xa1 \xa4\xbf \x81 \x810 \x845 \x8e \x8f \xa1 \xb0\xa1 \x88b \xfe \xff""".split() + [b"\n", b" "]


def checksum(value):
    return zlib.crc32(value if isinstance(value, bytes) else ascii(value).encode())


def outcome(action, *args):
    try:
        return action(*args)
    except UnicodeError as error:
        return error.encoding, error.object, error.start, error.end, error.reason


def random_trial(name):
    errors = pick(["strict", "replace", "ignore", "backslashreplace"])
    encoder, decoder = codecs.getincrementalencoder(name)(errors), codecs.getincrementaldecoder(name)(errors)
    for _ in range(3):
        text = "".join(pick(CHARACTERS) for _ in range(below(4)))
        data = b"".join(pick(PIECES) for _ in range(below(5)))
        is_final = below(4) == 0
        yield text, outcome(text.encode, name, errors), outcome(encoder.encode, text, is_final), encoder.getstate()
        yield data, outcome(data.decode, name, errors), outcome(decoder.decode, data, is_final), decoder.getstate()
        encoder.setstate(encoder.getstate())
        decoder.setstate(decoder.getstate())


for name in NAMES:
    encoded = EVERY_CHARACTER.encode(name, "ignore")
    decoded = encoded.decode(name, "replace") + EVERY_PAIR.decode(name, "replace")
    trials = [step for _ in range(ROUNDS) for step in random_trial(name)]
    print(name, len(encoded), checksum(encoded), checksum(decoded.encode()), checksum(trials))
    if sys.argv[2:]:
        print(*map(ascii, trials), sep="\n")

TEXT = "\u65e5\u672c\n\u8a9e abc\n\u304b"
for name in "shift_jis", "iso2022_jp", "euc_jis_2004", "gb18030":
    stream = io.BytesIO()
    writer = codecs.getwriter(name)(stream)
    writer.writelines(TEXT)
    writer.reset()
    stream.seek(0)
    reader = codecs.getreader(name)(stream)
    print(ascii([stream.getvalue(), reader.read(1), reader.readline(), reader.readlines(), reader.errors]))
    file = io.TextIOWrapper(io.BytesIO(TEXT.encode(name)), name)
    file.read(1)
    place = file.tell()
    print(place, ascii(file.read()), file.seek(place), ascii(file.readline()))

codecs.register_error("unencodable", lambda error: ("\u0e01", error.end))
codecs.register_error("astray", lambda error: ("", 99))
show_ascii(
    lambda: "\u0e01".encode("gbk", "unencodable"),
    lambda: "\u0e01".encode("gbk", "astray"),
    lambda: "\u4e00\u0e01".encode("hz", "xmlcharrefreplace"),
    lambda: b"\xff".decode("gbk", "astray"),
    lambda: b"\x81".decode("gbk", "surrogateescape"),
    lambda: codecs.getincrementaldecoder("iso2022_jp")().decode(b"\x1b$" + b"!" * 9),
    lambda: codecs.getincrementaldecoder("gbk")().setstate((b"123456789", 0)),
    lambda: codecs.getincrementaldecoder("gbk")().setstate((1, 0)),
    lambda: codecs.getincrementalencoder("gbk")().setstate(9),
    lambda: setattr(codecs.getincrementalencoder("gbk")(), "errors", 1),
    lambda: codecs.getreader("gbk")(io.StringIO("a")).read(),
)
