import _warnings


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


for _ in range(2):
    _warnings.warn("shown once, with no Lib code")
_warnings.warn("hidden", PendingDeprecationWarning)

import warnings


def deprecated(text):
    warnings.warn(text, DeprecationWarning, stacklevel=2)


for action in ("always", "default", "module", "once", "ignore", "error"):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter(action)
        try:
            for _ in range(2):
                deprecated(action)
                deprecated(action)
        except DeprecationWarning as error:
            print("raised", error)
    print(action, [(warning.lineno, warning.category.__name__) for warning in caught])
warnings.filterwarnings("error", "bad.*", module="__main__")
attempt(warnings.warn, "BAD news")
attempt(warnings.warn, "a", int)
warnings.warn(RuntimeWarning("good news"))
warnings.warn_explicit("explicit", UserWarning, "absent.py", 3)
