project('pycore', 'cpp',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>=1.0.0',
  default_options: ['cpp_std=gnu++20', 'warning_level=2', 'werror=true', 'buildtype=release', 'b_ndebug=if-release',
                    'b_lundef=false'])

cpp = meson.get_compiler('cpp')
if cpp.get_id() != 'clang' or cpp.version().version_compare('<19')
  error('pycore needs Clang 19 or later, for guaranteed tail calls.')
endif

# Contraction into fused multiply-adds would change float results. A loop's pragma is a hint that some builds ignore.
add_project_arguments('-fno-exceptions', '-fno-strict-aliasing', '-ffp-contract=off', '-fno-math-errno',
  '-Wno-missing-designated-field-initializers', '-Wno-pass-failed',
  '-fvisibility-inlines-hidden', '-fno-semantic-interposition', '-DPYCORE_VERSION="@0@"'.format(meson.project_version()),
  language: 'cpp')
if get_option('buildtype') == 'release'
  # Pairing neighbouring words in vector registers stalls on words that were just written, as most here were.
  add_project_arguments('-fno-plt', '-fno-slp-vectorize', language: 'cpp')
  add_project_link_arguments('-Wl,-Bsymbolic', '-Wl,-O2', language: 'cpp')
  # Constants share the code's segment, which spares each plugin a mapping and a page fault as it loads.
  # A file that was written through a mapping stays cached in small pieces, which are slower to map again.
  lld_args = ['-Wl,--no-rosegment', '-Wl,--no-mmap-output-file']
  add_project_link_arguments(cpp.get_linker_id() == 'ld.lld' ? lld_args : [], language: 'cpp')
  if cpp.has_header_symbol('elf.h', 'DT_RELR')
    add_project_link_arguments(cpp.get_supported_link_arguments('-Wl,-z,pack-relative-relocs'), language: 'cpp')
  endif
endif

# Loading libstdc++ would take a sixth of start-up and 1 MiB. So the libraries of the optimised build leave the C++
# runtime to the program that loads them, and the command holds the few parts of it that they use.
command_holds_runtime = get_option('b_lto') and get_option('b_sanitize') == 'none' and cpp.get_linker_id() == 'ld.lld'
runtime_link_args = command_holds_runtime ? ['-nostdlib++'] : []

cpython_lib = get_option('cpython_lib')
if cpython_lib == ''
  cpython_lib = subproject('cpython').get_variable('lib_dir')
endif
cpython27_lib = get_option('cpython27_lib')
if cpython27_lib == 'download'
  cpython27 = subproject('cpython27', required: false)
  cpython27_lib = cpython27.found() ? cpython27.get_variable('lib_dir') : ''
endif
cpython = find_program(get_option('cpython') == '' ? 'python3' : get_option('cpython'))

# libpycore, its plugins and its Lib lie together, in the build folder as in an install.
home_dir = get_option('libdir') / 'pycore'

subdir('tools/packaging')

# Opcode handlers are left out: their branches depend on the program, and are marked by hand.
profile_args = []
profile_link_args = []
if get_option('profile') == 'generate'
  profile_args = ['-fprofile-generate']
  profile_link_args = profile_args
elif get_option('profile') != ''
  # Code that training seldom ran is still built for speed. Code that changed since is built as if there were no profile.
  profile_args = ['-fprofile-use=' + get_option('profile'), '-mllvm', '-pgso=false', '-Wno-backend-plugin']
  profile_link_args = get_option('b_lto') ? ['-Wl,-mllvm,-pgso=false'] : []
endif

gmp = dependency('gmp')
threads = dependency('threads')

mpdec_prefix = get_option('mpdec')
if mpdec_prefix == ''
  mpdec = dependency('libmpdec', required: false)
else
  mpdec = declare_dependency(dependencies: cpp.find_library('mpdec', dirs: mpdec_prefix / 'lib'),
    compile_args: ['-isystem', mpdec_prefix / 'include'])
  # This copy lies beside libpycore, and an install has the licence that opens its header.
  configure_file(input: mpdec_prefix / 'lib/libmpdec.so.4', output: 'libmpdec.so.4', copy: true, install_dir: home_dir)
  configure_file(input: mpdec_prefix / 'include/mpdecimal.h', output: 'libmpdec.txt', capture: true,
    command: ['sed', '/[*][/]/q', '@INPUT@'], install_dir: licence_dir)
endif

# Each folder adds to these lists. The targets are declared where their outputs must land.
core_sources = []
boost = dependency('boost', version: '>=1.81')
core_deps = [gmp, threads, boost, dependency('dl')]
command_sources = []
tools_sources = []
tools_deps = []
tools_test_sources = []
unit_test_sources = []
# Each is {'kind': ..., 'name': ..., 'sources': ...}, with 'dependencies' and 'cpp_args' if it needs them.
plugins = []

core_include = include_directories('core/include')
subdir('core')
libpycore = shared_library('pycore', core_sources,
  include_directories: [core_include, 'core/src'], implicit_include_directories: false, dependencies: core_deps,
  cpp_args: profile_args, link_args: [profile_link_args, runtime_link_args],
  install: true, install_dir: home_dir)
pycore_dep = declare_dependency(link_with: libpycore, include_directories: core_include)

subdir('stdlib')
subdir('plugins')
subdir('tools')

command_link_args = []
if command_holds_runtime
  # The linker takes and exports what the plugins lack, and drops the plugins themselves as not needed.
  # A plugin that brings libstdc++ must share one state of exception handling with the command.
  command_link_args = ['-static-libstdc++', '-Wl,--gc-sections', '-Wl,--export-dynamic-symbol=__cxa_*',
    '-Wl,--undefined=__cxa_pure_virtual', '-Wl,--as-needed']
  foreach plugin : runtime_borrowers
    command_link_args += plugin.full_path()
  endforeach
endif
pycore = executable('pycore', command_sources, cpp_args: lib_version_args,
  link_args: command_link_args, link_depends: runtime_borrowers,
  dependencies: pycore_dep, include_directories: 'tools',
  install: true, install_rpath: '$ORIGIN/..' / home_dir)
if meson.is_subproject()
  # A program that embeds pycore links no plugin, but needs them all built.
  plugins_built = custom_target(output: 'plugins_built.h', command: ['true'], capture: true, depends: plugin_targets)
  meson.override_find_program('pycore', pycore)
  # The flags and variables are those of pycore.pc.
  meson.override_dependency('pycore', declare_dependency(
    dependencies: pycore_dep, compile_args: sdk_args, sources: plugins_built,
    variables: {'command': pycore.full_path(), 'plugindir': get_option('prefix') / home_dir / 'plugins'}))
endif

tools_args = ['-DPYCORE_SOURCE_DIR="@0@"'.format(meson.current_source_dir())]
tools_library = static_library('tools', tools_sources, dependencies: tools_deps, include_directories: 'tools',
  cpp_args: tools_args)
executable('pycore-tools', 'tools/tools_main.cpp', link_with: tools_library, dependencies: tools_deps,
  include_directories: 'tools', cpp_args: tools_args, install: true)

if get_option('b_sanitize').contains('address')
  executable('pycore-fuzz', 'tools/fuzz/fuzz.cpp', dependencies: pycore_dep, include_directories: 'core/src',
    link_args: '-fsanitize=fuzzer', build_by_default: false)
endif

if get_option('tests')
  gtest = dependency('gtest', main: true, fallback: ['gtest', 'gtest_main_dep'])
  test_args = tools_args + ['-DPYCORE_BUILD_DIR="@0@"'.format(meson.current_build_dir())]
  test('tools',
    executable('tools-tests', tools_test_sources, link_with: tools_library, dependencies: [gtest, tools_deps],
      include_directories: 'tools', cpp_args: test_args, override_options: ['optimization=0', 'b_lto=false']),
    protocol: 'gtest')
  test('units',
    executable('unit-tests', unit_test_sources, dependencies: [gtest, pycore_dep, gmp],
      include_directories: 'core/src', cpp_args: test_args, override_options: ['optimization=0', 'b_lto=false']),
    protocol: 'gtest', timeout: 600)
  test('terminal', cpython, args: ['-B', files('tools/command/terminal_test.py'), pycore], timeout: 600)
  test('layers', cpython, args: ['-B', files('tools/check_layers.py'), meson.global_build_root()])
endif
