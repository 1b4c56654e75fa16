# level: 0
def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


for call in """
len() ; len(1, 2) ; len(obj=1) ; globals(1) ; getattr(1) ; getattr(1, 2, 3, 4) ; getattr(1, 2) ; hasattr(1)
divmod(1) ; divmod(x=1, y=2) ; sum() ; sum([], 1, 2) ; sum([], strat=1) ; sum(iterable=[]) ; pow(1) ; pow(1, 2, base=3)
round() ; round(1, 2, 3) ; round(1, ndigit=2) ; print(seperator=1) ; print(se=1) ; print(sep=1) ; print(end=b'')
format(1, 2) ; format(1, None) ; compile('1') ; compile('1', 'f', 2) ; min() ; min(1, 2, default=3) ; min([1], kee=1)
[].append() ; [].clear(1) ; [].insert(1) ; [].pop(1, 2) ; [].sort(1) ; [].append(x=1) ; list.append() ; list.append(1, 2)
'a'.split(1, 2, 3) ; 'a'.split(',', sep=',') ; 'a'.replace(1, 2) ; 'a'.encode(1) ; 'a'.removeprefix(1)
int.__new__() ; int.__new__(1) ; int.__new__(str) ; int.__new__(bool) ; object.__new__(list) ; eval() ; exec(1, 2, 3, 4)
dict.__dict__['fromkeys']() ; dict.__dict__['fromkeys'](1) ; dict.__dict__['fromkeys'](int) ; next() ; iter(1, 2, 3)
sorted() ; sorted([], None) ; sorted([], kee=1) ; sorted(iterable=[])
""".replace("\n", " ; ").split(" ; "):
    if call:
        print(call, end=": ")
        attempt(eval, call)
