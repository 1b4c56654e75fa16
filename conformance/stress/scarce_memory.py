# Working data that does not fit raises MemoryError, as objects do.
import resource
import struct

with open("/proc/self/statm") as status:
    mapped = int(status.read().split()[0]) * resource.getpagesize()
# A sanitizer maps terabytes, and does not survive a limit.
is_limited = mapped < 2**40
if is_limited:
    resource.setrlimit(resource.RLIMIT_AS, (mapped + 100 * 2**20, -1))
for action in (
    lambda: compile("x=1\n" * 2_000_000, "<many>", "exec"),
    lambda: open("a" * 60_000_000),
    lambda: struct.Struct("ih" * 10_000_000),
    lambda: format(1.5, "0999999999,f"),
    lambda: "%.*d" % (2**30, 1),
):
    try:
        if is_limited:
            action()
    except (MemoryError, OSError):
        pass
    print("survived")
