import ast

for source in (
    "x = -2 ** 3 + 1, 'ab'[0] * 2, not 0, 1 / 0, 2 ** 999, __debug__", "not a in [b, 1], a not in {1}, not a < b",
    "for x in [1, 2]: [y for y in [*x]]", "x = '%s: %r%%' % (a, b), '%s %' % (a,), '%s' % (a, b)",
):
    print(ast.dump(ast.parse(source, optimize=1).body[0]))
