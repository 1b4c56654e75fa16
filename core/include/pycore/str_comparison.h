// Comparing and searching strings, with the commonest cases in line.
#pragma once

#include "pycore/str.h"

namespace pycore {

template <class Word>
PYCORE_INLINE bool same_word(const char* left, const char* right, size_t offset) {
    return __builtin_memcmp(left + offset, right + offset, sizeof(Word)) == 0;
}

// Str::equals(), by words that may overlap.
PYCORE_INLINE bool is_same_text(const Str& left, const Str& right) {
    if (left.size != right.size || left.width() != right.width())
        return false;
    const char* first = left.data<char>();
    const char* second = right.data<char>();
    size_t size = left.bytes().size();
    if (size < 4)
        return size == 0 ||
               (first[0] == second[0] && first[size / 2] == second[size / 2] && first[size - 1] == second[size - 1]);
    if (size <= 8)
        return same_word<uint32_t>(first, second, 0) && same_word<uint32_t>(first, second, size - 4);
    if (size > 64)
        return __builtin_memcmp(first, second, size) == 0;
    for (size_t offset = 0; offset < size - 8; offset += 8) {
        if (!same_word<uint64_t>(first, second, offset))
            return false;
    }
    return same_word<uint64_t>(first, second, size - 8);
}

// Str::compare(). Each string ends with a zero, so both have a first code point.
PYCORE_INLINE int order_of_texts(const Str& left, const Str& right) {
    return left[0] != right[0] ? static_cast<int>(left[0] - right[0]) : left.compare(right);
}

PYCORE_INLINE bool has_substring(const Str& text, const Str& part) {
    if (part.length() != 1 || part.width() != 1 || text.width() != 1)
        return text.find(part, 0, text.length()) >= 0;
    return __builtin_memchr(text.data(), part.data()[0], text.length()) != nullptr;
}

}  // namespace pycore
