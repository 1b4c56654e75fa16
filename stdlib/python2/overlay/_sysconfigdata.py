"""The build variables that sysconfig reads."""

import os
import sys

build_time_vars = {
    "BINDIR": os.path.dirname(sys.executable),
    "BINLIBDEST": sys.prefix + "/lib/python2.7",
    "CC": "clang",
    "CFLAGS": "",
    "CONFIG_ARGS": "",
    "CXX": "clang++",
    "EXE": "",
    "HOST_GNU_TYPE": os.uname()[4] + "-linux-gnu",
    "LIBDEST": sys.prefix + "/lib/python2.7",
    "LIBDIR": sys.prefix,
    "MACHDEP": "linux2",
    "PY_CFLAGS": "",
    "Py_DEBUG": 0,
    "Py_ENABLE_SHARED": 1,
    "Py_UNICODE_SIZE": 4,
    "SIZEOF_LONG": 8,
    "SIZEOF_SIZE_T": 8,
    "SIZEOF_VOID_P": 8,
    "SO": ".so",
    "VERSION": "2.7",
    # Native functions have docs of their own, which are not CPython's.
    "WITH_DOC_STRINGS": 0,
}
