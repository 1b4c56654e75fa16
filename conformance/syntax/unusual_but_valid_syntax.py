# level: 0
match = case = type = _ = 1
print(match, case, type, match * case, [match, case][match], {match: case})
match: int = 2
match match:
    case 2 if case: print("soft keywords")
match (1, *[2]), -1:
    case (1, *_), -1 + 0j: print("subject tuple")
type type[T = int] = list[T]
print(type.__name__)


class Manager:
    def __enter__(self): return 1, 2
    def __exit__(self, *_): pass


with (Manager() as (a, *b), Manager(),): print(a, b)
with (Manager()) as a, (Manager()): print(a)
with (a := Manager()): print("one item")
for [] in [()]: print("empty target")
for a, in ["x"]: print(a)
(a), [b, *(c)] = (d) = 1, "xyz"; print(a, b, c, d);
del (a), [b, (c,)], ()
print(0_0, 0x_fF, 0o1_7, 0B1, 1_0.0_1e0_1, .5, 5., 09.5, 007j, 1E3J, 1 .real, 10**20, 100000000000000000000)
print("a" 'b' """c""" f"{1}" u"d", b"a" Rb"\n", "\101\x41\u0041\U00000041\N{DIGIT ONE}\
", ascii("\ud800\0"), rf"\{1}")
print(f"{d = }", f"{ d[0]=:>3}", f"{d[1]=!s:^{7}}", f"{{{1}}}", f"{f"{f'{1}'}"}", f"{'\n'!r}", f"{1:{'0'}{2}}", f"{
    1 +  # A comment.
    2 = }", f"{1, *[2]}", f"{(lambda: 1)()}", f"{1 != 2}", f"\N{DIGIT TWO}{3}")
print(-2 ** -1, not 1 in [], 1 < 2 is not None, 1 if 0 else 2 if 0 else 3, (lambda a, /, b=1, *, c=2, **d: a + b + c)(1))
print({x := 1, 2}, [y := 2, y][x := 0], *[1], sep=",", *[2], **{"end": ".\n"})
ﬁ = ℌ = "normalised"
print(fi, H)
if 1:
	if 1:
	    x = 1 + \
  2
# Comments and blank lines do not dedent.

	    print(x)
