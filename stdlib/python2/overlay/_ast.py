"""2.7's syntax trees. The compiler reads Python 3's nodes, so compile() converts with the last two functions here."""

import _shared_ast as _shared  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any  # noqa: F401
del TYPE_CHECKING

__version__ = "82160"
PyCF_ONLY_AST = 0x400

# Each family with its nodes, and each node with its fields. A field that ends in ? may be left out.
_FAMILIES = {
    "mod": "Module body; Interactive body; Expression body; Suite body",
    "stmt": "FunctionDef name args body decorator_list; ClassDef name bases body decorator_list; Return value?;"
    "Delete targets; Assign targets value; AugAssign target op value; Print dest? values nl;"
    "For target iter body orelse; While test body orelse; If test body orelse; With context_expr optional_vars? body;"
    "Raise type? inst? tback?; TryExcept body handlers orelse; TryFinally body finalbody; Assert test msg?;"
    "Import names; ImportFrom module? names level?; Exec body globals? locals?; Global names; Expr value; Pass; Break;"
    "Continue",
    "expr": "BoolOp op values; BinOp left op right; UnaryOp op operand; Lambda args body; IfExp test body orelse;"
    "Dict keys values; Set elts; ListComp elt generators; SetComp elt generators; DictComp key value generators;"
    "GeneratorExp elt generators; Yield value?; Compare left ops comparators;"
    "Call func args keywords starargs? kwargs?; Repr value; Num n; Str s; Attribute value attr ctx;"
    "Subscript value slice ctx; Name id ctx; List elts ctx; Tuple elts ctx",
    "expr_context": "Load; Store; Del; AugLoad; AugStore; Param",
    "slice": "Ellipsis; Slice lower? upper? step?; ExtSlice dims; Index value",
    "boolop": "And; Or",
    "operator": "Add; Sub; Mult; Div; Mod; Pow; LShift; RShift; BitOr; BitXor; BitAnd; FloorDiv",
    "unaryop": "Invert; Not; UAdd; USub",
    "cmpop": "Eq; NotEq; Lt; LtE; Gt; GtE; Is; IsNot; In; NotIn",
    "excepthandler": "ExceptHandler type? name? body",
    "AST": "comprehension target iter ifs; arguments args vararg? kwarg? defaults; keyword arg value;"
    "alias name asname?",
}
_PLACED = "stmt", "expr", "excepthandler"
_SHARED_ELLIPSIS = Ellipsis


class AST(object):
    """The base of every node."""

    _fields = ()  # type: tuple[str, ...]
    _attributes = ()  # type: tuple[str, ...]

    def __init__(self, *values, **named):
        # type: (object, object) -> None
        count = len(self._fields)
        if values and len(values) != count:
            raise TypeError(
                "%s constructor takes %s%d positional argument%s"
                % (type(self).__name__, "either 0 or " if count else "", count, "" if count == 1 else "s")
            )
        for position, value in enumerate(values):
            setattr(self, self._fields[position], value)
        for name, value in named.items():
            setattr(self, name, value)

    def __reduce__(self):
        # type: () -> Any
        return type(self), (), self.__dict__


_classes = {"AST": AST}  # type: dict[str, Any]
_optional = set()  # type: set[tuple[str, str]]


def _define_classes():
    # type: () -> None
    for family, nodes in _FAMILIES.items():
        if family not in _classes:
            attributes = ("lineno", "col_offset") if family in _PLACED else ()
            _classes[family] = type(family, (AST,), {"_fields": (), "_attributes": attributes})
        for words in map(str.split, nodes.split(";")):
            fields = tuple(word.rstrip("?") for word in words[1:])
            _classes[words[0]] = type(words[0], (_classes[family],), {"_fields": fields})
            _optional.update((words[0], word[:-1]) for word in words if word.endswith("?"))
    globals().update(_classes)


_define_classes()


def _is(node, name):
    # type: (Any, str) -> bool
    return type(node).__name__ == name


def _is_none(node):
    # type: (Any) -> bool
    return _is(node, "Constant") and node.value is None


class _Reader(object):
    """Makes 2.7's nodes of the shared ones. A method with a node's name takes over for that node."""

    def __init__(self):
        # type: () -> None
        self.singletons = {}  # type: dict[str, Any]

    def read(self, node):
        # type: (Any) -> Any
        if isinstance(node, list):
            return [self.read(item) for item in node]
        if not isinstance(node, _shared.AST):
            return node
        name = type(node).__name__
        if hasattr(self, name):
            return getattr(self, name)(node)
        if not node._fields and not node._attributes:
            return self.singleton(name)
        return self.make(name, node)

    def singleton(self, name):
        # type: (str) -> Any
        return self.singletons.setdefault(name, _classes[name]())

    def make(self, kind, like, **given):
        # type: (str, Any, Any) -> Any
        made = _classes[kind](**given)
        for field in made._fields + made._attributes:
            if field not in given:
                setattr(made, field, self.read(getattr(like, field)))
        return made

    def name(self, like, text, context):
        # type: (Any, str, str) -> Any
        return self.make("Name", like, id=text, ctx=self.singleton(context))

    def Constant(self, node):
        # type: (Any) -> Any
        if node.value is None:
            return self.name(node, "None", "Load")
        if hasattr(node.value, "encode"):
            return self.make("Str", node, s=node.value)
        return self.make("Num", node, n=node.value)

    def IntrinsicCall(self, node):
        # type: (Any) -> Any
        return self.make("Repr", node, value=self.read(node.operands[0]))

    def Expr(self, node):
        # type: (Any) -> Any
        if not _is(node.value, "IntrinsicCall") or node.value.name == "Repr":
            return self.make("Expr", node)
        calls = node.value.operands
        if node.value.name == "<each>" and calls[0].name.startswith("Exec"):
            body, outer, inner = [None if _is_none(each) else self.read(each) for each in calls[0].operands]
            return self.make("Exec", node, body=body or self.read(calls[0].operands[0]), globals=outer, locals=inner)
        dest = self.read(calls.pop(0)) if node.value.name == "<each with>" else None
        values = [self.read(call.operands[0]) for call in calls if call.operands]
        return self.make("Print", node, dest=dest, values=values, nl=len(values) < len(calls))

    def Raise(self, node):
        # type: (Any) -> Any
        parts = self.read(node.exc.elts) + [None] * 3
        return self.make("Raise", node, type=parts[0], inst=parts[1], tback=parts[2])

    def Try(self, node):
        # type: (Any) -> Any
        if not node.handlers:
            return self.make("TryFinally", node)
        guarded = self.make("TryExcept", node)
        return self.make("TryFinally", node, body=[guarded]) if node.finalbody else guarded

    def ExceptHandler(self, node):
        # type: (Any) -> Any
        first = getattr(node.body[0], "value", None)
        if _is(first, "IntrinsicCall") and first.name == "CaughtValue":  # type: ignore[union-attr]
            return self.make("ExceptHandler", node, name=self.read(node.body.pop(0).targets[0]))
        return self.make("ExceptHandler", node, name=node.name and self.name(node, node.name, "Store"))

    def With(self, node):
        # type: (Any) -> Any
        body = self.read(node.body)
        for item in reversed(node.items):
            manager, target = self.read([item.context_expr, item.optional_vars])
            body = [self.make("With", item.context_expr, context_expr=manager, optional_vars=target, body=body)]
        return body[0]

    def Call(self, node):
        # type: (Any) -> Any
        starargs = node.args.pop().value if node.args and _is(node.args[-1], "Starred") else None
        kwargs = node.keywords.pop().value if node.keywords and node.keywords[-1].arg is None else None
        return self.make("Call", node, starargs=self.read(starargs), kwargs=self.read(kwargs))

    def Subscript(self, node):
        # type: (Any) -> Any
        return self.make("Subscript", node, slice=self.key(node.slice))

    def key(self, node):
        # type: (Any) -> Any
        if _is(node, "Slice"):
            return self.make("Slice", node)
        if _is(node, "Constant") and node.value is _SHARED_ELLIPSIS:
            return _classes["Ellipsis"]()
        parts = node.elts if _is(node, "Tuple") else []
        if any(_is(part, "Slice") or getattr(part, "value", None) is _SHARED_ELLIPSIS for part in parts):
            return _classes["ExtSlice"]([self.key(part) for part in parts])
        return _classes["Index"](self.read(node))

    def arguments(self, node):
        # type: (Any) -> Any
        return self.make("arguments", node, vararg=node.vararg and node.vararg.arg, kwarg=node.kwarg and node.kwarg.arg)

    def arg(self, node):
        # type: (Any) -> Any
        return self.stored(node.annotation) if node.annotation else self.name(node, node.arg, "Param")

    def stored(self, node):
        # type: (Any) -> Any
        if _is(node, "Name"):
            return self.name(node, node.id, "Store")
        return self.make("Tuple", node, elts=[self.stored(part) for part in node.elts], ctx=self.singleton("Store"))


class _Writer(object):
    """The other way. A method with a node's name is given its fields, already converted, as keywords."""

    def __init__(self):
        # type: () -> None
        self.place = {"lineno": 1, "col_offset": 0}

    def write(self, node):
        # type: (Any) -> Any
        if isinstance(node, list):
            return [self.write(item) for item in node]
        if not isinstance(node, AST):
            return node
        kind = next(each for each in type(node).__mro__ if _classes.get(each.__name__) is each)
        name = kind.__name__
        if name == "AST" or name in _FAMILIES:
            raise TypeError("expected some sort of %s, but got %r" % (name, node))
        outer = self.place
        if node._attributes:
            self.place = {each: self.field(node, kind.__bases__[0].__name__, each) for each in node._attributes}
        fields = {each: self.write(self.field(node, name, each)) for each in _classes[name]._fields}
        made = getattr(self, name)(**fields) if hasattr(self, name) else self.make(name, **fields)
        self.place = outer
        return made

    def field(self, node, kind, name):
        # type: (Any, str, str) -> Any
        if not hasattr(node, name) and (kind, name) not in _optional:
            raise TypeError('required field "%s" missing from %s' % (name, kind))
        return getattr(node, name, None)

    def make(self, kind, **fields):
        # type: (str, Any) -> Any
        made = getattr(_shared, kind)(**fields)
        if made._attributes:
            made.lineno = made.end_lineno = self.place["lineno"]
            made.col_offset = made.end_col_offset = self.place["col_offset"]
        return made

    def call(self, name, *operands):
        # type: (str, Any) -> Any
        return self.make("IntrinsicCall", name=name, operands=list(operands))

    def group(self, items):
        # type: (list[Any]) -> Any
        return self.make("Tuple", elts=items, ctx=_shared.Load())

    def Num(self, n):
        # type: (Any) -> Any
        if not hasattr(n, "imag"):
            raise TypeError("Num must hold a number, not %s" % type(n).__name__)
        return self.make("Constant", value=n)

    def Str(self, s):
        # type: (Any) -> Any
        if not hasattr(s, "encode"):
            raise TypeError("AST string must be of type str or unicode")
        return self.make("Constant", value=s)

    def Ellipsis(self):
        # type: () -> Any
        return self.make("Constant", value=_SHARED_ELLIPSIS)

    def Name(self, id, ctx):
        # type: (str, Any) -> Any
        if id == "None" and _is(ctx, "Load"):
            return self.make("Constant", value=None)
        return self.make("Name", id=id, ctx=ctx)

    def Param(self):
        # type: () -> Any
        return _shared.Store()

    def Repr(self, value):
        # type: (Any) -> Any
        return self.call("Repr", value)

    def Index(self, value):
        # type: (Any) -> Any
        return value

    def ExtSlice(self, dims):
        # type: (list[Any]) -> Any
        return self.group(dims)

    def Print(self, dest, values, nl):
        # type: (Any, list[Any], bool) -> Any
        suffix = "To" if dest else ""
        calls = [self.call("PrintItem" + suffix, value) for value in values]
        if nl:
            calls.append(self.call("PrintNewline" + suffix))
        return self.make("Expr", value=self.call("<each with>", dest, *calls) if dest else self.call("<each>", *calls))

    def Exec(self, body, globals, locals):
        # type: (Any, Any, Any) -> Any
        none = self.make("Constant", value=None)
        call = self.call("Exec" if globals else "ExecInPlace", body, globals or none, locals or none)
        return self.make("Expr", value=self.call("<each>", call))

    def Raise(self, type, inst, tback):
        # type: (Any, Any, Any) -> Any
        return self.make("Raise", exc=self.group([part for part in (type, inst, tback) if part]))

    def TryExcept(self, **fields):
        # type: (Any) -> Any
        return self.make("Try", **fields)

    TryFinally = TryExcept

    def ExceptHandler(self, type, name, body):
        # type: (Any, Any, list[Any]) -> Any
        if name and not _is(name, "Name"):
            name, body = None, [self.make("Assign", targets=[name], value=self.call("CaughtValue"))] + body
        return self.make("ExceptHandler", type=type, name=name and name.id, body=body)

    def With(self, body, **item):
        # type: (list[Any], Any) -> Any
        return self.make("With", items=[self.make("withitem", **item)], body=body)

    def Call(self, func, args, keywords, starargs, kwargs):
        # type: (Any, list[Any], list[Any], Any, Any) -> Any
        if starargs:
            args.append(self.make("Starred", value=starargs, ctx=_shared.Load()))
        if kwargs:
            keywords.append(self.make("keyword", value=kwargs))
        return self.make("Call", func=func, args=args, keywords=keywords)

    def comprehension(self, **fields):
        # type: (Any) -> Any
        return self.make("comprehension", is_async=0, **fields)

    def arguments(self, args, vararg, kwarg, defaults):
        # type: (list[Any], str, str, list[Any]) -> Any
        for position, each in enumerate(args):
            if _is(each, "Name"):
                args[position] = self.make("arg", arg=each.id)
            else:
                args[position] = self.make("arg", arg=".%d" % position, annotation=self.loaded(each))
        rest, keywords = [name and self.make("arg", arg=name) for name in (vararg, kwarg)]
        return self.make("arguments", args=args, vararg=rest, kwarg=keywords, defaults=defaults)

    def loaded(self, node):
        # type: (Any) -> Any
        node.ctx = _shared.Load()
        for part in getattr(node, "elts", ()):
            self.loaded(part)
        return node


def _from_shared(tree):
    # type: (Any) -> Any
    return _Reader().read(tree)


def _to_shared(tree):
    # type: (Any) -> Any
    return _Writer().write(tree)
