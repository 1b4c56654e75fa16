subdir('standard')
