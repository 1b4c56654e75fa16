# Tuples with named fields, some of them hidden.
# level: 1
import posix
import time


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


epoch = time.struct_time((1970, 1, 1, 0, 0, 0, 3, 1, 0), {"tm_zone": "UTC"})
record = type(epoch)
show(
    lambda: epoch,
    lambda: len(epoch),
    lambda: epoch.tm_year,
    lambda: epoch.tm_zone,
    lambda: epoch.tm_gmtoff,
    lambda: epoch[-3:],
    lambda: epoch == tuple(epoch),
)
show(
    lambda: record.n_fields,
    lambda: record.n_sequence_fields,
    lambda: record.n_unnamed_fields,
    lambda: record.__match_args__,
    lambda: record.__mro__,
)
show(
    lambda: epoch.__reduce__(),
    lambda: epoch.__replace__(tm_year=2000, tm_gmtoff=1).__reduce__(),
    lambda: epoch.__replace__(year=1),
)
show(
    lambda: record(range(8)),
    lambda: record(range(12)),
    lambda: record(1),
    lambda: record(range(9), 1),
    lambda: record(range(10), {"tm_zone": 1}),
)
show(
    lambda: posix.stat_result(range(10)),
    lambda: posix.stat_result.n_unnamed_fields,
    lambda: posix.terminal_size([1]),
)
show(lambda: setattr(epoch, "tm_zone", ""), lambda: delattr(epoch, "tm_year"))
