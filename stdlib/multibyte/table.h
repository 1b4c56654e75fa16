// The mappings between byte sequences and characters, which tools/unicode/multibyte_tables.py writes.
//
// Decoding walks a tree of 32-bit cells, one byte to a step. Encoding uses that tree turned round, which is done on
// first use, and then corrected by a list of the characters that encode otherwise.
//
//   cell   kkkkkkkk vvvvvvvv vvvvvvvv vvvvvvvv   its kind and its value
//   node   llllllll 0000000n nnnnnnnn ffffffff   then n cells, for the bytes from f on; others are illegal, of length l
//
// In an ISO 2022 table the first byte is the mark of a character set: see iso2022.cpp.
#pragma once

#include <map>
#include <memory>

#include "pycore/api.h"

namespace pycore::multibyte {

struct Cell {
    // The value is a code point, the length of an illegal sequence, a pair's number or a node's place.
    enum class Type : uint8_t { Character, Illegal, Pair, Node, Computed };

    Type type() const { return static_cast<Type>(bits >> 24); }
    uint32_t value() const { return bits & 0xffffff; }
    Cell next(uint8_t byte) const;  // Of a node.

    uint32_t bits;
};

// Up to three bytes, the last lowest, and their count in the top byte. Zero if there is no code.
struct Code {
    explicit operator bool() const { return bits != 0; }
    unsigned length() const { return bits >> 24; }
    uint8_t operator[](unsigned position) const { return static_cast<uint8_t>(bits >> 8 * (length() - 1 - position)); }
    Code followed_by(uint8_t byte) const { return {(length() + 1) << 24 | (bits & 0xffff) << 8 | byte}; }

    uint32_t bits = 0;
};

// Two code points that have one code, such as a letter and its accent.
struct Pair {
    CodePoint first;
    CodePoint second;
};

struct Table {
    std::string_view name;
    uint32_t root;
    std::string_view charsets;  // ISO 2022's marks, the preferred first.
    uint32_t first_override;
    uint32_t end_override;
};

const Table* find_table(std::string_view name);
Result<void> append_decoded(StrBuilder& output, Cell cell);  // Of a character or a pair.

class InverseTable {
public:
    static const InverseTable& of(Thread& thread, const Table& table);

    Code code_of(CodePoint code_point) const {
        const auto& page = pages_[code_point >> 8];
        return page ? page[code_point & 0xff] : Code{};
    }
    Code code_of(Pair pair) const;
    bool starts_pair(CodePoint code_point) const;

private:
    void add(Cell cell, Code code);
    Code& place_of(CodePoint code_point);

    std::unique_ptr<Code[]> pages_[0x1100];
    std::vector<std::pair<Pair, Code>> pairs_;
};

// GB 18030 numbers the code points that have no shorter code. The first plane's numbers come in runs.
std::optional<uint32_t> gb18030_number_of(CodePoint code_point);
std::optional<CodePoint> gb18030_code_point_of(uint32_t number);

// The bytes with which EUC-KR spells out the initial (0), vowel (1) and final (2) of a Hangul syllable.
std::span<const uint8_t> hangul_letters(unsigned part);

}  // namespace pycore::multibyte
