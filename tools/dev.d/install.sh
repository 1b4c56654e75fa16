# Installs and packages a build, and checks the SDK and the manual against an install.

# The folder that these verbs install from. PYCORE_BUILD names one that is built already, in place of build/.
chosen_build() { echo "${PYCORE_BUILD:-$root/build}"; }

# install_to PREFIX [MESON_OPTION...]: the tree is relocatable, so it is staged under the configured prefix and then copied.
install_to() {
    local stage
    [[ -n ${PYCORE_BUILD:-} ]] || build_release
    mkdir -p "$1"
    stage=$(mktemp -d)
    meson install -C "$(chosen_build)" --no-rebuild --quiet --destdir "$stage" "${@:2}"
    # Folders that are there already, such as those of /usr/local, keep their modes.
    tar -C "$(dirname "$(find "$stage" -path '*/bin/pycore-tools' -printf '%h')")" -c . |
        tar -C "$1" -x --no-overwrite-dir --keep-directory-symlink
    rm -rf "$stage"
}

# with_install COMMAND [ARGS]: runs COMMAND PREFIX ARGS on a scratch install.
with_install() {
    local prefix status=0
    prefix=$(mktemp -d)
    install_to "$prefix"
    "$1" "$prefix" "${@:2}" || status=$?
    rm -rf "$prefix"
    return "$status"
}

verb_install() {
    local prefix
    case $#:${1:-} in
    2:--prefix) prefix=$2 ;;
    1:--prefix=?*) prefix=${1#--prefix=} ;;
    *) die "usage: tools/dev install --prefix DIR" ;;
    esac
    # Before the build, which is long.
    mkdir -p "$prefix" && [[ -w $prefix ]] || die "cannot write to $prefix"
    install_to "$prefix"
    say "installed $prefix/bin/pycore"
}

verb_package() {
    local tree
    install_packages dpkg-dev:dpkg-shlibdeps
    tree=$(mktemp -d)
    install_to "$tree" --strip >&2
    "$root/tools/packaging/make_packages.sh" "$tree" "${1:-$root/dist}"
}

check_sdk_and_manual() {
    count_suite "$root/tools/packaging/check_sdk.sh" "$@"
    (($# > 1)) || count_suite check_manual "$1"
    print_total
}

check_manual() { python3 "$root/tools/manual/check_manual.py" "$@"; }

verb_examples() { with_install check_sdk_and_manual "$@"; }

verb_docs() { with_install check_manual "$@"; }

# Builds docs/examples/embedding with this checkout as its subproject. Arguments go to ninja in place of `test`.
verb_check-subproject() {
    local project=$root/build-subproject options
    install_packages "${build_packages[@]}"
    mkdir -p "$project/subprojects/pycore"
    cp -p "$root"/docs/examples/embedding/* "$project"
    (cd "$root" && list_files all . | tar -T - -c) | tar -C "$project/subprojects/pycore" -x
    if [[ ! -f $project/build/build.ninja ]]; then
        mapfile -t options < <(lib_options)
        meson setup "$project/build" "$project" --native-file "$root/tools/dev.d/clang.ini" \
            --force-fallback-for pycore "${options[@]/#-D/-Dpycore:}"
    fi
    ninja -C "$project/build" "${@:-test}"
}
