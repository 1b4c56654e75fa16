"""Lib's platform module, told which implementation it is running on."""

import sys


def _run_lib_module() -> None:
    path = f"{sys._stdlib_dir}/platform.py"  # type: ignore[attr-defined]
    exec(__import__("_imp").code_of_file(path), globals())


def _name_implementation() -> None:
    parse_version = globals()["_sys_version"]

    def _sys_version(sys_version: str | None = None) -> tuple[str, ...]:
        name, *details = parse_version(sys_version)
        is_ours = (sys.version if sys_version is None else sys_version) == _own_version
        return (sys.implementation.name if is_ours else name, *details)

    globals()["_sys_version"] = _sys_version


_own_version = sys.version
_run_lib_module()
_name_implementation()
