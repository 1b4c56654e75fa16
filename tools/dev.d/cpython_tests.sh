# Runs CPython's own tests.

# find_cpython_tests CPYTHON: prints its Lib/test, if it has its tests.
find_cpython_tests() {
    [[ -z $1 ]] || "$1" -E -s -B -c 'import test.test_grammar; print(test.__path__[0])' 2>/dev/null || true
}

verb_cpython-tests() {
    build_release >&2
    local tests cpython options=(--table "$root/docs/conformance.md")
    if [[ ${1:-} == --check ]]; then
        options=()
        shift
    fi
    if [[ " $* " == *" python27 "* || " $* " == *" --dialect 2.7 "* ]]; then
        options+=(--dialect 2.7)
        cpython=$(find_cpython27)
    else
        cpython=$(find_cpython)
    fi
    # One test of threading prints every exception that it could raise in a second, which takes half a minute.
    [[ " $* " != *" library "* ]] || options+=(--timeout 180)
    tests=$(find_cpython_tests "$cpython")
    if [[ -z $tests ]]; then
        say "skipping CPython's tests: no CPython of that version here has its Lib/test"
        return
    fi
    exec "$root/build/pycore" conform --cpython-tests "$tests" "${options[@]}" "$@"
}
