subdir('tokenizers')
subdir('parsers')
subdir('compilers')
subdir('passes')
subdir('opcodes')
subdir('dispatchers')
subdir('observers')
subdir('tiers')
subdir('dialects')

# Every plugin, the standard library's too, lands in this one folder as KIND-NAME.so.
plugin_targets = []
# Protecting relocated data would cost each plugin a mapping and a page. Types keep the same pointers on the heap.
plugin_link_args = get_option('buildtype') == 'release' ? ['-Wl,-z,norelro'] : []
runtime_borrowers = []
foreach plugin : plugins
  target = shared_module(plugin['kind'] + '-' + plugin['name'], plugin['sources'],
    name_prefix: '', gnu_symbol_visibility: 'hidden', cpp_args: [plugin.get('cpp_args', []), profile_args],
    link_args: [profile_link_args, runtime_link_args, plugin_link_args],
    dependencies: [pycore_dep, plugin.get('dependencies', [])],
    install: true, install_dir: home_dir / 'plugins', install_rpath: '$ORIGIN/..')
  plugin_targets += target
  runtime_borrowers += command_holds_runtime ? [target] : []
endforeach

# A variant is found by name in the plugin folders.
foreach variant : ['plain-register.variant', 'plain-stack.variant']
  configure_file(input: 'variants' / variant, output: variant, copy: true, install_dir: home_dir / 'plugins')
endforeach
configure_file(input: 'dialects/2.7.variant', output: 'dialect-2.7.variant', copy: true,
  install_dir: home_dir / 'plugins')
