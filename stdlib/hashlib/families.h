// The modules that hashlib falls back on when _hashlib is absent: one for each family of digests.
#pragma once

#include "pycore/plugin.h"

namespace pycore::hashlib {

extern const ModuleSpec md5_module;
extern const ModuleSpec sha1_module;
extern const ModuleSpec sha2_module;
extern const ModuleSpec sha3_module;

}  // namespace pycore::hashlib
