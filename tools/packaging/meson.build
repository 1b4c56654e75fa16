lay_out_lib = [cpython, meson.current_source_dir() / 'lay_out_lib.py']
lib_sources = [cpython_lib, meson.project_source_root() / 'stdlib/python']

lib_micro_version = run_command(lay_out_lib, 'mirror', lib_sources, meson.project_build_root(), check: true).stdout().strip()
meson.add_install_script(lay_out_lib, 'install', lib_sources, home_dir, get_option('bindir') / 'pycore')
lib_version_args = ['-DPYCORE_LIB_MICRO="@0@"'.format(lib_micro_version)]
