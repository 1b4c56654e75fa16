// Every kind of syntax node and its fields, as Python's `ast` module has them. ast.h turns the list into types.
//
// NODE(name, family, fields). A field is FIELD(One | Maybe | Many, type, name).
#pragma once

// clang-format off
#define PYCORE_AST_FUNCTION_FIELDS(FIELD) \
    FIELD(One, Identifier, name) FIELD(One, Arguments, args) FIELD(Many, Stmt, body) FIELD(Many, Expr, decorator_list) \
    FIELD(Maybe, Expr, returns) FIELD(Maybe, String, type_comment) FIELD(Many, TypeParam, type_params)
#define PYCORE_AST_FOR_FIELDS(FIELD) \
    FIELD(One, Expr, target) FIELD(One, Expr, iter) FIELD(Many, Stmt, body) FIELD(Many, Stmt, orelse) \
    FIELD(Maybe, String, type_comment)
#define PYCORE_AST_WITH_FIELDS(FIELD) \
    FIELD(Many, WithItem, items) FIELD(Many, Stmt, body) FIELD(Maybe, String, type_comment)
#define PYCORE_AST_TRY_FIELDS(FIELD) \
    FIELD(Many, Stmt, body) FIELD(Many, ExceptHandler, handlers) FIELD(Many, Stmt, orelse) FIELD(Many, Stmt, finalbody)

#define PYCORE_AST_NODES(NODE, FIELD) \
    NODE(Module, Mod, FIELD(Many, Stmt, body) FIELD(Many, TypeIgnore, type_ignores)) \
    NODE(Interactive, Mod, FIELD(Many, Stmt, body)) \
    NODE(Expression, Mod, FIELD(One, Expr, body)) \
    NODE(FunctionType, Mod, FIELD(Many, Expr, argtypes) FIELD(One, Expr, returns)) \
    \
    NODE(FunctionDef, Stmt, PYCORE_AST_FUNCTION_FIELDS(FIELD)) \
    NODE(AsyncFunctionDef, Stmt, PYCORE_AST_FUNCTION_FIELDS(FIELD)) \
    NODE(ClassDef, Stmt, FIELD(One, Identifier, name) FIELD(Many, Expr, bases) FIELD(Many, Keyword, keywords) \
         FIELD(Many, Stmt, body) FIELD(Many, Expr, decorator_list) FIELD(Many, TypeParam, type_params)) \
    NODE(Return, Stmt, FIELD(Maybe, Expr, value)) \
    NODE(Delete, Stmt, FIELD(Many, Expr, targets)) \
    NODE(Assign, Stmt, FIELD(Many, Expr, targets) FIELD(One, Expr, value) FIELD(Maybe, String, type_comment)) \
    NODE(TypeAlias, Stmt, FIELD(One, Expr, name) FIELD(Many, TypeParam, type_params) FIELD(One, Expr, value)) \
    NODE(AugAssign, Stmt, FIELD(One, Expr, target) FIELD(One, Operator, op) FIELD(One, Expr, value)) \
    NODE(AnnAssign, Stmt, FIELD(One, Expr, target) FIELD(One, Expr, annotation) FIELD(Maybe, Expr, value) \
         FIELD(One, Integer, simple)) \
    NODE(For, Stmt, PYCORE_AST_FOR_FIELDS(FIELD)) \
    NODE(AsyncFor, Stmt, PYCORE_AST_FOR_FIELDS(FIELD)) \
    NODE(While, Stmt, FIELD(One, Expr, test) FIELD(Many, Stmt, body) FIELD(Many, Stmt, orelse)) \
    NODE(If, Stmt, FIELD(One, Expr, test) FIELD(Many, Stmt, body) FIELD(Many, Stmt, orelse)) \
    NODE(With, Stmt, PYCORE_AST_WITH_FIELDS(FIELD)) \
    NODE(AsyncWith, Stmt, PYCORE_AST_WITH_FIELDS(FIELD)) \
    NODE(Match, Stmt, FIELD(One, Expr, subject) FIELD(Many, MatchCase, cases)) \
    NODE(Raise, Stmt, FIELD(Maybe, Expr, exc) FIELD(Maybe, Expr, cause)) \
    NODE(Try, Stmt, PYCORE_AST_TRY_FIELDS(FIELD)) \
    NODE(TryStar, Stmt, PYCORE_AST_TRY_FIELDS(FIELD)) \
    NODE(Assert, Stmt, FIELD(One, Expr, test) FIELD(Maybe, Expr, msg)) \
    NODE(Import, Stmt, FIELD(Many, Alias, names)) \
    NODE(ImportFrom, Stmt, FIELD(Maybe, Identifier, module) FIELD(Many, Alias, names) FIELD(Maybe, Integer, level)) \
    NODE(Global, Stmt, FIELD(Many, Identifier, names)) \
    NODE(Nonlocal, Stmt, FIELD(Many, Identifier, names)) \
    NODE(ExprStmt, Stmt, FIELD(One, Expr, value)) \
    NODE(Pass, Stmt, ) \
    NODE(Break, Stmt, ) \
    NODE(Continue, Stmt, ) \
    \
    NODE(BoolOp, Expr, FIELD(One, BoolOperator, op) FIELD(Many, Expr, values)) \
    NODE(NamedExpr, Expr, FIELD(One, Expr, target) FIELD(One, Expr, value)) \
    NODE(BinOp, Expr, FIELD(One, Expr, left) FIELD(One, Operator, op) FIELD(One, Expr, right)) \
    NODE(UnaryOp, Expr, FIELD(One, UnaryOperator, op) FIELD(One, Expr, operand)) \
    NODE(Lambda, Expr, FIELD(One, Arguments, args) FIELD(One, Expr, body)) \
    NODE(IfExp, Expr, FIELD(One, Expr, test) FIELD(One, Expr, body) FIELD(One, Expr, orelse)) \
    NODE(Dict, Expr, FIELD(Many, Expr, keys) FIELD(Many, Expr, values)) /* A null key is `**value`. */ \
    NODE(Set, Expr, FIELD(Many, Expr, elts)) \
    NODE(ListComp, Expr, FIELD(One, Expr, elt) FIELD(Many, Comprehension, generators)) \
    NODE(SetComp, Expr, FIELD(One, Expr, elt) FIELD(Many, Comprehension, generators)) \
    NODE(DictComp, Expr, FIELD(One, Expr, key) FIELD(One, Expr, value) FIELD(Many, Comprehension, generators)) \
    NODE(GeneratorExp, Expr, FIELD(One, Expr, elt) FIELD(Many, Comprehension, generators)) \
    NODE(Await, Expr, FIELD(One, Expr, value)) \
    NODE(Yield, Expr, FIELD(Maybe, Expr, value)) \
    NODE(YieldFrom, Expr, FIELD(One, Expr, value)) \
    NODE(Compare, Expr, FIELD(One, Expr, left) FIELD(Many, Comparison, ops) FIELD(Many, Expr, comparators)) \
    NODE(Call, Expr, FIELD(One, Expr, func) FIELD(Many, Expr, args) FIELD(Many, Keyword, keywords)) \
    NODE(FormattedValue, Expr, FIELD(One, Expr, value) FIELD(One, Integer, conversion) /* -1, 's', 'r' or 'a'. */ \
         FIELD(Maybe, Expr, format_spec)) \
    NODE(JoinedStr, Expr, FIELD(Many, Expr, values)) \
    NODE(Constant, Expr, FIELD(One, Literal, value) FIELD(Maybe, String, kind)) \
    NODE(Attribute, Expr, FIELD(One, Expr, value) FIELD(One, Identifier, attr) FIELD(One, Context, ctx)) \
    NODE(Subscript, Expr, FIELD(One, Expr, value) FIELD(One, Expr, slice) FIELD(One, Context, ctx)) \
    NODE(Starred, Expr, FIELD(One, Expr, value) FIELD(One, Context, ctx)) \
    NODE(Name, Expr, FIELD(One, Identifier, id) FIELD(One, Context, ctx)) \
    NODE(List, Expr, FIELD(Many, Expr, elts) FIELD(One, Context, ctx)) \
    NODE(Tuple, Expr, FIELD(Many, Expr, elts) FIELD(One, Context, ctx)) \
    NODE(Slice, Expr, FIELD(Maybe, Expr, lower) FIELD(Maybe, Expr, upper) FIELD(Maybe, Expr, step)) \
    /* Not Python's: evaluates the operands in order and gives them to the Intrinsic that a plugin registered. */ \
    NODE(IntrinsicCall, Expr, FIELD(One, Identifier, name) FIELD(Many, Expr, operands)) \
    \
    NODE(Comprehension, Node, FIELD(One, Expr, target) FIELD(One, Expr, iter) FIELD(Many, Expr, ifs) \
         FIELD(One, Integer, is_async)) \
    NODE(ExceptHandler, Node, FIELD(Maybe, Expr, type) FIELD(Maybe, Identifier, name) FIELD(Many, Stmt, body)) \
    NODE(Arguments, Node, FIELD(Many, Arg, posonlyargs) FIELD(Many, Arg, args) FIELD(Maybe, Arg, vararg) \
         FIELD(Many, Arg, kwonlyargs) FIELD(Many, Expr, kw_defaults) /* Null where there is none. */ \
         FIELD(Maybe, Arg, kwarg) FIELD(Many, Expr, defaults)) \
    NODE(Arg, Node, FIELD(One, Identifier, arg) FIELD(Maybe, Expr, annotation) FIELD(Maybe, String, type_comment)) \
    NODE(Keyword, Node, FIELD(Maybe, Identifier, arg) FIELD(One, Expr, value)) \
    NODE(Alias, Node, FIELD(One, Identifier, name) FIELD(Maybe, Identifier, asname)) \
    NODE(WithItem, Node, FIELD(One, Expr, context_expr) FIELD(Maybe, Expr, optional_vars)) \
    NODE(MatchCase, Node, FIELD(One, Pattern, pattern) FIELD(Maybe, Expr, guard) FIELD(Many, Stmt, body)) \
    NODE(TypeIgnore, Node, FIELD(One, Integer, lineno) FIELD(One, String, tag)) \
    \
    NODE(MatchValue, Pattern, FIELD(One, Expr, value)) \
    NODE(MatchSingleton, Pattern, FIELD(One, Literal, value)) \
    NODE(MatchSequence, Pattern, FIELD(Many, Pattern, patterns)) \
    NODE(MatchMapping, Pattern, FIELD(Many, Expr, keys) FIELD(Many, Pattern, patterns) FIELD(Maybe, Identifier, rest)) \
    NODE(MatchClass, Pattern, FIELD(One, Expr, cls) FIELD(Many, Pattern, patterns) FIELD(Many, Identifier, kwd_attrs) \
         FIELD(Many, Pattern, kwd_patterns)) \
    NODE(MatchStar, Pattern, FIELD(Maybe, Identifier, name)) \
    NODE(MatchAs, Pattern, FIELD(Maybe, Pattern, pattern) FIELD(Maybe, Identifier, name)) \
    NODE(MatchOr, Pattern, FIELD(Many, Pattern, patterns)) \
    \
    NODE(TypeVar, TypeParam, FIELD(One, Identifier, name) FIELD(Maybe, Expr, bound) FIELD(Maybe, Expr, default_value)) \
    NODE(ParamSpec, TypeParam, FIELD(One, Identifier, name) FIELD(Maybe, Expr, default_value)) \
    NODE(TypeVarTuple, TypeParam, FIELD(One, Identifier, name) FIELD(Maybe, Expr, default_value))
// clang-format on
