# Configures and builds the build folders.

# Prints, one to a line, the Meson options that say where CPython's Lib and other inputs are.
lib_options() {
    local cpython
    [[ -n $(find_cpython) ]] || install_from_conda "$root/.dev/cpython" 'python=3.13.*=*_cp313' || true
    cpython=$(find_cpython)
    if [[ -n $cpython ]]; then
        echo "-Dcpython=$cpython"
        echo "-Dcpython_lib=$("$cpython" -I -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')"
    else
        say "no CPython 3.13 here, so Meson will download its Lib"
    fi
    echo "-Dcpython27_lib=$(find_cpython27_lib)"
    echo "-Dmpdec=$(find_mpdec)"
}

# configure FOLDER MESON_OPTION...
configure() {
    local inputs
    install_packages "${build_packages[@]}"
    [[ -f $1/build.ninja ]] && return
    mapfile -t inputs < <(lib_options)
    meson setup "$1" "$root" --native-file "$root/tools/dev.d/clang.ini" --werror "${@:2}" "${inputs[@]}"
}

# What the training programs load. Other plugins are optimised without a profile.
trained_plugins=(
    tokenizer-python3 parser-descent compiler-standard pass-{fold,jump-threading,dead-code,peephole} opcodes-register
    module-{builtins,sys,site,math,itertools,posix,time,errno,_abc,_ast,_bisect,_codecs,_collections,_contextvars}
    module-{_functools,_heapq,_io,_json,_opcode,_operator,_random,_sre,_string,_struct,_thread,_tokenize,_typing}
    module-{_warnings,_weakref,_imp,marshal,atexit,_asyncio,_csv,_datetime,_pickle}
    module-{_posixsubprocess,_signal,_socket,select,fcntl,array}
)

# Builds an instrumented pycore, runs tools/training with it, and keeps the counts in the file named.
record_profile() {
    local folder=$root/build-profile program jit targets=("${trained_plugins[@]/#/plugins/}")
    say "recording a profile to optimise with"
    configure "$folder" --buildtype=release -Dprofile=generate -Dtests=false
    [[ $HOSTTYPE != x86_64 ]] || targets+=(plugins/tier-jit)
    ninja -C "$folder" pycore "${targets[@]/%/.so}"
    rm -rf "$folder/counts"
    for program in "$root"/tools/training/*.py; do
        for jit in on off; do
            LLVM_PROFILE_FILE=$folder/counts/%m.profraw "$folder/pycore" run --jit "$jit" -I -B "$program"
        done
    done
    mkdir -p "$(dirname "$1")"
    # A sparse profile leaves out the functions that never ran, which would otherwise be built as cold.
    llvm-profdata-19 merge --sparse -o "$1" "$folder"/counts/*.profraw
    source_checksums >"$1.sources"
}

source_checksums() {
    (cd "$root" && find core plugins stdlib \( -name '*.cpp' -o -name '*.h' \) -exec cksum {} + | LC_ALL=C sort)
}

# A function that has changed is built as if it had no profile, so one serves until a fifth of the sources have changed.
is_profile_fresh() {
    [[ -f $1 && -f $1.sources ]] &&
        (($(source_checksums | LC_ALL=C comm -13 "$1.sources" - | wc -l) * 5 < $(wc -l <"$1.sources")))
}

configure_release() {
    local profile=$root/build/pycore.profdata
    if ! is_profile_fresh "$profile"; then
        # Ninja does not know that objects depend on the profile.
        [[ ! -f $root/build/build.ninja ]] || ninja -C "$root/build" -t clean >/dev/null
        record_profile "$profile"
    fi
    configure "$root/build" --buildtype=release -Db_lto=true -Db_lto_mode=thin -Db_ndebug=true "-Dprofile=$profile"
}

# As an install has it, so that imports are quick even where caches may not be written.
precompile_lib() {
    local stamp=$root/build/lib/precompiled
    [[ -f $stamp && -z $(find "$root/build" -maxdepth 2 -name '*.so' -newer "$stamp") ]] && return
    "$root/build/pycore" -I -m compileall -q -x '/(test|idlelib|site-packages)/' "$root"/build/lib/{python3.13,overlay}
    "$root/build/pycore" run --dialect 2.7 -E "$root/tools/packaging/precompile27.py" "$root/build/lib/python2.7"
    touch "$stamp"
}

# build_release [TARGET...]
build_release() {
    configure_release
    ninja -C "$root/build" "$@"
    (($# > 0)) || precompile_lib
}

# build_sanitized [TARGET...]: the fuzzers share this build, so the code that they aim at counts its coverage.
build_sanitized() {
    local coverage="-fsanitize-coverage=inline-8bit-counters,pc-table"
    coverage+=" '-fsanitize-coverage-allowlist=$root/tools/fuzz/covered.txt'"
    # Programs that ask for too much memory must get MemoryError, not a sanitizer report.
    export ASAN_OPTIONS=allocator_may_return_null=1:${ASAN_OPTIONS:-}
    export UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1:${UBSAN_OPTIONS:-}
    configure "$root/build-sanitize" -Doptimization=1 -Ddebug=false "-Dcpp_args=-gline-tables-only $coverage" \
        -Db_ndebug=false -Dtests=false -Db_sanitize=address,undefined -Db_lundef=false
    ninja -C "$root/build-sanitize" "$@"
}
