# level: 1
import sys

print(sys.version_info[:2], sys.version_info >= (3, 13), sys.hexversion >> 16, sys.maxsize, sys.maxunicode, sys.byteorder)
print(sys.float_info, sys.hash_info[:5], sys.flags, sys.platform, sys.warnoptions, sys._xoptions, sep="\n")
print(sys.stdout is sys.__stdout__, sys.stdout.encoding, sys.stderr.errors, sys.getfilesystemencodeerrors())
print("sys" in sys.builtin_module_names, {"os", "sys", "json"} <= sys.stdlib_module_names, sys.is_finalizing())
print(sys.intern("".join(["sha", "red!"])) is sys.intern("".join(["shar", "ed!"])), sys.exc_info(), sys.exception())


def inner():
    return sys._getframe().f_code.co_name, sys._getframe(1).f_code.co_name, sys._getframemodulename(1)


print(inner())
for value in [None, "text", 3]:
    sys.displayhook(value)
print(_)
print(sys.getsizeof(type("Odd", (), {"__sizeof__": lambda self: "x"})(), "fallback"), sys.get_asyncgen_hooks())
for action in [
    sys.exit, lambda: sys.exit(3), lambda: sys.exit((1, 2)), lambda: sys._getframe(99), lambda: sys.setrecursionlimit(0),
    lambda: sys.setrecursionlimit(1), lambda: sys.intern(type("S", (str,), {})()), lambda: sys.setswitchinterval(0),
    lambda: sys.set_int_max_str_digits(5), lambda: sys.set_asyncgen_hooks(3), lambda: type(sys.flags)(()),
]:
    try:
        action()
    except BaseException as error:
        print(repr(error))

sys.addaudithook(lambda event, arguments: event.startswith("shop.") and print(event, arguments))
sys.audit("shop.sale", 1, "two")
