import sys

sys.path.append(sys.path[0] + "/../_support")
from preamble import show_ascii as show

import json

for text in r"""
{"a": [1, -0, 2.5e3, -1E-2, 12345678901234567890, true, false, null], "": {}, "é": [ ]}
"\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00\ud83d\u0041€"
[NaN, Infinity, -Infinity]
[1,]
{"a":1,}
{"a" 1}
{1: 2}
[1 2]
[01]
[1.]
[-]
[
"abc
"\x"
"\u12"
"\ud83d\uzzzz"
nul
{} x
""".strip().splitlines() + ['"\t"', '"\\', ""]:
    show(lambda: json.loads(text))


class Text(str):
    pass


cycle = []
cycle.append({"again": cycle})
nested = {"b": [1, (2.0, None), [], {}], "a": {3: True, 1.5: Text("é\x7f\0𝔘\""), None: 10**30}}
show(
    lambda: json.loads('"\t"', strict=False), lambda: json.loads('{"a": 1, "a": {}}', object_pairs_hook=tuple),
    lambda: json.loads('[{"a": 1}, 2.0, NaN]', object_hook=list, parse_int=float, parse_float=str, parse_constant=len),
    lambda: json.dumps(nested), lambda: json.dumps(nested, indent=2, ensure_ascii=False),
    lambda: json.dumps({"b": 1, "a": 2}, sort_keys=True, separators=(",", ":")), lambda: json.dumps(nested, sort_keys=True),
    lambda: json.dumps({(): 1}), lambda: json.dumps({(): 1, 2: 3}, skipkeys=True), lambda: json.dumps(cycle),
    lambda: json.dumps([float("nan"), -float("inf")]), lambda: json.dumps(float("inf"), allow_nan=False),
    lambda: json.dumps({1}), lambda: json.dumps([{1}], default=list), lambda: json.dumps({1}, default=lambda same: same),
    lambda: json.decoder.scanstring('"ab" ', 1), lambda: json.decoder.scanstring("", 5), lambda: json.loads("[" * 10**6),
)
