# level: 1
import sys


def handled():
    return repr(sys.exception())


def leave(how, where):
    for _ in range(2):
        try:
            try:
                if where != "body":
                    raise KeyError(where)
                if how == "return":
                    return print("value") or "from body"
                if how == "break":
                    break
                continue
            except KeyError as error:
                if where == "finally":
                    raise ValueError from error
                if how == "return":
                    return handled()
                if how == "break":
                    break
                continue
            finally:
                print("inner", handled(), "error" in locals())
        finally:
            print("outer", handled())
            if where == "finally":
                if how == "return":
                    return "from finally"
                if how == "break":
                    break
                continue
    return "fell out"


for where in "body", "except", "finally":
    for how in "return", "break", "continue":
        print(where, how, leave(how, where), handled())


def overridden():
    for number in range(3):
        try:
            return [number]
        finally:
            if number < 2:
                continue
            for _ in "ab":
                try:
                    return "inner"
                finally:
                    break


print(overridden())


def clauses(error):
    try:
        if error:
            raise error
    except (KeyError, IndexError):
        print("lookup")
    except ArithmeticError as caught:
        del caught
    except print("evaluated") or OSError:
        raise
    except 5:
        pass
    else:
        print("else")
        raise KeyError("from else")
    finally:
        print("finally")


for error in None, IndexError, ZeroDivisionError(), OSError, ValueError:
    try:
        clauses(error)
    except Exception as escaped:
        print(repr(escaped), repr(escaped.__context__))
print("escaped" in globals())


def captured():
    try:
        1 / 0
    except ZeroDivisionError as error:
        read = lambda: error
        print(read())
    try:
        read()
    except NameError as unbound:
        print(unbound)


captured()

for source in "raise", "raise 1", "raise KeyError from 1", "raise KeyError from None", "assert 0", "assert (), [1]":
    try:
        exec(source, {"AssertionError": None})
    except Exception as error:
        print(repr(error), error.__suppress_context__)
exec(compile("assert 0\nprint(__debug__)", "<optimised>", "exec", optimize=1))
