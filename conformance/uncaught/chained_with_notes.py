def read(settings):
    try:
        return settings["port"] + 1
    except KeyError as error:
        raise ValueError("no port") from error


try:
    read({})
except ValueError as error:
    failure = RuntimeError("cannot start")
    failure.add_note("Check the settings.")
    raise failure
