# level: 1
def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


state = 20240229


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


def pick(choices):
    return choices[below(len(choices))]


def digest(results):
    return int.from_bytes(ascii(results).encode()) % (2**61 - 1)


import sys
import unicodedata

if unicodedata.unidata_version != "15.1.0":
    print("pycore: unsupported: this build took its Unicode tables from another version of Python", file=sys.stderr)
    sys.exit(69)

for database in (unicodedata, unicodedata.ucd_3_2_0):
    print(database.unidata_version)
    for c in "a(½²٣é\u0301ﬁ中\U00020000\U0001f600\ud800\U0010ffff\u2126\U0002f868":
        print(database.name(c, None), database.category(c), database.bidirectional(c), database.combining(c), end=" ")
        print(database.mirrored(c), database.east_asian_width(c), database.decomposition(c), end=" ")
        print(database.decimal(c, None), database.digit(c, None), database.numeric(c, None))
    marks = "aeoAé\u0301\u0323\u0327\u0308\u0344\u1100\u1161\u11a8각가ﬁ\u2126\u0958\u0b47\u0b3e\u1e9b\ufdfa"
    samples = ["".join(pick(marks) for _ in range(below(7))) for _ in range(100)]
    for form in ("NFC", "NFD", "NFKC", "NFKD"):
        print(form, digest([database.normalize(form, s) for s in samples]))
    for name in ("digit one", "HANGUL SYLLABLE GAG", "CJK UNIFIED IDEOGRAPH-4E2D", "LINE FEED", "KEYCAP DIGIT ONE", "", "ZZ"):
        show(lambda: database.lookup(name))

characters = [chr(code) for code in range(0, 0x20000, 257)]
names = [unicodedata.name(c, "") for c in characters]
print(digest(names), all(unicodedata.lookup(name) == c for name, c in zip(names, characters) if name))
print(digest([unicodedata.is_normalized("NFC", s) for s in samples]), ascii("\N{NBSP}\N{greek small letter pi}"))
show(
    lambda: unicodedata.name("\0"), lambda: unicodedata.digit("a"), lambda: unicodedata.numeric("a"),
    lambda: unicodedata.category("ab"), lambda: unicodedata.normalize("X", "a"), lambda: unicodedata.normalize("NFC", 1),
)
