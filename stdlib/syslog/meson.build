plugins += {'kind': 'module', 'name': 'syslog', 'sources': files('syslog.cpp')}
