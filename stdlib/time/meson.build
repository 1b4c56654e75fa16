plugins += {'kind': 'module', 'name': 'time', 'sources': files('calendar.cpp', 'clocks.cpp')}
