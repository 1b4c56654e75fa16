"""Disassembles the code of whichever opcode set is active."""

COMPILER_FLAG_NAMES = {
    1: "OPTIMIZED",
    2: "NEWLOCALS",
    4: "VARARGS",
    8: "VARKEYWORDS",
    16: "NESTED",
    32: "GENERATOR",
    64: "NOFREE",
    128: "COROUTINE",
    256: "ITERABLE_COROUTINE",
    512: "ASYNC_GENERATOR",
}


# `inspect` imports this module for the table above, so the rest waits until something asks for it.
def _load() -> dict[str, object]:
    import _pycore_dis

    names = globals()
    for name, value in vars(_pycore_dis).items():
        if name == "__all__" or not name.startswith("__"):
            names.setdefault(name, value)
    for hook in "__getattr__", "__dir__":
        names.pop(hook, None)
    return names


def __getattr__(name: str) -> object:
    if (name == "__all__" or not name.startswith("__")) and name in _load():
        return globals()[name]
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(_load())


if __name__ == "__main__":
    from _pycore_dis import main

    main()
