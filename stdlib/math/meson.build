plugins += {'kind': 'module', 'name': 'math', 'sources': files('integer.cpp', 'plugin.cpp', 'real.cpp', 'sums.cpp'),
  'dependencies': gmp}
plugins += {'kind': 'module', 'name': 'cmath', 'sources': files('complex.cpp')}
