# Runs the test suites and adds up their results.

passed=0
failed=0

# count_suite COMMAND...: runs a suite that prints GoogleTest's totals or ends with `N passed, N failed`.
count_suite() {
    local log status=0 suite_passed suite_failed
    log=$(mktemp)
    "$@" | tee "$log" || status=$?
    read -r suite_passed suite_failed < <(awk '
        /^[0-9]+ passed, [0-9]+ failed$/ { passed = $1; failed = $3 }
        /\[  PASSED  \] [0-9]+ test/     { sub(/.*\] /, ""); passed += $1 }
        /\[  FAILED  \] [0-9]+ test/     { sub(/.*\] /, ""); failed += $1 }
        END                              { print passed + 0, failed + 0 }' "$log")
    rm "$log"
    # A suite that crashed printed no totals.
    ((status == 0 || suite_failed > 0)) || suite_failed=1
    passed=$((passed + suite_passed))
    failed=$((failed + suite_failed))
}

print_total() {
    echo "$passed passed, $failed failed"
    ((failed == 0))
}

run_unit_tests() {
    meson test -C "$root/build" --no-rebuild --verbose | grep -av -e '\[ RUN      \]' -e '\[       OK \]' \
        -e '\[----------\]' -e '^$'
}

jit_modes=('--jit off' '--set jit.threshold=1' '--set jit.threshold=1 --set jit.bail-out=1'
    '--set jit.threshold=20 --set jit.bail-out=13')
jit_columns=("${jit_modes[@]/#/--column=}")

verb_test() {
    build_release
    say "unit tests"
    count_suite run_unit_tests
    say "conformance, for both parsers and both opcode sets, with and without passes, and for the 2.7 dialect"
    count_suite "$root/build/pycore" conform --matrix
    say "bytecode listings, each under its own opcode set"
    count_suite "$root/build/pycore" conform "$root"/conformance/{wordcode,python27/syntax/bytecode.py}
    say "conformance, under the other dispatch methods and with every optimisation off"
    count_suite "$root/build/pycore" conform --column '--plugin loop' \
        --column '--opcodes stack --plugin loop --set loop.method=calls' --column '--variant plain-register --passes none'
    say "conformance, with the JIT off, compiling at once, and bailing out often"
    count_suite "$root/build/pycore" conform "${jit_columns[@]}"
    if [[ -n $(find_cpython) ]]; then
        say "random programs against CPython"
        count_suite "$root/build/pycore" conform --random 200 --matrix --python "$(find_cpython)"
        count_suite "$root/build/pycore" conform --random 200 "${jit_columns[@]}" --python "$(find_cpython)"
    fi
    print_total
}

verb_sanitize() {
    build_sanitized
    exec "$root/build-sanitize/pycore" conform --timeout 300 "$@"
}

# The long form of what `test` checks of the JIT.
verb_jit-modes() {
    local mode
    build_release
    for mode in '--jit on' "${jit_modes[@]}"; do
        say "CPython's tests with $mode"
        # shellcheck disable=SC2086
        count_suite "$root/tools/dev" cpython-tests --check $mode language library
    done
    count_suite "$root/build/pycore" conform --random "${1:-20000}" --column='--jit on' "${jit_columns[@]}" \
        --python "$(find_cpython)"
    print_total
}
