# The plugin is declared beside the compiler, whose scopes it shares.
symtable_sources = files('module.cpp')
