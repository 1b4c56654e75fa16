"""What many programs start with. Those of levels 0 and 1 may not import it, so they have their own copies."""


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except BaseException as error:
        print(type(error).__name__, error)


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


def show_ascii(*cases):
    for case in cases:
        try:
            print(ascii(case()))
        except Exception as error:
            print(type(error).__name__, ascii(str(error)))


state = 20240229


def below(limit):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % limit


def pick(choices):
    return choices[below(len(choices))]


def digest(results):
    return int.from_bytes(ascii(results).encode()) % (2**61 - 1)
