core_sources += files('collector.cpp', 'destroy.cpp', 'malloc_heap.cpp', 'pages.cpp', 'weakref.cpp')
