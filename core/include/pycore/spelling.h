// Finds the name that a misspelt one probably stands for, for "Did you mean".
#pragma once

#include "pycore/str.h"
#include "pycore/suggestions.h"

namespace pycore {

// The candidates are strs. Null if none is close enough.
const Str* closest_spelling(const Str& misspelt, Values candidates);

}  // namespace pycore
