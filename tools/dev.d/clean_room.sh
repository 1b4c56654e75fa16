# Tries pycore in a minimal Debian root, where nothing that only happens to be installed here is in reach. Needs root.

debian_suite=bookworm

# Sets $room to a fresh copy of the root, which is made once from this machine's own Debian mirror.
make_room() {
    local base=${PYCORE_DEBIAN_ROOT:-$root/.dev/debian} mirror
    ((EUID == 0)) || die "this verb uses chroot, so it needs root"
    if [[ ! -x $base/usr/bin/apt-get || -d $base/debootstrap ]]; then
        install_packages debootstrap:debootstrap
        # shellcheck disable=SC2016
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' "Codename: $debian_suite" | sed -n 1p)
        debootstrap --variant=minbase "$debian_suite" "$base" ${mirror:+"$mirror"} >&2
    fi
    room=$(mktemp -d)
    trap 'rm -rf --one-file-system "$room"' EXIT
    cp -a "$base/." "$room"
    cp /etc/hosts /etc/resolv.conf "$room/etc"
    cp "$root/tools/packaging/check_install.sh" "$room/usr/local/bin"
}

# in_room SCRIPT [ARGS]. The mounts and processes are private, and end with it.
in_room() {
    # shellcheck disable=SC2016
    unshare --mount --pid --fork --kill-child --mount-proc="$room/proc" \
        sh -c 'mount --rbind /dev "$0/dev" && exec chroot "$0" "$@"' "$room" \
        env -i HOME=/root PATH=/usr/local/bin:/usr/bin:/usr/sbin DEBIAN_FRONTEND=noninteractive \
        bash -euo pipefail -c "$1; exit" room "${@:2}" </dev/null
}

install_in_room() { in_room 'apt-get install -y -qq --no-install-recommends "$@" >/dev/null' "$@"; }

# check_in_room PREFIX run|plugin [ARGS], as a user who cannot write to the install.
check_in_room() {
    count_check in_room 'setpriv --reuid nobody --regid nogroup --clear-groups env HOME=/tmp check_install.sh "$@"' "$@"
}

verb_check-package() {
    local packages=$root/dist debs tarballs libraries moved=/opt/moved
    if [[ ${1:-} == --from ]]; then
        packages=$2
        shift 2
    fi
    debs=("$packages"/pycore_*.deb)
    tarballs=("$packages"/pycore-*.tar.gz)
    [[ -f ${debs[-1]} && -f ${tarballs[-1]} ]] || die "$packages has no packages; tools/dev package makes them"
    make_room
    in_room 'apt-get update -qq'

    mkdir "$room$moved"
    tar -C "$room$moved" --strip-components 1 -xf "${tarballs[-1]}"
    mapfile -t libraries <"$room$moved/share/doc/pycore/DEPENDENCIES"
    install_in_room "${libraries[@]}"
    check_in_room "$moved" run "$@"

    cp "${debs[-1]}" "$room/tmp/pycore.deb"
    install_in_room /tmp/pycore.deb
    check_in_room /usr run "$@"

    install_in_room clang-19 meson pkg-config
    check_in_room /usr plugin
    count_check in_room 'pycore --opcodes stack -c "import json"; dpkg --remove pycore; [[ -z $(find /usr -name pycore) ]]'
    check_in_room "$moved" plugin
    print_total
}

# lend_lib WRAP CPYTHON: lays a local CPython's Lib out in the room as that wrap would, so that nothing is downloaded.
lend_lib() {
    local folder lib
    [[ -n $2 ]] || return 0
    folder=$room/pycore/subprojects/$(sed -n 's/^directory = //p' "$root/subprojects/$1.wrap")
    lib=$("$2" -E -c 'import os; print(os.path.dirname(os.__file__))')
    mkdir -p "$folder/Lib"
    tar -C "$lib" --exclude={site-packages,lib-dynload,__pycache__,./test} -c . | tar -C "$folder/Lib" -x
    cp "$root/subprojects/packagefiles/$1/meson.build" "$folder"
}

verb_check-clone() {
    local script=${1:-'tools/dev run docs/examples/hello.py; tools/dev test; tools/dev install --prefix /opt/pycore
        cd /; rm -rf /pycore; check_install.sh /opt/pycore run; check_install.sh /opt/pycore plugin'}
    make_room
    git clone -q "file://$root" "$room/pycore"
    lend_lib cpython "$(find_cpython)"
    lend_lib cpython27 "$(find_cpython27)"
    in_room "cd /pycore; $script"
}
