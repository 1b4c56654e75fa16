import pickle
import typing


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "->", type(error).__name__, error)


def pick[T: Later, U: (int, str), *Ts, **P](a: T, b: U = 1, *c: *Ts, d: P.args = 2) -> T:
    return T, b, d


class Table[__K, V = list[__K], *Rest = *tuple[int]](dict[__K, V]):
    Cell = int
    type Row[W] = list[Cell | V | W]
    type Cells = ([Cell for _ in "a"], (lambda: V)())

    def get[D: Cell](self, default: D) -> Cell:
        return __K, V, D


type Tree[T] = T | list[Tree[T]]
type Plain = Undefined
T, U, Ts, P = pick.__type_params__
show("T.__bound__")
Later = float
S = typing.TypeVar("S", covariant=True, bound="int", default=bool)

for source in """
T.__bound__, U.__constraints__, T.__infer_variance__, T.has_default(), T.__default__, T.__module__
pick(0), pick.__annotations__, pick.__qualname__
Table.__type_params__, Table.__orig_bases__, Table.__mro__, Table().get(0)
[parameter.__default__ for parameter in Table.__type_params__]
Table[str], Table.Row.__value__, Table.get.__type_params__[0].__bound__, Table.get.__annotations__
Table.Cells.__value__
Tree, Tree[int], Tree.__value__, Tree.__parameters__, Tree.__module__, Tree | None, type(Tree)
Plain.__value__
Plain[int]
S, S.__bound__, S.__default__, S.__module__, S | int, pickle.loads(pickle.dumps(S)) is S
P.args, P.kwargs, P.args == P.args, P.args == P.kwargs, [*Ts], typing.ParamSpec("Q", contravariant=True)
typing.TypeVar("X", int)
typing.TypeVar("X", int, str, bound=int)
typing.TypeVar("X", covariant=True, contravariant=True)
typing.TypeAliasType("A", int, type_params=[])
typing.TypeAliasType("A", list[T], type_params=(T, Ts)).__parameters__
type(typing.NoDefault)() is typing.NoDefault
typing.Generic[int]
typing.Callable[P, T][[int], str], typing.get_type_hints(Table.get)
""".strip().splitlines():
    show(source)
