#!/usr/bin/env bash
# check_sdk.sh PREFIX [NAME...]: builds and runs each of docs/examples, and a new-plugin project of each kind,
# with nothing but the install at PREFIX. Names choose some of them.
set -euo pipefail

prefix=$(realpath "$1")
examples=$(realpath "$(dirname "$0")/../../docs/examples")
chosen=" ${*:2} "
export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/share/pkgconfig CXX=${CXX:-clang++-19}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# A source with a main() is a host program, and any other is a plugin. Each `# pycore ...` line of demo.py is one run.
check_example() {
    local source command flags
    read -ra flags < <(pkg-config --cflags --libs pycore)
    cp -r "$examples/$1/." .
    for source in $(find . -name '*.cpp'); do
        if grep -q '^int main' "$source"; then
            $CXX "$source" "${flags[@]}" -o host
            ./host | diff expected.txt -
        else
            $CXX -O2 -shared -fPIC "$source" "${flags[@]}" -o "${source%.cpp}.so"
        fi
    done
    [[ -f host ]] && return
    grep -q '^# pycore ' demo.py
    sed -n 's/^# \(pycore .*\)/\1/p' demo.py | while read -r command; do
        $command </dev/null | diff expected.txt -
    done
}

check_template() {
    pycore new-plugin "$1" "my_$1"
    meson setup "my_$1/build" "my_$1"
    meson test -C "my_$1/build" --print-errorlogs
}

passed=0
failed=0

# check LABEL FUNCTION NAME
check() {
    [[ $chosen == "  " || $chosen == *" $3 "* ]] || return 0
    mkdir "$scratch/$1-$3"
    # A subshell that is tested with `if` would ignore set -e.
    (cd "$scratch/$1-$3"; "$2" "$3") >"$scratch/log" 2>&1 &
    if wait $!; then
        echo "ok   $1 $3"
        passed=$((passed + 1))
    else
        echo "FAIL $1 $3"
        tail -n 30 "$scratch/log"
        failed=$((failed + 1))
    fi
}

for folder in "$examples"/*/; do
    check example check_example "$(basename "$folder")"
done
for folder in "$prefix"/share/pycore/templates/*/; do
    check template check_template "$(basename "$folder")"
done
echo "$passed passed, $failed failed"
((failed == 0))
