plugins += {'kind': 'module', 'name': '_elementtree', 'dependencies': dependency('expat'),
  'sources': files('builder.cpp', 'element.cpp', 'parser.cpp', 'searching.cpp')}
