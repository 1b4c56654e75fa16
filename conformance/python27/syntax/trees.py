# The parser and ast modules.
import ast
import parser
import pickle
import symbol
import token

SOURCE = '''
import a.b as c, d
from .. import (e as f, g,)
@x.y(1)
def h(i, (j, k)=2, *l, **m):
    """One
    two"""
    global n
    print >>o, `p`, -1L,
    exec q in r, s
    try:
        raise t, u"v", w
    except (A, B), C.d:
        yield
    else:
        del z[1:, ...], z[::], z.y
    finally:
        assert a <> b is not c, [d for d in e, f if g]
class D(E, F):
    with a as b, c: x = y = {1: 2}, {3}, {k: v for k in w}, lambda (a, b): a if b else c
while not a or b and c: a **= f(b, c=1, *d, **e) / 2 - 3 + 4; print
'''


def outline(node):
    if node[0] < token.NT_OFFSET:
        return '%s%r' % (token.tok_name[node[0]], node[1:])
    if len(node) == 2 and node[1][0] > token.NT_OFFSET:
        return '%d>%s' % (node[0], outline(node[1]))
    return '%s(%s)' % (symbol.sym_name[node[0]], ' '.join(map(outline, node[1:])))


tree = parser.suite(SOURCE)
for statement in tree.totuple(True)[1:]:
    print outline(statement)
print parser.expr('(a,\n b)').tolist(True, True), tree.issuite(), parser.isexpr(tree)
print parser.sequence2st(tree.tolist(True)) == tree, pickle.loads(pickle.dumps(tree)) == tree
print parser.suite('# coding: latin-1\n').totuple()[::2]
exec parser.sequence2st(parser.suite('if 1:\n  print 7 / 2,\nprint `1L`').totuple()).compile()
for bad in (257, (1, 'x'), (0, '')), (304, (1, 'x')), (258, (327, 5)):
    try:
        parser.sequence2st(bad)
    except parser.ParserError:
        print 'refused'

for statement in ast.parse(SOURCE).body:
    print ast.dump(statement)
    print [(node.lineno, node.col_offset) for node in ast.walk(statement) if isinstance(node, (ast.stmt, ast.Str))][:4]
print type(compile(ast.parse(SOURCE), '', 'exec')), ast.literal_eval('[1L, u"a", {None: True}, -1j]')


class Doubler(ast.NodeTransformer):
    def visit_Num(self, node):
        return ast.copy_location(ast.Num(node.n * 2), node)


exec compile(Doubler().visit(ast.parse('def f((a, b)): print a / b, `1L`, True\nf((7, 2))')), '', 'exec')
