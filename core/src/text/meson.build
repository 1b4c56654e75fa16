unicode_tools = meson.project_source_root() / 'tools/unicode'
character_tables = custom_target(output: 'character_tables.h',
  input: [unicode_tools / 'character_tables.py', unicode_tools / 'packing.py'],
  command: [cpython, '-B', '@INPUT0@', '@OUTPUT@'])

core_sources += character_tables
core_sources += files('bytes.cpp', 'codec_registry.cpp', 'codecs.cpp', 'error_handlers.cpp', 'hashing.cpp', 'hex.cpp',
  'interning.cpp', 'recovery.cpp', 'search.cpp', 'str.cpp', 'str_builder.cpp', 'text_view.cpp', 'unicode.cpp', 'utf8.cpp')
