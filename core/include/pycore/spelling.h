// Finds the name that a misspelt one probably stands for, for "Did you mean".
#pragma once

#include "pycore/str.h"

namespace pycore {

// The candidates are strs. Null if none is close enough.
const Str* closest_spelling(const Str& misspelt, Values candidates);
const std::string_view* closest_spelling(std::string_view given, std::span<const std::string_view> candidates);

}  // namespace pycore
