subdir('handlers')
subdir('register')
