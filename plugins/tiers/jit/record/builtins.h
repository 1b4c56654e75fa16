#pragma once

#include <cmath>
#include <string_view>

#include "pycore/value.h"

namespace pycore::jit {

inline bool has_word(std::string_view words, std::string_view word) {
    for (size_t at = words.find(word); at != std::string_view::npos; at = words.find(word, at + 1)) {
        if ((at == 0 || words[at - 1] == ' ') && (at + word.size() == words.size() || words[at + word.size()] == ' '))
            return true;
    }
    return false;
}

inline bool is_number(Value value) { return value.is_small_int() || value.is_small_float(); }

inline bool is_modest(Value value) { return value.is_small_float() && std::abs(value.as_small_float()) < 0x1p52; }

}  // namespace pycore::jit
