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


import _csv


class Echo:
    def write(self, line):
        return line


row = ["a", "", None, 1.5, 'q"q', "x,y", "l\nm", " é\\"]
for quoting in range(6):
    show(lambda: _csv.writer(Echo(), quoting=quoting, escapechar="\\").writerow(row))
    show(lambda: _csv.writer(Echo(), quoting=quoting).writerow([None]))
    show(lambda: list(_csv.reader(['1,"2",,""', "", '"a\n', 'b""c"\r\n'], quoting=quoting)))

results = []
for _ in range(300):
    lines = ["".join(pick('a1,,""\\ \n') for _ in range(below(7))) for _ in range(below(3) + 1)]
    settings = dict(quoting=pick([0, 1, 3, 5]), escapechar=pick([None, "\\"]), doublequote=below(2))
    settings.update(skipinitialspace=below(2), strict=below(2))
    for action in (lambda: list(_csv.reader(lines, **settings)), lambda: _csv.writer(Echo(), **settings).writerow(lines)):
        try:
            results.append(action())
        except _csv.Error as error:
            results.append(str(error))
print(digest(results))

_csv.register_dialect("bars", delimiter="|", lineterminator="$")
_csv.field_size_limit(3)
show(
    _csv.list_dialects, lambda: _csv.writer(Echo(), "bars", quotechar="'").writerow(["a|", "b"]),
    lambda: _csv.get_dialect("absent"), lambda: next(_csv.reader(["long"])), lambda: next(_csv.reader([b"a"])),
    lambda: _csv.writer(1), lambda: _csv.writer(Echo()).writerow(1), lambda: _csv.Dialect(delimiter="ab"),
    lambda: _csv.Dialect(quotechar=1), lambda: _csv.Dialect(quotechar=","), lambda: _csv.Dialect(quoting=9),
    lambda: _csv.Dialect(escapechar="\n"), lambda: _csv.Dialect(quotechar=None).quoting,
)
