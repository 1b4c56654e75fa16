# level: 0
# Checks __context__, __cause__ and __suppress_context__ through handlers, finally, generators and groups.
def show_chain(action):
    try:
        action()
    except BaseException as error:
        links = []
        while error is not None:
            links.append((repr(error), repr(error.__cause__), error.__suppress_context__))
            error = error.__context__
        print(action.__name__, links)

@show_chain
def handler_then_finally():
    try:
        {}["a"]
    except KeyError:
        raise ValueError("b") from None
    finally:
        raise OSError("c")

@show_chain
def finished_handler_leaves_no_context():
    try:
        1 / 0
    except ZeroDivisionError:
        pass
    raise TypeError from IndexError

@show_chain
def cycle_is_cut():
    try:
        raise KeyError("first")
    except KeyError as first:
        try:
            raise ValueError("second")
        except ValueError:
            raise first

@show_chain
def stop_iteration_in_generator():
    list(next(iter(())) for _ in "a")

@show_chain
def thrown_into_suspended_handler():
    def paused():
        try:
            raise KeyError("inside")
        except KeyError:
            yield
    running = paused()
    next(running)
    running.throw(ValueError("outside"))

@show_chain
def raised_from_star_handler():
    try:
        raise ExceptionGroup("batch", [KeyError(1), OSError(2)])
    except* KeyError as part:
        raise RuntimeError("wrapped") from part
