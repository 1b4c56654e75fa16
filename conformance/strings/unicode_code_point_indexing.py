# level: 0
# Checks that strings index, search, pad and order by code point, and map case in full.
def show(*values):
    print(*[ascii(value) for value in values])

for wide in ("x", "\xe9", "\u20ac", "\U0001f40d", "\ud83d"):
    text = "a" + wide + "b" + wide * 2 + "c"
    show(len(text), text.find("b"), text.rindex(wide), text.find(wide, 2), text.count(""))
    show(text[3], text[::-2], text[-3:-1], text.split(wide), text.rpartition(wide))
    show(text.center(9, wide), f"{text:>8.4}", "%-3s|" % wide, text.replace(wide, "", 2))
    narrow = text.replace(wide, "")
    show(narrow == "abc", {"abc": 1}.get(narrow), narrow.isascii(), text.startswith("b", 2))

halves = "\ud83d" + "\udc0d"
show(len(halves), halves == "\U0001f40d", [hex(ord(c)) for c in halves])
show(sorted(["\U00010000", "\uffff", "\ud800", "\xff", "z", "\u0100"]))

for word in ("stra\xdfe", "\u0130zmir", "\u039f\u0394\u039f\u03a3 \u03a3", "\ufb01n", "\u01c6em", "\U00010428x"):
    show(word.upper(), word.lower(), word.title(), word.casefold(), word.swapcase())

for char in "7\xb2\u0663\xbd\u4e09\x1c\x85\u200b":
    show(char, char.isdecimal(), char.isdigit(), char.isnumeric(), char.isspace(), char.isprintable())

show("a\x0bb\x1cc\x85d\u2028e\r\nf".splitlines(), "\u3000a\xa0b\u200bc".split())
show(int("\u0664\u0662"), float("\uff11.\uff15"), repr("\xe9\xad\u0301\U000e0001'"))
