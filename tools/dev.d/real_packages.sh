# Real packages. They come with a CPython 3.13 of their own, which is the oracle for them.

real_packages=(pytest jinja2 pygments markdown docutils sympy networkx pyyaml rich click pip)
site_packages=$root/.dev/packages/lib/python3.13/site-packages

verb_real-packages() {
    build_release >&2
    [[ -d $site_packages ]] ||
        install_from_conda "$root/.dev/packages" 'python=3.13.*=*_cp313' "${real_packages[@]}" ||
        die "could not install the packages from conda-forge, which takes micromamba"
    exec "$root/.dev/packages/bin/python" "$root/tools/packages/check.py" "$root/build/pycore" "$@"
}
