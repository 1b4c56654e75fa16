subdir('python3')
