subdir('shared')
subdir('descent')
