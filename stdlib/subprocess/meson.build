plugins += {'kind': 'module', 'name': '_posixsubprocess', 'sources': files('subprocess.cpp')}
