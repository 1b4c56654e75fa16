subdir('support')
subdir('command')
subdir('conform')
subdir('bench')
