# level: 0
state = 20240229


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


def pick(choices):
    return choices[below(len(choices))]


def digest(results):
    return int.from_bytes(ascii(results).encode()) % (2**61 - 1)


def text(alphabet, limit):
    return "".join(pick(alphabet) for _ in range(below(limit)))


def probe(haystack, needle, other, start, stop):
    found = [haystack.find(needle, start, stop), haystack.rfind(needle, start, stop), haystack.count(needle, start, stop)]
    found += [haystack.startswith(needle, start, stop), haystack.endswith(needle, start, stop), needle in haystack]
    found += [haystack.replace(needle, other, start), haystack.strip(needle), haystack.rsplit(None, start)]
    if needle:
        found += [haystack.split(needle, start), haystack.rsplit(needle, start), haystack.rpartition(needle)]
    return found + [haystack[start:stop:start or None], haystack < needle, haystack.title(), haystack.center(stop)]


for alphabet in ("ab", "aab ", "aé ", "a€é", "a𝔘€ "):
    results = []
    for _ in range(60):
        strings = text(alphabet, 50), text(alphabet, 5), text(alphabet, 3)
        bounds = below(12) - 4, below(70) - 15
        results.append(probe(*strings, *bounds))
        results.append(probe(*[pick([bytes, bytearray])(s, "utf-8") for s in strings], *bounds))
    print(ascii(alphabet), digest(results))

# Nearly matching everywhere must not take quadratic time.
for a, b in ("ab", "€b", "𝔘€"):
    needle = a * 3000 + b + a * 3000
    haystack = a * 20000 + needle + a * 20000
    print(haystack.find(needle), haystack.rfind(needle), haystack.count(needle), (a * 20000).find(needle))
