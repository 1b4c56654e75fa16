lay_out_lib = [cpython, meson.current_source_dir() / 'lay_out_lib.py']
lib_sources = ['3.13', cpython_lib, meson.project_source_root() / 'stdlib/python']
lib27_sources = ['2.7', cpython27_lib, meson.project_source_root() / 'stdlib/python2/overlay']

lib_micro_version = run_command(lay_out_lib, 'mirror', lib_sources, meson.project_build_root(), check: true).stdout().strip()
lib27_micro_version = run_command(lay_out_lib, 'mirror', lib27_sources, meson.project_build_root(), check: true).stdout().strip()
foreach sources : [lib_sources, lib27_sources]
  meson.add_install_script(lay_out_lib, 'install', sources, home_dir, get_option('bindir') / 'pycore')
endforeach
lib_version_args = ['-DPYCORE_LIB_MICRO="@0@"'.format(lib_micro_version)]

# The SDK. Paths in the installed file are relative to it, so the tree can be moved.
sdk_args = ['-std=gnu++20', '-fno-strict-aliasing', '-Wno-missing-designated-field-initializers']
configure_file(input: 'pycore.pc.in', output: 'pycore.pc', install_dir: 'share/pkgconfig', configuration: {
  'prefix': '${pcfiledir}/../..',
  'includedir': '${prefix}/include',
  'home': '${prefix}' / home_dir,
  'command': '${prefix}' / get_option('bindir') / 'pycore',
  'flags': ' '.join(sdk_args),
  'version': meson.project_version(),
})
configure_file(input: 'pycore.pc.in', output: 'pycore-uninstalled.pc', configuration: {
  'prefix': meson.project_build_root(),
  'includedir': meson.project_source_root() / 'core/include',
  'home': '${prefix}',
  'command': '${prefix}/pycore',
  'flags': ' '.join(sdk_args),
  'version': meson.project_version(),
})
install_subdir('../../core/include/pycore', install_dir: 'include')
install_subdir('../new_plugin/templates', install_dir: 'share/pycore')
install_subdir('../../plugins/opcodes', install_dir: 'share/pycore', exclude_directories: ['classic', 'register'])
install_subdir('../conform/random', install_dir: 'share/pycore')
install_subdir('../conform/cpython', install_dir: 'share/pycore')
install_subdir('../../conformance', install_dir: 'share/pycore')
install_subdir('../bench/programs', install_dir: 'share/pycore/benchmarks', strip_directory: true)
install_subdir('../bench/library', install_dir: 'share/pycore/library-benchmarks', strip_directory: true,
  exclude_directories: ['__pycache__', 'packages/__pycache__'])
install_subdir('../../docs', install_dir: 'share/doc/pycore')
install_data('../../README.md', '../../CHANGELOG.md', '../../LICENSE', install_dir: 'share/doc/pycore')
meson.add_install_script(cpython, files('man_page.py', '../../docs/command-line.md'), meson.project_version(),
  get_option('bindir') / 'pycore', 'share/man/man1/pycore.1')
install_data('pycore.bash', install_dir: 'share/bash-completion/completions', rename: 'pycore')

# Code of others that is compiled in, and not linked as a shared library, installs its licence here.
licence_dir = 'share/doc/pycore/licences'
foreach name, package : {'nlohmann-json': 'nlohmann-json3-dev', 'Xbyak': 'libxbyak-dev'}
  notice = '/usr/share/doc' / package / 'copyright'
  if import('fs').is_file(notice)
    install_data(notice, install_dir: licence_dir, rename: name + '.txt')
  endif
endforeach
