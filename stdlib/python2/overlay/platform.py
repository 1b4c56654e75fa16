"""Lib's platform module, told which implementation it is running on."""

import sys


def _run_lib_module():
    # type: () -> None
    eval(__import__("imp")._code_of_lib_module("platform"), globals())


def _name_implementation():
    # type: () -> None
    parse_version = globals()["_sys_version"]

    def _sys_version(sys_version=None):
        # type: (str | None) -> tuple[str, ...]
        parts = parse_version(sys_version)
        is_ours = (sys.version if sys_version is None else sys_version) == _own_version
        return ("pycore",) + parts[1:] if is_ours else parts

    globals()["_sys_version"] = _sys_version


_own_version = sys.version
_run_lib_module()
_name_implementation()
