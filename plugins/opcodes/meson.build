subdir('handlers')
subdir('register')
subdir('stack')
