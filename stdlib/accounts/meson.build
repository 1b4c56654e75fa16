plugins += {'kind': 'module', 'name': 'pwd', 'sources': files('pwd.cpp')}
plugins += {'kind': 'module', 'name': 'grp', 'sources': files('grp.cpp')}
