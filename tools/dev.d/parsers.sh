verb_parsers() {
    build_release >&2
    local cpython
    cpython=$(find_cpython)
    exec "${cpython:-$root/build/pycore}" "$root/tools/compare_parsers.py" "$root/build/pycore" "$@"
}
