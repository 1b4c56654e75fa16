# level: 0
# Checks the order in which calls, displays, unpacking and definitions evaluate their parts.
log = []

def t(label, value=None):
    log.append(label)
    return label if value is None else value

def show(title, result):
    print(title, log, result)
    log.clear()

def spread(label):
    for n in (1, 2):
        yield t(label + str(n))

class Table:
    def keys(self):
        return t("keys", ["m"])
    def __getitem__(self, key):
        return t("get", 0)

def take(*args, **named):
    return args, named

show("call", t("callee", take)(t("a"), *spread("s"), t("b"), k=t("k"), **Table(), z=t("z")))
show("star after keyword", take(k=t("k"), *t("star", [1])))
show("lone star", take(*spread("s"), k=t("k")))
show("list", [t("a"), *spread("s"), t("b")])
show("dict", {t("k1"): t("v1"), **Table(), t("k2"): t("v2")})
show("dictcomp", {t("k" + c): t("v" + c) for c in t("iter", "xy") if t("if")})
show("slice", t("seq", "abcdef")[t("lo", 1):t("hi", 5):t("step", 2)])
show("chain", t("a", 1) < t("b", 5) < t("c", 3) < t("d", 9))
show("power", t("a", 2) ** t("b", 3) ** t("c", 2))
show("choice", t("yes") if t("test", 0) else t("or1", "") or t("or2"))
show("fstring", f"{t('v', 3.14159):{t('w', 7)}.{t('p', 3)}}{t('tail')}")

@t("outer", lambda f: t("apply outer", f))
@t("inner", lambda f: t("apply inner", f))
def defined(a: t("ann a") = t("default a"), *, b=t("default b")) -> t("ann return"):
    pass

show("def", defined.__defaults__)

def local_read_before_rebinding(x):
    return x + (x := 10) + x, take(x, (x := 20), x)[0], [x, (x := x + 1), x]

print(local_read_before_rebinding(1))
