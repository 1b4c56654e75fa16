# Installs what is missing. Tools that Debian lacks go into the ignored folder .dev.

# Each entry is DEBIAN_PACKAGE:PROOF, where the proof that it is present is a command or a header.
build_packages=(
    clang-19:clang++-19
    lld-19:ld.lld-19
    llvm-19:llvm-ar-19
    libclang-rt-19-dev:sanitizer/asan_interface.h
    meson:meson
    ninja-build:ninja
    ccache:ccache
    pkg-config:pkg-config
    libboost1.81-dev:boost/dll.hpp
    libabsl-dev:absl/base/config.h
    libedit-dev:editline/readline.h
    libgmp-dev:gmp.h
    libxbyak-dev:xbyak/xbyak.h
    libgtest-dev:gtest/gtest.h
    nlohmann-json3-dev:nlohmann/json.hpp
    zlib1g-dev:zlib.h
    libbz2-dev:bzlib.h
    liblzma-dev:lzma.h
    libssl-dev:openssl/evp.h
    libexpat1-dev:expat.h
    libsqlite3-dev:sqlite3.h
    libre2-dev:re2/re2.h
    uuid-dev:uuid/uuid.h
)
lint_packages=(git:git clang-format-19:clang-format-19 clang-tidy-19:clang-tidy-19)

say() { echo "tools/dev: $*" >&2; }

die() {
    say "$@"
    exit 1
}

has_command() { command -v "$1" >/dev/null; }

is_present() {
    [[ $1 == *.h || $1 == *.hpp ]] || { has_command "$1"; return; }
    [[ -e /usr/include/$1 || -e /usr/include/$HOSTTYPE-linux-gnu/$1 ]] ||
        clang++-19 -E -x c++ - <<<"#include <$1>" &>/dev/null
}

install_packages() {
    local entry missing=() sudo=()
    for entry in "$@"; do
        is_present "${entry#*:}" || missing+=("${entry%%:*}")
    done
    ((${#missing[@]})) || return 0
    has_command apt-get || die "install the equivalents of these Debian packages: ${missing[*]}"
    if ((EUID != 0)); then
        has_command sudo || die "as root, run: apt-get install ${missing[*]}"
        sudo=(sudo)
    fi
    say "installing with apt-get: ${missing[*]}"
    "${sudo[@]}" apt-get update -qq >&2 || say "could not refresh every package list; trying with those at hand"
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" \
        </dev/null >&2
}

# install_from_conda FOLDER PACKAGE...
install_from_conda() {
    has_command micromamba || return 1
    say "installing from conda-forge into $1: ${*:2}"
    micromamba create -y -q -p "$1" -c conda-forge "${@:2}" </dev/null >&2
}

# Prints the path of a CPython 3.13, or nothing.
find_cpython() {
    local candidate
    local probe='import sys; sys.implementation.cache_tag == "cpython-313" or sys.exit(1); print(sys.executable)'
    for candidate in python3.13 "${PYENV_ROOT:-${HOME:-}/.pyenv}"/versions/3.13.*/bin/python3.13 python3 \
        "$root/.dev/cpython/bin/python3.13"; do
        "$candidate" -I -c "$probe" 2>/dev/null && return
    done
    return 0
}

# Prints the path of a CPython 2.7, or nothing.
find_cpython27() {
    local candidate
    local probe='import platform, sys; assert platform.python_implementation() + sys.version[:4] == "CPython2.7."'
    for candidate in "${PYENV_ROOT:-${HOME:-}/.pyenv}"/versions/2.7.*/bin/python2.7 python2.7 python2 \
        "$root/.dev/cpython27/bin/python2.7"; do
        "$candidate" -E -c "$probe; print(sys.executable)" 2>/dev/null && return
    done
    return 0
}

# Prints the value of Meson's option cpython27_lib.
find_cpython27_lib() {
    local cpython
    [[ -n $(find_cpython27) ]] || install_from_conda "$root/.dev/cpython27" 'python=2.7' || true
    cpython=$(find_cpython27)
    if [[ -n $cpython ]]; then
        "$cpython" -E -c 'import os; print(os.path.dirname(os.__file__))'
    else
        say "no CPython 2.7 here, so Meson will try to download its Lib"
        echo download
    fi
}

# Prints the value of Meson's option mpdec. Debian 12 has no libmpdec.
find_mpdec() {
    local folder=$root/.dev/mpdec
    pkg-config --exists libmpdec && return
    if [[ -f $folder/include/mpdecimal.h ]] || install_from_conda "$folder" 'libmpdec-devel=4'; then
        echo "$folder"
    else
        say "no libmpdec here, so decimal will run as pure Python"
    fi
}

# Puts ruff and mypy on PATH.
install_python_linters() {
    local folder=$root/.dev/linters
    PATH=$PATH:$folder/bin
    has_command ruff && has_command mypy && return
    install_from_conda "$folder" python=3.13 ruff mypy && return
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv:ensurepip
    say "installing with pip into $folder: ruff mypy"
    python3 -m venv --clear "$folder"
    "$folder/bin/pip" install -q ruff mypy >&2
}
