def collect():
    try:
        1 / 0
    except ZeroDivisionError as error:
        return error


raise ExceptionGroup("several", [collect(), ExceptionGroup("nested", [KeyError("k")])])
