core_sources += files(
  'embed.cpp',
  'files.cpp',
  'finalizers.cpp',
  'fingerprint.cpp',
  'interpreter.cpp',
  'interpreter_lock.cpp',
  'line_editor.cpp',
  'options.cpp',
  'plugin_choice.cpp',
  'plugin_loader.cpp',
  'shutdown.cpp',
  'signals.cpp',
  'thread.cpp',
  'variant.cpp',
)

# Boost.DLL needs C++ exceptions, which everything else is built without.
core_deps += declare_dependency(
  link_with: static_library('loader', 'loader/shared_library.cpp', cpp_args: '-fexceptions', pic: true,
    gnu_symbol_visibility: 'hidden', dependencies: boost))
unit_test_sources += files('embed_test.cpp')
