#!/usr/bin/env bash
# make_packages.sh TREE FOLDER: makes a .deb and a tarball of an installed tree, which it uses up, in FOLDER.
set -euo pipefail
umask 022

tree=$(realpath "$1")
mkdir -p "$2"
output=$(realpath "$2")
version=$(sed -n 's/^Version: //p' "$tree/share/pkgconfig/pycore.pc")
home=$(dirname "$(find "$tree" -name libpycore.so -printf '%P')")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
stage=$scratch/debian/pycore

# The packages that hold the shared libraries which anything in the stage links. A library of no package is an error.
dependencies() {
    local binaries
    mapfile -t binaries < <(find "$stage/usr/bin" -type f; find "$stage/usr/$home" -name '*.so')
    printf 'Source: pycore\n\nPackage: pycore\nArchitecture: any\n' >"$scratch/debian/control"
    # It would warn for each plugin that libpycore.so has no version in its name.
    (cd "$scratch" && dpkg-shlibdeps -O --warnings=0 -l"$stage/usr/$home" "${binaries[@]}" 2> >(grep -v "'libpycore.so'" >&2)) |
        sed 's/^shlibs:Depends=//'
}

make_tarball() {
    local name=pycore-$version-linux-$HOSTTYPE
    tar -C "$stage" --sort=name --owner=0 --group=0 --transform "s,^usr,$name,S" -czf "$output/$name.tar.gz" usr
    echo "$output/$name.tar.gz"
}

write_control_files() {
    cat >"$stage/DEBIAN/control" <<END
Package: pycore
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${DEBFULLNAME:-The pycore authors} <${DEBEMAIL:-pycore@localhost}>
Installed-Size: $(du -sk "$stage/usr" | cut -f1)
Depends: $depends
Recommends: ca-certificates, media-types, netbase, tzdata
Suggests: clang-19, meson, pkg-config
Section: interpreters
Priority: optional
Description: Python interpreter made of plugins
 pycore runs Python 3.13 and 2.7. Its tokenizer, parser, passes, opcode set
 and built-in modules are shared libraries that can be swapped.
 .
 The package holds the standard library, the conformance suite and the SDK.
 Building a plugin needs the suggested packages.
END
    cat >"$stage/DEBIAN/prerm" <<END
#!/bin/sh
# Each variant that root has run has left caches of its own beside the Lib.
set -e
find /usr/$home /usr/share/pycore -name __pycache__ -prune -exec rm -r {} +
END
    chmod 755 "$stage/DEBIAN/prerm"
    (cd "$stage" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
}

make_deb() {
    local docs=$stage/usr/share/doc/pycore name
    name=pycore_${version}_$(dpkg --print-architecture).deb
    gzip -9n "$stage/usr/share/man/man1/pycore.1"
    gzip -9nc "$docs/CHANGELOG.md" >"$docs/changelog.gz"
    { cat "$docs/LICENSE"; printf '\nThe licences of what the package holds from others are in licences/.\n'; } \
        >"$docs/copyright"
    write_control_files
    dpkg-deb --root-owner-group -z3 --build "$stage" "$output/$name" >/dev/null
    echo "$output/$name"
}

mkdir -p "$stage/DEBIAN"
mv "$tree" "$stage/usr"
chmod -R u+w,go-w,a+rX "$stage"
depends=$(dependencies)
# The tarball cannot ask for them, so it lists them.
tr ',' '\n' <<<"$depends" | awk '{ print $1 }' | sort -u >"$stage/usr/share/doc/pycore/DEPENDENCIES"
make_tarball
make_deb
