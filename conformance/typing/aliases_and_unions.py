import collections
import copy
import pickle
import types
import typing

T = typing.TypeVar("T")
K = typing.TypeVar("K")
Ts = typing.TypeVarTuple("Ts")


class Stack(list[T]):
    pass


for source in """
list[int], dict[str, list[T]], tuple[()], tuple[int, ...], type[None], collections.deque[[int, str]], [*tuple[int]]
dict[K, list[T]].__parameters__, dict[K, list[T]][str, int], tuple[T, *Ts][int, str, bytes], list[T][*tuple[int]]
list[int][str]
dict[K, T][int]
list[T][int, str]
list[int] == list[int], list[int] != list[str], hash(list[int]) == hash(list[int]), [*list[int]] == [list[int]]
list[int]("ab"), Stack[int]().__orig_class__, Stack.__bases__, Stack.__orig_bases__, list[int].append, list[int].__name__
isinstance([], list[int])
issubclass(list, list[int])
pickle.loads(pickle.dumps([dict[str, T], *tuple[int], int | None])), copy.deepcopy(list[T])
types.GenericAlias(int, 1), types.GenericAlias(list, (1, 2)).__args__, "__origin__" in dir(list[int])
types.GenericAlias(int)
int | str | None, None | int, int | int, list[int] | list[int], (int | str) | (str | bytes), (int | None).__args__
int | str == str | int, hash(int | str) == hash(str | int), int | str == typing.Union[int, str], type(int | str)
isinstance(1, str | int), issubclass(bool, str | None), isinstance(None, int | None)
isinstance(1, list[int] | str)
(list[T] | K).__parameters__, (list[T] | set[K])[int, str], (list[T] | list[int])[int]
int | 1
None | None
(int | str)[int]
types.UnionType()
""".strip().splitlines():
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "->", type(error).__name__, error)
