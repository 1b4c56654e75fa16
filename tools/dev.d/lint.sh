# Linters and formatters. These functions run in the repository's root.

# Where this work left origin/main. On origin/main itself a push may have brought many commits, so all within four
# hours of the newest count as changes. Prints nothing if that is the whole history.
base_commit() {
    local base
    base=$(git merge-base HEAD origin/main 2>/dev/null) || base=
    if [[ -n $base && $base != "$(git rev-parse HEAD)" ]]; then
        echo "$base"
    else
        git rev-list -1 --min-age=$(($(git log -1 --format=%ct) - 4 * 3600)) HEAD
    fi
}

# list_files all|--changed PATHSPEC...: committed or not, but not ignored.
list_files() {
    local base= file
    [[ $1 == all ]] || base=$(base_commit)
    {
        if [[ -n $base ]]; then git diff --name-only "$base" -- "${@:2}"; else git ls-files -- "${@:2}"; fi
        git ls-files --others --exclude-standard -- "${@:2}"
    } | while read -r file; do
        if [[ -f $file ]]; then echo "$file"; fi
    done
}

clang_format() { list_files "$1" '*.cpp' '*.h' '*.hpp' | xargs -r -d '\n' clang-format-19 "${@:2}"; }

# A header is checked through the source file of the same name and through any other chosen file that includes it.
clang_tidy() {
    local sources
    sources=$(list_files "$1" '*.cpp' '*.h' | sed -E 's|.*/include/.*/||; s|\.h$|.cpp|; s|^|/|')
    [[ -n $sources ]] || return 0
    sed -nE 's|^ *"file": "\.\.(/.*)",?$|.\1|p' build/compile_commands.json | sort -u |
        { grep -F "$sources" || true; } |
        xargs -r -d '\n' -n 1 -P "$(nproc)" clang-tidy-19 -p build --quiet 2>&1 |
        sed -E '/^[0-9]+ warnings? generated\.$/d'
}

# One folder at a time, since scripts in different folders may share a module name.
mypy_sources() {
    local folder status=0
    while read -r folder; do
        mypy --no-error-summary "$folder"/*.py || status=1
    done < <(list_files all '*.py' ':!conformance' ':!subprojects' ':!docs/examples/coalesce' ':!docs/examples/repeat-until' \
        | xargs -r -d '\n' dirname | sort -u)
    return "$status"
}

prepare_linters() {
    [[ $1 == all || $1 == --changed ]] || die "unknown option $1"
    cd "$root"
    install_packages "${lint_packages[@]}"
    install_python_linters
}

count_check() {
    say "$*"
    if "$@"; then
        passed=$((passed + 1))
    else
        say "FAILED: $*"
        failed=$((failed + 1))
    fi
}

verb_lint() {
    local scope=${1:-all}
    prepare_linters "$scope"
    build_release  # clang-tidy needs the generated headers.
    count_check clang_format "$scope" --dry-run --Werror
    count_check clang_tidy "$scope"
    count_check ruff check --quiet
    count_check mypy_sources
    print_total
}

verb_format() {
    prepare_linters "${1:-all}"
    clang_format "${1:-all}" -i
    ruff format --quiet
}
