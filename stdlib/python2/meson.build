# The parts of the 2.7 dialect's plugin, which plugins/dialects declares.
python2_sources = files('plugin.cpp')
python2_dependencies = []
subdir('frontend')
subdir('builtin')
subdir('library')
