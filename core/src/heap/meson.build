core_sources += files('collector.cpp', 'destroy.cpp', 'pages.cpp', 'weakref.cpp')
