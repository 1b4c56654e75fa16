# Installs the optimised build, and checks the SDK against an install.

# install_to PREFIX: the tree is relocatable, so it is staged under the configured prefix and then copied.
install_to() {
    local stage
    build_release
    stage=$(mktemp -d)
    meson install -C "$root/build" --no-rebuild --quiet --destdir "$stage"
    mkdir -p "$1"
    cp -a "$(dirname "$(find "$stage" -type d -name bin -prune -print -quit)")/." "$1"
    rm -rf "$stage"
}

verb_install() {
    local prefix=${*: -1}
    (($# > 0)) || die "usage: tools/dev install --prefix DIR"
    install_to "${prefix#--prefix=}"
    say "installed ${prefix#--prefix=}/bin/pycore"
}

verb_examples() {
    local prefix status=0
    prefix=$(mktemp -d)
    install_to "$prefix"
    "$root/tools/packaging/check_sdk.sh" "$prefix" "$@" || status=$?
    rm -rf "$prefix"
    return "$status"
}
