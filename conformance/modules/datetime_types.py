import os
import pickle
import time as clock
from datetime import UTC, date, datetime, time, timedelta, timezone


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error)


span = timedelta(weeks=-1, hours=1.5, microseconds=0.5)
print(repr(span), span, span * 2.5, span / 7, span // 3, divmod(span, timedelta(hours=5)), abs(span), span.total_seconds())
east = timezone(timedelta(hours=5, minutes=30), "IST")
moment = datetime(2024, 2, 29, 23, 59, 1, 500, east)
print(repr(moment), moment, moment + span, moment.astimezone(UTC), moment.timestamp(), moment.ctime(), moment.isocalendar())
print(f"{moment:%Y %j %f %z %:z %Z %%}", moment.timetz(), moment.utctimetuple(), moment.replace(year=2028, fold=1).fold)
for value in (span, east, moment, moment.date(), moment.timetz()):
    print(pickle.dumps(value, 2), pickle.loads(pickle.dumps(value)) == value)
for text in ("2024-02-29", "2024W091", "2024-W09-4T01:02:03,5Z", "20240229 0102-0330", "2023-02-29", "2024-1-1", 5):
    attempt(datetime.fromisoformat, text)
for action in (lambda: date(0, 1, 1), lambda: date(1, 1), lambda: time(24), lambda: date.max + timedelta(1),
               lambda: timedelta(10**9), lambda: timedelta("a"), lambda: moment < datetime.min, lambda: moment == date.min,
               lambda: timezone(timedelta(1)), lambda: date.fromisocalendar(2023, 53, 1), lambda: span / 0):
    attempt(action)

os.environ["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
clock.tzset()
for stamp in (1730611800, 1730615400, 1710054000.25, -1.5):
    local = datetime.fromtimestamp(stamp)
    print(repr(local), local.timestamp(), local.astimezone())

seed = 1
for _ in range(100):
    seed = (seed * 6364136223846793005 + 1442695040888963407) % 2**64
    moment = datetime.min + timedelta(microseconds=seed % (3 * 10**17))
    print(moment, moment.toordinal(), tuple(moment.isocalendar()), (moment - datetime(2000, 1, 1)) / (seed % 97 + 0.5))
print(date(b"19\x01-").year)
