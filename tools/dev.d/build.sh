# Configures and builds the build folders.

# configure FOLDER MESON_OPTION...
configure() {
    local folder=$1 cpython options=("${@:2}")
    install_packages "${build_packages[@]}"
    [[ -f $folder/build.ninja ]] && return

    [[ -n $(find_cpython) ]] || install_from_conda "$root/.dev/cpython" 'python=3.13.*=*_cp313' || true
    cpython=$(find_cpython)
    if [[ -n $cpython ]]; then
        options+=("-Dcpython=$cpython")
        options+=("-Dcpython_lib=$("$cpython" -I -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')")
    else
        say "no CPython 3.13 here, so Meson will download its Lib"
    fi
    meson setup "$folder" "$root" --native-file "$root/tools/dev.d/clang.ini" --werror "${options[@]}"
}

# What the training programs load. Other plugins are optimised without a profile.
trained_plugins=(
    tokenizer-python3 parser-descent compiler-standard pass-{fold,jump-threading,dead-code,peephole} opcodes-register
    module-{builtins,sys,site,math,itertools,posix,time,errno,_abc,_ast,_bisect,_codecs,_collections,_contextvars}
    module-{_functools,_heapq,_io,_json,_opcode,_operator,_random,_sre,_string,_struct,_thread,_tokenize,_typing}
    module-{_warnings,_weakref,_imp,marshal,atexit}
)

# Builds an instrumented pycore, runs tools/training with it, and keeps the counts in the file named.
record_profile() {
    local folder=$root/build-profile program targets=("${trained_plugins[@]/#/plugins/}")
    say "recording a profile to optimise with"
    configure "$folder" --buildtype=release -Dprofile=generate -Dtests=false
    ninja -C "$folder" pycore "${targets[@]/%/.so}"
    rm -rf "$folder/counts"
    for program in "$root"/tools/training/*.py; do
        LLVM_PROFILE_FILE=$folder/counts/%m.profraw "$folder/pycore" -I -B "$program"
    done
    mkdir -p "$(dirname "$1")"
    llvm-profdata-19 merge -o "$1" "$folder"/counts/*.profraw
}

configure_release() {
    local profile=$root/build/pycore.profdata
    [[ -f $root/build/build.ninja || -f $profile ]] || record_profile "$profile"
    configure "$root/build" --buildtype=release -Db_lto=true -Db_lto_mode=thin -Db_ndebug=true "-Dprofile=$profile"
}

# As an install has it, so that imports are quick even where caches may not be written.
precompile_lib() {
    local stamp=$root/build/lib/precompiled
    [[ -f $stamp && -z $(find "$root/build" -maxdepth 2 -name '*.so' -newer "$stamp") ]] && return
    "$root/build/pycore" -I -m compileall -q -x '/(test|idlelib|site-packages)/' "$root/build/lib/python3.13"
    touch "$stamp"
}

# build_release [TARGET...]
build_release() {
    configure_release
    ninja -C "$root/build" "$@"
    (($# > 0)) || precompile_lib
}

build_sanitized() {
    configure "$root/build-sanitize" -Doptimization=1 -Ddebug=false -Dcpp_args=-gline-tables-only \
        -Db_ndebug=false -Dtests=false -Db_sanitize=address,undefined -Db_lundef=false
    ninja -C "$root/build-sanitize"
}
