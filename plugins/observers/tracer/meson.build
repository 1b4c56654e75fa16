tracer_page = configure_file(input: 'page_template.h.in', output: 'page_template.h',
  configuration: {'PAGE': import('fs').read('page.html')})
plugins += {'kind': 'observer', 'name': 'tracer',
            'sources': files('inspection.cpp', 'listing.cpp', 'page_report.cpp', 'plugin.cpp', 'text_report.cpp'),
            'dependencies': declare_dependency(sources: tracer_page, include_directories: include_directories('.'))}
tools_test_sources += files('tracer_test.cpp')
