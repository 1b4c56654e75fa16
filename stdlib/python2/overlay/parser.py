"""Concrete parse trees, with the rules that `symbol` numbers and the tokens that `token` does.

A tree that a program has built is checked and compiled by writing its tokens out as text and parsing that.
"""

import token

import _parse_trees  # type: ignore[import-not-found]
import copy_reg  # type: ignore[import-not-found]
import symbol  # type: ignore[import-not-found]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Iterator  # noqa: F401

__version__ = "0.5"

_LAYOUT = token.NEWLINE, token.INDENT, token.DEDENT, token.ENDMARKER
_TOKEN_NUMBERS = dict(vars(token), OP=vars(token)["BACKQUOTE"])


class ParserError(Exception):
    """A sequence is not a parse tree."""


def _is_token(node):
    # type: (Any) -> bool
    return bool(node[0] < token.NT_OFFSET)


def _numbered(node):
    # type: (Any) -> Any
    """Turn the parser's node into (symbol, children...) or (token, text, line, column)."""
    name = node[0]
    if not name.isupper():
        return (getattr(symbol, name),) + tuple([_numbered(child) for child in node[1:]])
    number = _TOKEN_NUMBERS[name]
    return number, "" if number in _LAYOUT else node[1], node[2], node[3]


def _shown(node, make, width):
    # type: (Any, Any, tuple[bool, bool]) -> Any
    if _is_token(node):
        return make(node[:2] + node[2:3] * width[0] + node[3:] * width[1])
    return make([node[0]] + [_shown(child, make, width) for child in node[1:]])


def _read(sequence, line):
    # type: (Any, list[int]) -> Any
    """Check the types in a program's tree. Tokens that have no line are put on the current one."""
    if not hasattr(sequence, "__getitem__") or len(sequence) < 1 or not isinstance(sequence[0], int) or sequence[0] < 0:
        raise ParserError((sequence, "Illegal node construct."))
    if not _is_token(sequence):
        return (sequence[0],) + tuple([_read(child, line) for child in list(sequence)[1:]])
    if len(sequence) not in (2, 3):
        raise ParserError("terminal nodes must have 2 or 3 entries")
    if not isinstance(sequence[1], str):
        raise ParserError("second item in terminal node must be a string, found %s" % type(sequence[1]).__name__)
    if len(sequence) == 3:
        if not isinstance(sequence[2], int):
            raise ParserError("third item in terminal node must be an integer, found %s" % type(sequence[2]).__name__)
        line[0] = sequence[2]
    node = sequence[0], sequence[1], line[0], 0
    line[0] += node[0] == token.NEWLINE
    return node


def _tokens(node):
    # type: (Any) -> Iterator[Any]
    pending = [node]
    while pending:
        node = pending.pop()
        if _is_token(node):
            yield node
        else:
            pending.extend(node[:0:-1])


def _text_of(tree):
    # type: (Any) -> str
    """Write out the tokens, each on its own line where that can be done."""
    pieces = []
    line, depth, starts_line = 1, 0, True
    for number, text, last_line, _ in _tokens(tree):
        depth += (number == token.INDENT) - (number == token.DEDENT)
        if number == token.NEWLINE and not starts_line:
            pieces.append("\n")
            line, starts_line = line + 1, True
        elif number not in _LAYOUT:
            gap = max(last_line - text.count("\n") - line, 0)
            pieces.append("\n" * gap + " " * depth + text if starts_line else " \\\n" * gap + " " + text)
            line, starts_line = line + gap + text.count("\n"), False
    return "".join(pieces)


def _outline(node):
    # type: (Any) -> Any
    """What two trees of one program have in common. How many NEWLINEs end it does not matter."""
    if _is_token(node):
        return node[0] if node[0] in _LAYOUT else node[:2]
    children = [_outline(child) for child in node[1:]]
    if node[0] in (symbol.file_input, symbol.eval_input):
        children = [child for child in children if child != token.NEWLINE]
    return node[0], children


class STType(object):
    """A parse tree."""

    def __init__(self, *arguments):
        # type: (object) -> None
        raise TypeError("cannot create 'parser.st' instances")

    _tree = None  # type: Any
    _encoding = ""
    _source = None  # type: Any

    def compile(self, filename="<syntax-tree>"):
        # type: (str) -> Any
        """Give the code object."""
        source = self._source
        if source is None:
            source = _text_of(self._tree)
            if self._encoding:
                # A tree holds its text in UTF-8, unless it was written in Latin-1.
                source = source.decode("latin-1" if self._encoding == "iso-8859-1" else "utf-8")  # type: ignore[attr-defined]
        return compile(source, filename, "eval" if self.isexpr() else "exec", 0, True)

    def isexpr(self):
        # type: () -> bool
        """Tell whether it was parsed as an expression."""
        return bool(self._tree[0] == symbol.eval_input)

    def issuite(self):
        # type: () -> bool
        """Tell whether it was parsed as statements."""
        return not self.isexpr()

    def _as(self, make, line_info, col_info):
        # type: (Any, object, object) -> Any
        tree = _shown(self._tree, make, (bool(line_info), bool(col_info)))
        return make([symbol.encoding_decl, tree, self._encoding]) if self._encoding else tree

    def tolist(self, line_info=False, col_info=False):
        # type: (object, object) -> Any
        """Give it as nested lists."""
        return self._as(list, line_info, col_info)

    def totuple(self, line_info=False, col_info=False):
        # type: (object, object) -> Any
        """Give it as nested tuples."""
        return self._as(tuple, line_info, col_info)

    def __cmp__(self, other):
        # type: (object) -> Any
        if not isinstance(other, STType):
            return NotImplemented
        left, right = self.totuple(), other.totuple()
        return (left > right) - (left < right)

    __hash__ = None  # type: ignore[assignment]


STType.__name__ = "st"


def _make(tree, encoding, source=None):
    # type: (Any, str, Any) -> STType
    made = object.__new__(STType)
    made._tree, made._encoding, made._source = tree, encoding, source
    return made


def _parse(source, is_expression):
    # type: (str, bool) -> STType
    if not isinstance(source, basestring):  # type: ignore[name-defined]  # noqa: F821
        raise TypeError("argument 1 must be string, not %s" % type(source).__name__)
    tree, encoding = _parse_trees.parse(str(source), is_expression)
    return _make(_numbered(tree), encoding, str(source))


def expr(source):
    # type: (str) -> STType
    """Parse an expression."""
    return _parse(source, True)


def suite(source):
    # type: (str) -> STType
    """Parse statements."""
    return _parse(source, False)


def sequence2st(sequence):
    # type: (Any) -> STType
    """Make a tree of nested sequences, such as totuple() and tolist() give."""
    if not hasattr(sequence, "__getitem__"):
        raise ValueError("sequence2st() requires a single sequence argument")
    encoding = ""
    if len(sequence) > 0 and sequence[0] == symbol.encoding_decl:
        if len(sequence) != 3 or not isinstance(sequence[2], str):
            raise ParserError("missed encoding")
        sequence, encoding = sequence[1:]
    tree = _read(sequence, [1])
    if tree[0] not in (symbol.file_input, symbol.eval_input):
        raise ParserError("parse tree does not use a valid start symbol")
    try:
        again = _parse(_text_of(tree), tree[0] == symbol.eval_input)._tree
    except (SyntaxError, TypeError):
        again = None
    if again is None or _outline(again) != _outline(tree):
        raise ParserError("could not validate parse tree")
    return _make(tree, encoding)


def _pickler(st):
    # type: (STType) -> Any
    return sequence2st, (st.totuple(True),)


copy_reg.pickle(STType, _pickler, sequence2st)

ASTType = STType
tuple2st = sequence2ast = tuple2ast = sequence2st
compilest = compileast = vars(STType)["compile"]
st2list = ast2list = vars(STType)["tolist"]
st2tuple = ast2tuple = vars(STType)["totuple"]
isexpr = vars(STType)["isexpr"]
issuite = vars(STType)["issuite"]
