subdir('shared')
subdir('descent')
subdir('pgen')
