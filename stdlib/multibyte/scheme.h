// How a family of codecs turns one character into bytes and back.
#pragma once

#include <array>

#include "pycore/codec_support.h"
#include "table.h"

namespace pycore::multibyte {

// Laid out as in CPython, since getstate() shows it as a number, and tell() of a text file includes that.
using ShiftState = std::array<uint8_t, 8>;

// What a decoder found at its position. If it was complete and legal, it has been consumed.
struct Found {
    static constexpr Found decoded() { return {}; }
    static constexpr Found incomplete() { return {.is_incomplete = true}; }
    static constexpr Found illegal(size_t length) { return {.illegal_length = length}; }

    bool is_incomplete = false;
    size_t illegal_length = 0;
};

struct Scheme {
    ShiftState encoder_start{};
    ShiftState decoder_start{};
    Result<Found> (*decode_one)(const Table&, ShiftState&, Decoding&) = nullptr;
    // `code` is the table's, if it has one. Gives false, having written nothing, if there is no way to encode it.
    Result<bool> (*encode_one)(CodePoint, Code code, ShiftState&, BytesBuilder&) = nullptr;
    // Both may be null.
    Result<void> (*reset_encoder)(ShiftState&, BytesBuilder&) = nullptr;
    void (*reset_decoder)(ShiftState&) = nullptr;
};

extern const Scheme plain_scheme;
extern const Scheme euc_kr_scheme;
extern const Scheme gb18030_scheme;
extern const Scheme hz_scheme;
extern const Scheme iso2022_jp_scheme;
extern const Scheme iso2022_kr_scheme;

// Walks the tree from `cell` along the input. Stops at the first cell that is not a node, or at the end of the input.
inline Cell walk(Cell cell, const Decoding& run, size_t& length) {
    while (cell.type() == Cell::Type::Node && length < run.remaining())
        cell = cell.next(run.peek(length++));
    return cell;
}

// Acts on where a walk of `length` bytes ended.
inline Result<Found> accept(Cell cell, Decoding& run, size_t length) {
    if (cell.type() == Cell::Type::Node)
        return Found::incomplete();
    if (cell.type() == Cell::Type::Illegal)
        return Found::illegal(cell.value());
    TRY(append_decoded(run.output, cell));
    run.position += length;
    return Found::decoded();
}

inline Result<Found> accept(CodePoint code_point, Decoding& run, size_t length) {
    return accept(Cell{code_point}, run, length);
}

inline Result<void> append_code(BytesBuilder& output, Code code, unsigned first = 0) {
    char* bytes = TRY(output.extend(code.length() - first));
    for (unsigned position = first; position < code.length(); ++position)
        *bytes++ = static_cast<char>(code[position]);
    return {};
}

}  // namespace pycore::multibyte
