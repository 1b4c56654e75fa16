# Without libmpdec, Lib's decimal runs as pure Python.
if mpdec.found()
  plugins += {'kind': 'module', 'name': '_decimal', 'dependencies': mpdec,
    'sources': files('context.cpp', 'methods.cpp', 'module.cpp', 'operators.cpp', 'reading.cpp', 'signals.cpp', 'writing.cpp')}
endif
