lay_out_lib = [cpython, meson.current_source_dir() / 'lay_out_lib.py']
lib_sources = [cpython_lib, meson.project_source_root() / 'stdlib/python']

lib_micro_version = run_command(lay_out_lib, 'mirror', lib_sources, meson.project_build_root(), check: true).stdout().strip()
meson.add_install_script(lay_out_lib, 'install', lib_sources, home_dir, get_option('bindir') / 'pycore')
lib_version_args = ['-DPYCORE_LIB_MICRO="@0@"'.format(lib_micro_version)]

# The SDK. Paths in the installed file are relative to it, so the tree can be moved.
configure_file(input: 'pycore.pc.in', output: 'pycore.pc', install_dir: 'share/pkgconfig', configuration: {
  'prefix': '${pcfiledir}/../..',
  'includedir': '${prefix}/include',
  'home': '${prefix}' / home_dir,
  'command': '${prefix}' / get_option('bindir') / 'pycore',
  'version': meson.project_version(),
})
configure_file(input: 'pycore.pc.in', output: 'pycore-uninstalled.pc', configuration: {
  'prefix': meson.project_build_root(),
  'includedir': meson.project_source_root() / 'core/include',
  'home': '${prefix}',
  'command': '${prefix}/pycore',
  'version': meson.project_version(),
})
install_subdir('../../core/include/pycore', install_dir: 'include')
install_subdir('../new_plugin/templates', install_dir: 'share/pycore')
install_subdir('../../plugins/opcodes', install_dir: 'share/pycore', exclude_directories: 'register')
install_subdir('../conform/random', install_dir: 'share/pycore')
install_subdir('../conform/cpython', install_dir: 'share/pycore')
install_subdir('../../conformance', install_dir: 'share/pycore')
install_subdir('../bench/programs', install_dir: 'share/pycore/benchmarks', strip_directory: true)
install_subdir('../../docs', install_dir: 'share/doc/pycore', strip_directory: true)
install_data('pycore.bash', install_dir: 'share/bash-completion/completions', rename: 'pycore')
