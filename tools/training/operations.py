"""Runs each common operation many times, for profile-guided optimisation. No benchmark is trained on."""

SET_UP = """
import bisect, collections, functools, heapq, io, itertools, json, math, operator, re, struct, _random, _thread

class Item:
    shared = 3
    def __init__(self, x, y=0): self.x = x; self.y = y
    def __repr__(self): return "Item"
    def __add__(self, other): return self
    def __rmul__(self, other): return self
    def __neg__(self): return self
    def __lt__(self, other): return self.x < other.x
    def __eq__(self, other): return self.x == other.x
    def __hash__(self): return self.x
    def __len__(self): return 1
    def __getitem__(self, key): return key
    def __setitem__(self, key, value): pass
    def __contains__(self, key): return True
    def __iter__(self): return count_to(3)
    def __call__(self, value): return value
    def __enter__(self): return self
    def __exit__(self, *details): pass
    def method(self, value): return value
    size = property(lambda self: self.x)
    make = classmethod(lambda cls, x: cls(x))

class Derived(Item):
    def __init__(self, x): super().__init__(x); self.z = [x]

class Countdown:
    __slots__ = ("left",)
    def __init__(self): self.left = 4
    def __iter__(self): return self
    def __next__(self):
        self.left -= 1
        if not self.left: raise StopIteration
        return self.left

def pair(a, b=1, *, c=2): return a
def rest(*values, **named): return values
def count_to(n): yield from range(n)
def echo():
    value = None
    while True: value = yield value
async def answer(value): return value
async def ask(value): return await answer(value)
def finish(coroutine):
    try: coroutine.send(None)
    except StopIteration as stop: return stop.value
def attempt(action, value):
    try: return action(value)
    except (KeyError, ValueError, IndexError) as error: return error
def managed(item):
    with item as entered: return entered
def matched(subject):
    match subject:
        case (0, *_) | {"a": 1}: return 0
        case (a, b, c): return a
        case Item(x=1): return 2
def tree(depth): return (tree(depth - 1), [tree(depth - 1)]) if depth else Item(1)
def cycle():
    item = Derived(1); item.z.append(item)
def grown(text):
    for word in words[:9]: text += word
    return text

item, trio, real, big = Item(1), (1, 2, 3), 1.5, 2**64 - 59
numbers = [n * 37 % 23 for n in range(23)]
reals = [n * 7919 % 101 / 7 for n in range(90)]
words = [f"w{n * n % 500}x" for n in range(300)]
items = [Item(n) for n in numbers]
pairs = list(zip(numbers, words))
text, wide, data = " ".join(words[:7]), "caf\\xe9 \\u20ac ab", b"some bytes"
by_word, by_pair, by_number = dict.fromkeys(words, 1), dict.fromkeys(pairs, 1), {}
members, others = set(numbers[:9]), frozenset(numbers[5:14])
queue, lists, ordered = collections.deque(numbers), collections.defaultdict(list), collections.OrderedDict(pairs)
heap, kept, sink, source, running = sorted(pairs), [], io.StringIO(), _random.Random(1), echo()
Row, cached, partial = collections.namedtuple("Row", "a b"), functools.lru_cache(64)(pair), functools.partial(pair, 1)
pattern, document = re.compile(r"w(\\d+)[a-z]|\\s+"), json.dumps({"a": [1, 2.5, "x"], "b": {"c": None}})
out = open("/dev/null", "w")
next(running)
lock, prose, accented = _thread.allocate_lock(), " ".join(words) * 2, "na\\xefve \\u0416uk " * 300
blob, series, huge = prose.encode(), list(range(2000)), 7**900
crowd, guests, index = set(series), set(series[::2] + words), dict(zip(series, series))
"""

OPERATIONS = """
pair(i); pair(a=i, c=2); rest(i, 2); rest(i, k=2); pair(*trio[:2]); rest(*trio, **{"a": 1}); lambda: i; item.method
Item(i); Derived(i); Item(x=i); item.make(i); item.size; item(i); managed(item); matched(trio); matched(item); cycle()
item + item; 2 * item; -item; item < item; item != item; len(item); item[i]; item[i] = i; i in item; not item; {item: 1}
isinstance(item, Derived); isinstance(i, (str, float)); getattr(item, "x"); hasattr(item, "z"); setattr(item, "y", i)
list(item); list(Countdown()); running.send(i); next(running); finish(ask(i)); sum(n for n in numbers); any(count_to(2))
attempt(by_word.__getitem__, i); attempt(int, "x"); attempt(numbers.__getitem__, 99); tree(3); kept.append(Derived(i))
[i, i]; {"a": i, "b": 2}; {i, 2}; dict(a=1); list(trio); tuple(numbers); [0] * 20; numbers + numbers; trio + trio
numbers[2:7]; trio[1:]; numbers[::-1]; numbers[1:3] = numbers[1:3]; numbers.copy(); a, *b = trio; [n for n in numbers]
numbers.append(numbers.pop()); numbers.insert(3, numbers.pop(3)); numbers.index(5); 22 in numbers; [].extend(trio)
sum(numbers); sum(reals); max(numbers); min(reals); min(pairs); max(words[:9], key=len); all(words[:9]); min(real, i)
sorted(numbers); sorted(reals); sorted(words[:40]); sorted(pairs); sorted(items); sorted(numbers, key=abs, reverse=True)
[0 for a, b in zip(numbers, reals)]
[0 for a, b in enumerate(numbers)]; [0 for a, b in by_pair.items()]; list(zip(*pairs))
list(map(str, trio)); list(filter(None, numbers)); list(reversed(numbers)); [0 for n in range(9, 0, -2)]; list(range(9))
by_word.get(words[i % 300]); by_word["w" + "4x"]
by_pair.get((i & 7, "w0x")); (i & 7, i) in by_pair; by_number[i * 7] = i
by_word.setdefault(text[i & 7 :], 1); by_number.pop(i, 0)
by_pair.copy(); dict(pairs); sum(by_pair.values()); [*by_pair]
members & others; members | others; members - others; set(numbers)
members.add(i & 31); members.discard(i & 15); [*others]
i in members; others <= members; trio == (1, 2, i); pairs[1] < pairs[2]; numbers == reals; hash(trio); frozenset(trio)
str(i); repr(real * i); int("123"); float("1.5"); int(real * i)
float(i); abs(-i); divmod(i, 7); round(real * i, 2); i**2
real % 1; real // 1; real**2; round(real); 1e-50 * real; pow(i, 5, 97); i.bit_length(); complex(i, 2) * 1j + real; ~i
i * big % 1000003; (i * big + 1) & big; (big << 9) ^ (big >> 3); big * big // 7; big**4 - big; -big < big; i // -3
math.sqrt(i); math.sin(real); math.floor(real); math.exp(real); math.log(real); math.hypot(i, 2); math.gcd(i, 12)
f"{i} {text}"; f"{real:.2f} {i:5d} {text!r:>9}"; "%d %s %.1f" % (i, text, real); "{} {}".format(i, text); repr(trio)
text.split(); text.split("x"); " ".join(words[:9]); text.upper(); text.lower(); text.strip(); text.replace("w", "qq")
text.find("w9"); text.startswith("w"); text.endswith("x")
"w4" in text; text.isdigit(); text[0].isalpha(); text.count("w")
text[2:9]; text[::-1]; text + text; grown("")
[ord(c) for c in text]; chr(i & 127); text < wide; wide[1:] + wide; "-" * 9
text.encode(); wide.encode().decode(); data[2:5]; bytes(trio)
bytearray(data).append(1); [*data]; struct.pack("<id", i, real)
queue.append(queue.popleft()); lists[i & 255].append(i)
ordered.move_to_end(i % 23); collections.Counter(numbers); Row(i, 2).a
heapq.heappush(heap, (i * 37 % 101, "")); heapq.heappop(heap); bisect.bisect(numbers, 9); cached(i & 127); partial(2)
functools.reduce(operator.add, trio); [*itertools.permutations(trio)]; [*itertools.chain(trio, trio)]; source.random()
[*itertools.product(trio, trio)]; [*itertools.islice(numbers, 4)]; operator.itemgetter(1)(trio); source.getrandbits(9)
pattern.match(text).group(1); pattern.search(wide); pattern.findall(text); pattern.sub("y", text); pattern.split(text)
json.loads(document); json.dumps(pairs[:5]); print(i, text, file=out); sink.write(text); out.write(text)
managed(lock); numbers == numbers[:]; [1, 2] != [1, i]; words[:3] == words[:3]; text.rfind("w"); text.partition(" ")
by_word.get(text, 0); next(iter(trio), None); Item.shared; Item.make(i); dict.fromkeys(trio); int(text[1:2], 16)
"""

# Loops that see only short inputs would be built for them alone.
BULK_OPERATIONS = """
prose == prose[:-1] + "x"; prose < accented; prose.find("zz"); prose.rfind("zz"); prose.count("x"); prose.split()
prose.upper(); accented.lower(); prose.replace("x", "yy"); repr(prose); repr(accented); ascii(accented); prose * 2
accented.encode().decode(); prose.encode().decode(); accented[1:]; accented + prose; hash(prose + "."); prose.isascii()
blob.hex(); blob.split(); blob.rfind(b"zz"); bytes(bytearray(blob)); blob.translate(None, b"x"); "".join(words)
series == series[:]; sum(series); max(series); sorted(series); series[::-1]; tuple(series); -1 in series; series * 2
crowd - guests; crowd | guests; crowd & guests; crowd ^ guests; set(series); {*words}; crowd.copy(); crowd <= crowd
index.copy(); dict(index.items()); [*index.values()]; [*itertools.islice(itertools.count(), 900)]; [*map(abs, series)]
huge * huge // (huge - i); huge + huge >> 7; int(str(huge)); hex(huge); huge.to_bytes(400); hash(huge)
"""

space: dict[str, object] = {}
exec(SET_UP, space)
for lines, repeats in (OPERATIONS, 20000), (BULK_OPERATIONS, 300):
    for line in lines.strip().splitlines():
        exec(f"def run():\n    for i in range({repeats}): {line}\nrun()", space)
