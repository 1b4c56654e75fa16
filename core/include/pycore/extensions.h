// Extension modules: module plugins that are found on sys.path, and not in the plugin folders.
#pragma once

#include "pycore/module.h"

namespace pycore {

// Ends the name of an extension's file, and is sysconfig's EXT_SUFFIX.
std::string_view extension_suffix();

// Loads the plugin, which must give a module named as `name` or its last part. initialize_native_module() fills it in.
Result<Ref<Module>> create_extension_module(Thread& thread, const Str& name, const Str& path);

}  // namespace pycore
