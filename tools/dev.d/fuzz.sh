# Runs the libFuzzer targets of tools/fuzz, in the sanitized build.

# fuzz_target NAME OPCODES SECONDS: the corpus and any finding stay in build-sanitize/fuzz.
fuzz_target() {
    local build=$root/build-sanitize longest=600
    local corpus=$build/fuzz/$1-$2 fuzzer=("$build/pycore-fuzz" "--target=$1" "--opcodes=$2")
    if [[ ! -d $corpus ]]; then
        "$(find_cpython)" "$root/tools/fuzz/seeds.py" "$1" "$corpus"
        [[ $1 != cache ]] || "${fuzzer[@]}" "--compile-seeds=$corpus"
    fi
    [[ $1 != cache ]] || longest=2000
    [[ $1 != grammar ]] || longest=9000
    say "fuzzing $1 with the $2 opcodes for $3 s"
    "${fuzzer[@]}" -max_total_time="$3" -max_len=$longest -timeout=30 -rss_limit_mb=4096 -malloc_limit_mb=4096 \
        -dict="$corpus.dict" -artifact_prefix="$corpus-" -print_final_stats=1 "$corpus"
}

verb_fuzz() {
    local seconds=600 target
    if [[ ${1:-} == --seconds ]]; then
        seconds=${2:-}
        [[ $seconds =~ ^[1-9][0-9]*$ ]] || die "--seconds takes a whole number above 0"
        shift 2
    fi
    (($# > 0)) || set -- descent pgen grammar cache
    for target; do
        [[ $target =~ ^(descent|pgen|grammar|cache)$ ]] || die "no fuzz target '$target': choose descent, pgen, grammar or cache"
    done
    build_sanitized all pycore-fuzz
    for target; do
        case $target in
        pgen) fuzz_target pgen stack "$seconds" ;;
        cache)
            fuzz_target cache register $(((seconds + 1) / 2))
            fuzz_target cache stack $(((seconds + 1) / 2))
            ;;
        *) fuzz_target "$target" register "$seconds" ;;
        esac
    done
}
