"""The build variables that sysconfig reads."""

import os
import sys

_HOST = f"{os.uname().machine}-linux-gnu"

build_time_vars: dict[str, str | int] = {
    "ABIFLAGS": "",
    "BINDIR": os.path.dirname(sys.executable),
    "BINLIBDEST": f"{sys.base_prefix}/lib/python3.13",
    "CC": "clang",
    "CFLAGS": "",
    "CONFIG_ARGS": "",
    "CXX": "clang++",
    "EXE": "",
    "EXT_SUFFIX": f".pycore-313-{_HOST}.so",
    "HAVE_GETRANDOM": 1,
    "HOST_GNU_TYPE": _HOST,
    "LDVERSION": "3.13",
    "LIBDEST": f"{sys.base_prefix}/lib/python3.13",
    "LIBDIR": sys.base_prefix,
    "MACHDEP": "linux",
    "MULTIARCH": "",
    "Py_DEBUG": 0,
    "Py_ENABLE_SHARED": 1,
    "Py_GIL_DISABLED": 0,
    "SHLIB_SUFFIX": ".so",
    "SIZEOF_LONG": 8,
    "SIZEOF_SIZE_T": 8,
    "SIZEOF_VOID_P": 8,
    "SIZEOF_WCHAR_T": 4,
    "SOABI": f"pycore-313-{_HOST}",
    "TZPATH": "/usr/share/zoneinfo:/usr/lib/zoneinfo:/usr/share/lib/zoneinfo:/etc/zoneinfo",
    "VERSION": "3.13",
    # Native functions have docs of their own, which are not CPython's.
    "WITH_DOC_STRINGS": 0,
}
