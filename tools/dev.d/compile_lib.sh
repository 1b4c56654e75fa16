verb_compile-lib() {
    build_release >&2
    local cpython
    cpython=$(find_cpython)
    exec "${cpython:-$root/build/pycore}" "$root/tools/compile_lib.py" "$root/build/pycore" "$@"
}
