import ast
import copy
import warnings
from ast import *

print(BinOp.__doc__, cmpop.__doc__, Return._field_types, Name.__match_args__, alias._attributes, Return().value)
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    print(dump(Name("a")), dump(Call(colour=1)))
print(*[warning.message for warning in caught], sep="\n")
tree = parse("print(1 + 2)")
tree.body[0].value.args[0].op = Mult()
exec(compile(copy.deepcopy(tree), "<test>", "exec"))

one = Constant(1)
looped = UnaryOp(Not(), one, lineno=1, col_offset=0)
looped.operand = looped
for make in [
    lambda: Name("a", Load(), 1), lambda: Name("a", id="b"), lambda: compile(Expression(one), "", "exec"),
    lambda: compile(Expression(Constant(1)), "", "eval"), lambda: compile(Expression(None), "", "eval"),
    lambda: compile(Module((), []), "", "exec"), lambda: compile(Module([None], []), "", "exec"),
    lambda: compile(Expression(Name("a", lineno="1", col_offset=0)), "", "eval"),
    lambda: compile(Expression(Name("a", lineno=2, end_lineno=1, col_offset=0)), "", "eval"),
    lambda: compile(Expression(looped), "", "eval"),
]:
    try:
        make()
    except (TypeError, ValueError, RecursionError) as error:
        print(type(error).__name__, error)

for node in [
    Name("a", Store()), Name("None"), Name(1), Constant([]), Constant((1, [])), BoolOp(Or(), [one]), Dict([one], []),
    Compare(one, [], []), ListComp(one, []), List([None]), NamedExpr(one, one), Lambda(arguments(defaults=[one]), one),
    Assign([one], one), Assign([], one), Delete([Name("a")]), If(one, []), Raise(None, one), Try([Pass()]), Global([]),
    ImportFrom("a", [alias("b")], -1), With([], [Pass()]), AnnAssign(Attribute(one, "a", Store()), one, None, 1),
    *[Match(one, [match_case(pattern, None, [Pass()])]) for pattern in [
        MatchStar(), MatchOr([]), MatchAs(None, "_"), MatchSingleton(1), MatchValue(Name("a")), MatchClass(one)]],
]:
    module = Module([Expr(node) if isinstance(node, ast.expr) else node], [])
    try:
        compile(fix_missing_locations(module), "<test>", "exec")
        print("accepted")
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)
