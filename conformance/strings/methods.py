# level: 0
def show(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


for s in ("", "a", " Hello,  wörld \n", "aXbXXc", "€uro €", "𝔘ni\tcode\r\nx\x85y\u2028", "-12", "ǆ ß ΑΣ Σ İ"):
    print(ascii([s.lower(), s.upper(), s.title(), s.capitalize(), s.swapcase(), s.casefold()]))
    print(ascii([s.split(), s.rsplit(None, 1), s.split("X"), s.rsplit("X", 1), s.split(maxsplit=0), s.splitlines(True)]))
    print(ascii([s.strip(), s.lstrip("€ a"), s.rstrip("\n c"), s.partition(" "), s.rpartition("X"), s.splitlines()]))
    print(ascii([s.center(9, "€"), s.ljust(4), s.rjust(5, "0"), s.zfill(6), s.expandtabs(4), s.expandtabs(-1), s * 2]))
    print(ascii([s.replace("", "-", 3), s.replace("X", "€€"), s.replace("€", "e"), s[::-2], s[1:-1], list(s), repr(s)]))
    print([s.find(""), s.rfind(""), s.find("", 99), s.count(""), s.count("X", 2), s.startswith(("a", "€")), "c" in s])
    print(ascii([s.removeprefix("a"), s.removesuffix("€"), s.endswith("", 3), s.translate({32: None, 97: "äh", 88: 8364})]))
for s in ("", "a", "A", "ǅ", "Ab Cd", "AB1", "²", "٣", "½", " \x1c", "_x1", "1x", "\xa0", "é", "\ud800"):
    print(ascii(s), [name for name in dir(str) if name.startswith("is") and getattr(s, name)()])

print(repr("'"), repr('"'), repr("'\""), ascii(repr("\0\x7f\xa0\xe9\u200b\U000e0001\U0001f600\\")))
print(sorted(["b", "", "a\0", "a", "€", "é", "𝔘", "\uffff"]) == ["", "a", "a\0", "b", "é", "€", "\uffff", "𝔘"])
print("€a"[1:] == "a", hash("€ab"[1:]) == hash("ab"), "éa".replace("é", "").isascii(), hash(""), hash("ab") == hash(b"ab"))
print(str.maketrans("ab", "cd", "e"), str.maketrans({"a": 1, 2: None}), "-".join(map(str, range(3))), "x".join("a"))

grown = ""
for piece in ["ab", "é", "c" * 600, "€", "d", "𝔘", "e"]:
    kept = grown
    grown += piece
    grown += grown[:1]
    print(len(kept), len(grown), grown.isascii(), {grown: 1}["".join(list(grown))])


class Name(str):
    pass


name = Name("né€")
name.extra = 1
print([type(x).__name__ for x in (name[:], name + "", name * 1, name.strip(), str(name), name.replace("q", ""))])
print(name.extra, name == "né€", ascii(name.__getnewargs__()), type(iter("a")).__name__, type(iter("é")).__name__)
walker = iter("abc")
next(walker)
print(walker.__length_hint__(), walker.__reduce__()[1:], list(walker), walker.__reduce__()[1:])

show(
    lambda: "a"[1], lambda: "a"["0"], lambda: "a"[2**70], lambda: "a" + 1, lambda: 1 in "a", lambda: "a" < 1,
    lambda: "ab" * 2**62, lambda: "a" * 2**62, lambda: "a".find(1), lambda: "a".find("a", "b"), lambda: "a".index("b"),
    lambda: "a".split(""), lambda: "a".split(1), lambda: "a".partition(None), lambda: "a".strip(1),
    lambda: "a".startswith(1), lambda: "a".endswith(("b", 1)), lambda: "a".removeprefix(b"a"),
    lambda: "a".replace(1, "b"), lambda: "a".replace("a", None), lambda: "aa".replace("a", "b", count=1),
    lambda: "a".center(3, "ab"), lambda: "a".center(3, 1), lambda: "".join(1), lambda: "".join(["a", 1]),
    lambda: "a".translate({97: -1}), lambda: "a".translate({97: 1.0}), lambda: "ab".translate(["x"]),
    lambda: str.maketrans("a"), lambda: str.maketrans("a", "bc"), lambda: str.maketrans({"ab": 1}),
    lambda: str.maketrans(1, "a"), lambda: str.maketrans("a", 1), lambda: str(b"a", "ascii"), lambda: str("a", "ascii"),
    lambda: str(1, "ascii"), lambda: str(b"a", 1), lambda: str(errors="x"), lambda: "a".encode(None),
)
