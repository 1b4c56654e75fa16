import copy
import re

pattern = re.compile(r"(?P<word>\w+)(-(\d+))?", re.I | re.X)
match = pattern.search("  héllo-42 x", 1, 11)
print(pattern, pattern.groups, dict(pattern.groupindex), pattern == copy.copy(pattern), re.compile(b"a", re.L), match)
print(match.group(0, "word", 3), match[2], match.groups(), match.groupdict(), match.regs, match.lastindex, match.lastgroup)
print(match.pos, match.endpos, match.span("word"), match.expand(r"\3\g<word>\n"), pattern.match("a").groups("none"))
print(re.findall(r"a|(b)", "ab"), re.findall(r"(a)(b)?", "aab"), re.findall(r"\b|\w+", "a bc"), re.findall(b".", bytearray(b"ab")))
print(re.split(r"(,)|;", "a,b;c"), re.split(r"\b", "a b"), re.split("x*", "axb"), re.split(",", "a,b,c", maxsplit=1))
print(re.sub("x*", "-", "abxd"), re.subn("(a)|b", r"[\1]", "abc"), re.sub("a", lambda m: None, "bab"), re.sub(b"a", b"\\0", memoryview(b"ba")))
print(re.sub("a", "Ж", "aaa", count=2), re.match(r"(?i)(ſ)\1", "sS"), re.match(r"(?i)[k-l]", "\u212a"), re.search("😀+", "a😀😀"))
print(re.compile("^a").search("ba", 1), re.compile("(?<=b)a$").match("bac", 1, 2), re.match(r"a*+a|(?>a|ab)c", "abc"))
scanner = re.compile(r"\d*").scanner("12a")
print([scanner.match() for _ in range(4)])
print(re.Scanner([(r"\d+", lambda _, text: int(text)), (r" ", None)]).scan("1 22 x"))
print(re.match("(?:a|b)*c", "ab" * 20000 + "c").end(), re.match("(.)*?z", "a" * 20000 + "z").span(1))

data = bytearray(b"aa")
matches = re.finditer(b"a", data)
for attempt in [
    lambda: data.clear(), lambda: match.group(9), lambda: match["nothing"], lambda: pattern.match(b"a"), lambda: pattern.match(1),
    lambda: re.match(b"a", "a"), lambda: re.sub("a", lambda m: 1, "ba"), lambda: re.sub("a", b"b", "a"), lambda: re.Match(),
]:
    try:
        attempt()
    except (BufferError, IndexError, TypeError) as error:
        print(type(error).__name__, error)
