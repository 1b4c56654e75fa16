# Configures and builds the two build folders.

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
    # Binutils' ar cannot always index the bitcode that link-time optimisation leaves in objects.
    CC="ccache clang-19" CXX="ccache clang++-19" CC_LD=lld-19 CXX_LD=lld-19 AR=llvm-ar-19 \
        meson setup "$folder" "$root" --werror "${options[@]}"
}

configure_release() {
    configure "$root/build" --buildtype=release -Db_lto=true -Db_lto_mode=thin -Db_ndebug=true
}

# build_release [TARGET...]
build_release() {
    configure_release
    ninja -C "$root/build" "$@"
}

build_sanitized() {
    install_packages "${build_packages[@]}" "${sanitizer_packages[@]}"
    configure "$root/build-sanitize" -Doptimization=1 -Ddebug=false -Dcpp_args=-gline-tables-only -Db_ndebug=false -Dtests=false -Db_sanitize=address,undefined -Db_lundef=false
    ninja -C "$root/build-sanitize"
}
