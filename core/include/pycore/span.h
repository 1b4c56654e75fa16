#pragma once

#include <cstdint>

namespace pycore {

// A range of source text. Lines count from 1 and columns, in UTF-8 bytes, from 0. -1 is unknown.
struct Span {
    int32_t line = -1;
    int32_t column = -1;
    int32_t end_line = -1;
    int32_t end_column = -1;

    friend bool operator==(const Span&, const Span&) = default;
};

}  // namespace pycore
