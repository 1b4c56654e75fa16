#pragma once

#include "pycore/api.h"

namespace pycore::json {

inline constexpr std::string_view escape_letters = "\"\\bfnrt/";
inline constexpr std::string_view escaped_characters = "\"\\\b\f\n\r\t/";

Result<void> check_text(Thread& thread, Value first_argument);

// scanner.cpp
Type& scanner_type(Thread& thread);
Result<Ref<Tuple>> scan_string(Thread& thread, Value text, Index start, bool is_strict);

// encoder.cpp
Type& encoder_type(Thread& thread);
extern const MethodDef quoting_functions[2];

}  // namespace pycore::json
