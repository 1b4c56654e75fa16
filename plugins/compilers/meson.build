subdir('shared')
subdir('standard')
