handler_sources = files(
  'arithmetic.cpp',
  'attribute_cache.cpp',
  'attributes.cpp',
  'builders.cpp',
  'calls.cpp',
  'comparisons.cpp',
  'control.cpp',
  'install.cpp',
  'items.cpp',
  'keyword_calls.cpp',
  'loops.cpp',
  'pairs.cpp',
  'variables.cpp',
)

# A wrapper tests what its inlined body returned. With these, each exit of the body leads straight to its own dispatch.
handler_args = ['-fno-jump-tables', '-mllvm', '-jump-threading-threshold=200']
handlers_dep = declare_dependency(
  link_with: static_library('handlers', handler_sources, dependencies: pycore_dep, gnu_symbol_visibility: 'hidden',
    cpp_args: handler_args + ['-DPYCORE_ENTRIES=HandlerOnly'], override_options: ['b_lto=false']))
