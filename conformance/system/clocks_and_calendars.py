# level: 2
"""The time module."""
import os
import time


def show(*sources):
    for source in sources:
        try:
            outcome = repr(eval(source))
        except Exception as error:
            outcome = f"{type(error).__name__}: {error}"
        print(source, "->", outcome)


moment = time.gmtime(1234567890)
show("moment", "moment.tm_zone, moment.tm_gmtoff", "time.gmtime(-0.5)[:6]", "time.asctime(moment)", "time.ctime(0)",
     "time.strftime('%Y-%m-%d %H:%M:%S %j %a \\u20ac %Z%%', moment)", "time.strftime('', moment)", "time.mktime(moment)",
     "time.strftime('%m %d', (2000, 0, 0, 0, 0, 0, 0, 0, 0))", "time.strftime('', (2000, 13, 1, 0, 0, 0, 0, 1, 0))",
     "time.asctime((1, 2))", "time.mktime([])", "time.gmtime(1e200)", "time.gmtime(float('nan'))", "time.sleep(-1)",
     "time.sleep('1')", "time.get_clock_info('monotonic').adjustable", "time.get_clock_info('x')")
os.environ["TZ"] = "EST+05EDT,M3.2.0,M11.1.0"
time.tzset()
show("time.tzname, time.timezone, time.altzone, time.daylight", "time.localtime(1215000000)", "time.localtime(0).tm_gmtoff")
start = time.monotonic_ns()
time.sleep(0.002)
print(time.monotonic_ns() - start >= 2_000_000, abs(time.time() - time.time_ns() / 1e9) < 30)
