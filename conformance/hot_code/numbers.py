# level: 1
# Every operator on seeded operands of every size, in loops that stay on one kind for a while and then change.
import math

state = 12345


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 11) % limit if limit < 2**50 else state * (state >> 3) % limit


EDGES = [0, 1, -1, 2, 63, 64, 2**31, 2**53, 2**53 + 1, 2**62 - 1, 2**62, -(2**62), 2**63, 2**64 - 1, 2**64, True, False]
REALS = [0.0, -0.0, 0.5, -2.5, 1e-300, 1e300, 1e-39, 2.0**53, math.inf, -math.inf, math.nan]
KINDS = [
    lambda: below(60) + 1,
    lambda: below(2001) - 1000,
    lambda: below(2**40),
    lambda: below(2**64),
    lambda: below(2**63) - 2**62,
    lambda: below(10**6) / 997 - 400,
    lambda: EDGES[below(len(EDGES))],
    lambda: REALS[below(len(REALS))],
]
PAIRS = [(KINDS[a](), KINDS[b]()) for a, b in [(0, 0), (1, 1), (2, 2), (3, 3), (3, 0), (4, 1), (5, 5), (5, 1), (6, 6), (7, 7), (6, 7)] for _ in range(140)]
EXPRESSIONS = """a + b; a - b; a * b; a / b; a // b; a % b; a & b; a | b; a ^ b; a << b % 70; a >> b % 70; -a; ~a; abs(a); a ** 2
a // 7; a % 7; a // 8; a % 8; a % 1000003; 5 - a; a * 2.5; a / 3; divmod(a, b); a < b; a >= b; a == b; a != 3; a > 0.5; not a
(a * b + 11) & 0xFFFFFFFFFFFFFFFF; (a * b) % 1000000007; (a - b) % 2**64; (a << 13 | a >> 51) & (2**64 - 1); (a ^ a << 7) >> 9
(a * b) >> 40; a * b - b; a * 3 <= b + 1; (a << 3) > b; (a & 2**64 - 1) == b; churn(a, b); (a - b) >> 3; (a - b) * b; min(a, b); max(a, b, 3); int(a); float(a); bool(a); math.floor(a); math.ceil(a)
math.sqrt(a); math.log(a); math.exp(a); complex(a, b) * complex(b, 2) - a; abs(complex(a, b)); len(range(a % 50, b % 40, a % 7 - 3))
(lambda c: (c is c, c in [c], (c,) == (c,), c == c))(a * b - a)"""


def churn(a, b):
    for turn in range(4):
        a, b = b, (a * 0x9E3779B97F4A7C15 + turn) % 2**64 if turn != b % 5 else a
    return a, b


for expression in EXPRESSIONS.replace("\n", ";").split(";"):
    space = {"math": math, "churn": churn}
    exec(
        f"def run(pairs):\n out = []\n for a, b in pairs:\n  try: out.append({expression})\n"
        "  except (ArithmeticError, TypeError, ValueError) as error: out.append(type(error).__name__)\n return out",
        space,
    )
    text = repr(space["run"](PAIRS + PAIRS[::-3])).encode()
    print(expression.strip(), int.from_bytes(text) % 1000000007)
