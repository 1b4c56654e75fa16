"""The decimal module: contexts, signals, conversions, and seeded arithmetic around the size of one word."""
import copy, decimal, fractions, math, pickle, sys, threading
from decimal import *

sys.path.append(sys.path[0] + "/../_support")
from preamble import below, digest, pick, show

if not sys.modules.get("_decimal"):
    print("pycore: unsupported: this build has no libmpdec", file=sys.stderr)
    sys.exit(69)

D = Decimal
print(type(D.sqrt).__name__, getcontext(), BasicContext, ExtendedContext, MAX_PREC, MIN_ETINY)
print(getcontext().traps, dict(getcontext().flags) == getcontext().flags, [c.__name__ for c in Underflow.__mro__])
show(
    lambda: [D(), D(" 1_0.50 "), D("-.5"), D("5."), D("-0.000"), D("١٢e-٣"), D(True), D(-(10**19)), D(0.1), D(-0.0), D(1e22)],
    lambda: [D((1, (1, 2), -1)), D([0, [], "F"]), D((0, (7,), "N")), D("nan12").as_tuple(), D("-inf").as_tuple(), D("0.0000001")],
    *[lambda v=v: D(v) for v in ("", ".", "-", "1..2", "1\0", "1e9999999999999999999", b"1", None, (2, (), 0), (0, (10,), 0), (0, (), "x"), (0,))],
    lambda: D(1, 2),
    lambda: D(1) / 0,
    lambda: D(0) / 0,
    lambda: D("inf") - D("inf"),
    lambda: D(10) ** 1000000,
    lambda: D(1) + 1.0,
    lambda: D("1e30") % 7,
    lambda: D("nan") < 1,
    lambda: (D("nan") == D("nan"), D("0.5") == 0.5, D(1) == 1 + 0j, D("0.25") < fractions.Fraction(1, 3), D(1) == "1"),
    lambda: (divmod(D("-7.5"), 2), divmod(7, D(2)), pow(D(3), 200, 7), 2 ** D("0.5"), -D(0), +D("1.0000000000000000000000000000001")),
    lambda: (D(2).sqrt(), D(1).exp(), D(10).ln(), D("120.00").normalize(), D(2).fma(3, 4), D(1).next_plus(), D(110).logical_xor(11)),
    lambda: (round(D("2.5")), round(D("2.675"), 2), round(D(1250), -2), math.floor(D("-1.5")), math.ceil(D("1.1")), int(D("-12e20"))),
    lambda: round(D(1), 2**62),
    lambda: int(D("nan")),
    lambda: float(D("snan")),
    lambda: (float(D("-0")), float(D("0.3")), float(D("1e400")), complex(D("2.5")), D("-0.750").as_integer_ratio(), D("1e3").as_integer_ratio()),
    lambda: [hash(D(v)) == hash(fractions.Fraction(v)) for v in ("-1", "0.1", "123e40", "-7e-30", "9" * 50)],
    lambda: hash(D("snan")),
    lambda: [format(D("-1234567.895"), f) for f in ("", ",.2f", "020,.1f", "*^20.3e", ".1%", "g", "\0<15", "é>15")],
    lambda: (format(D("-0.01"), "z.1f"), f"{D('nan'):>6}", D("1e-7").to_eng_string(), D("1e-1000000").number_class()),
    lambda: format(D(1), "q"),
    lambda: int(D(7**9000)) == 7**9000 and int(D(-(2**20000))) == -(2**20000),
    lambda: (pickle.loads(pickle.dumps(D("1.50"))), copy.deepcopy(D(3)), pickle.loads(pickle.dumps(BasicContext))),
    *[lambda k=k, v=v: Context(**{k: v}) for k, v in dict(prec=0, Emin=1, Emax=-1, clamp=2, capitals="", rounding=1, traps=[1], flags={}).items()],
    lambda: delattr(Context(), "prec"),
    lambda: setcontext(1),
    lambda: Context(prec=3).create_decimal(" 1"),
    lambda: (Context(prec=3).create_decimal("1.2345"), Context(prec=3).create_decimal_from_float(math.pi), Context(capitals=0).to_sci_string(D("1e9"))),
    lambda: Context(traps=[Inexact, Rounded], prec=2).divide(1, 3),
    lambda: D(0.5, Context(traps=[FloatOperation])),
    lambda: Context().add(1, "2"),
)


class Money(Decimal):
    pass


print(type(Money("1") + 1).__name__, type(Money.from_float(0.5)).__name__, type(D(Money(1))).__name__)
with localcontext(prec=3, rounding=ROUND_UP) as context:
    worker = threading.Thread(target=lambda: print(D(1) / 3))
    worker.start()
    worker.join()
    print(D(1) / 3, [signal.__name__ for signal, is_set in context.flags.items() if is_set])
print(getcontext().prec)


def number():
    digits = pick(["0", "1", "5", "9" * 19, "9" * 18, "5" + "0" * below(19), str(below(10**9) * below(10**10))[: 1 + below(19)]])
    return D(f"{pick('+-')}{digits}e{pick([0, 0, -2, below(8) - 4, below(50) - 25])}")


operations = [D.__add__, D.__sub__, D.__rsub__, D.__mul__, D.quantize, D.__lt__, D.__eq__, lambda a, b: (float(a), hash(a), int(a))]
for rounding in ROUND_UP, ROUND_DOWN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN, ROUND_05UP:
    results = []
    for _ in range(300):
        limit = pick([20, 999])
        context = Context(pick([3, 19, 28]), rounding, -limit, limit, clamp=below(5) // 4, traps=[])
        setcontext(context)
        left, right = number(), number() if below(4) else below(2**31) * pick([-1, 2**31])
        for operation in operations:
            context.clear_flags()
            results.append((operation(left, right), repr(context)))
    print(rounding, digest(results))
