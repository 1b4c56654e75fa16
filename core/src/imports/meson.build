core_sources += files(
  'bytecode_cache.cpp',
  'command_source.cpp',
  'extensions.cpp',
  'folder_listings.cpp',
  'import_statements.cpp',
  'importlib_bridge.cpp',
  'marshal_reader.cpp',
  'marshal_writer.cpp',
  'module_loading.cpp',
  'module_locks.cpp',
  'native_modules.cpp',
  'standard_finders.cpp',
)
