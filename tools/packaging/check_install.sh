#!/usr/bin/env bash
# check_install.sh PREFIX run [CONFORM_ARGS] | plugin: uses an install as a new user would, from an empty folder.
# `run` needs nothing else, and `plugin` needs Clang, Meson and pkg-config.
set -euo pipefail

prefix=$1
export PATH=$prefix/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

check_run() {
    pycore "$prefix/share/doc/pycore/docs/examples/hello.py"
    # Loads every plugin, and so every library that one needs.
    pycore plugins >plugins.txt
    if grep unusable plugins.txt; then return 1; fi
    pycore -c 'import sys, json; assert json.__file__.startswith(sys.argv[1]), json.__file__' "$(realpath "$prefix")"
    pycore -c 'import asyncio, bz2, decimal, hashlib, lzma, readline, sqlite3, ssl, xml.dom.minidom, zlib'
    pycore --dialect 2.7 -c 'print "Hello from 2.7:", 7 / 2'
    pycore -m venv --without-pip venv
    venv/bin/python -c 'import sys; assert sys.prefix != sys.base_prefix'
    ls "$prefix"/share/man/man1/pycore.1* "$prefix"/share/doc/pycore/{LICENSE,licences/CPython-3.13.txt} >/dev/null
    pycore conform "$@"
}

check_plugin() {
    pycore new-plugin module greeter
    CXX=clang++-19 meson setup greeter/build greeter
    meson test -C greeter/build --print-errorlogs
}

"check_$2" "${@:3}"
