# Of the collections at shutdown, callbacks hear only of the first.
import gc


def report(phase, details):
    if details["generation"] == 2:
        print(phase)


gc.collect()
gc.callbacks.append(report)
