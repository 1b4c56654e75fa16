plugins += {'kind': 'observer', 'name': 'profiler', 'dependencies': dependency('nlohmann_json'),
            'sources': files('counter.cpp', 'plugin.cpp', 'python_observer.cpp', 'report.cpp')}
