// The modules that CPython freezes or loads before a program starts. pycore loads them on demand, and must find the
// same ones whatever the program has since done to sys.path and sys.meta_path.
#pragma once

#include "pycore/str.h"

namespace pycore {

// Its tracebacks show these as "<frozen NAME>", with no source.
bool is_frozen_in_cpython(const Str& name);
// True only once for each, since a module that a program has dropped from sys.modules is imported like any other.
bool take_preloaded(Thread& thread, const Str& name);

}  // namespace pycore
