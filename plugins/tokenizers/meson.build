subdir('python3')
plugins += {'kind': 'tokenizer', 'name': 'python2', 'sources': files('python2/plugin.cpp')}
