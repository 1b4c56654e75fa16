subdir('builtins')
