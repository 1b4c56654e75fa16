# Runs CPython's own tests.

# Prints the Lib/test of the CPython that set-up chose, if it has its tests.
find_cpython_tests() {
    local cpython
    cpython=$(find_cpython)
    [[ -z $cpython ]] || "$cpython" -I -c 'import test.test_grammar; print(test.__path__[0])' 2>/dev/null || true
}

verb_cpython-tests() {
    build_release >&2
    local tests options=(--table "$root/docs/conformance.md")
    tests=$(find_cpython_tests)
    if [[ ${1:-} == --check ]]; then
        options=()
        shift
    fi
    if [[ -z $tests ]]; then
        say "skipping CPython's tests: no CPython 3.13 here has its Lib/test"
        return
    fi
    exec "$root/build/pycore" conform --cpython-tests "$tests" "${options[@]}" "$@"
}
