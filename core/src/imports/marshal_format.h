// Each value is a tag byte and then its contents. Integers are little-endian.
//
//   outermost code object:  'c' | fingerprint (8) | checksum (8) | size (4) | parts
//   code object within it:  'k' | parts
#pragma once

#include "pycore/code.h"

namespace pycore::marshalling {

enum class Tag : uint8_t {
    End = '0',
    None = 'N',
    False = 'F',
    True = 'T',
    StopIteration = 'S',
    Ellipsis = '.',
    Int32 = 'i',
    Int64 = 'I',
    BigInt = 'l',
    TextFloat = 'f',
    Float = 'g',
    TextComplex = 'x',
    Complex = 'y',
    Bytes = 's',
    Str = 'u',
    InternedStr = 't',
    Ascii = 'a',
    InternedAscii = 'A',
    ShortAscii = 'z',
    ShortInternedAscii = 'Z',
    Tuple = '(',
    ShortTuple = ')',
    List = '[',
    Dict = '{',
    Set = '<',
    FrozenSet = '>',
    Code = 'c',
    InnerCode = 'k',
    Reference = 'r',
    StringReference = 'R',  // Names an earlier InternedStr, in the data of a dialect whose strings hold bytes.
};

// Set in the tag of a value that a later Reference may name, by its position among such values.
inline constexpr uint8_t remembered_bit = 0x80;
inline constexpr int max_depth = 2000;
inline constexpr int digit_bits = 15;  // Of a BigInt.

struct [[gnu::packed]] CodeEnvelope {
    uint64_t fingerprint;
    uint64_t checksum;
    uint32_t size;
};

// Applies the visitors to the parts of a code object, in their stored order.
template <class Parts, class VisitNumber, class VisitObject>
Result<void> visit_parts(Parts& parts, VisitNumber number, VisitObject object) {
    for (auto* field : {&parts.code_flags, &parts.argument_count, &parts.positional_only_count,
                        &parts.keyword_only_count, &parts.temporary_count})
        TRY(number(*field));
    TRY(number(parts.first_line));
    for (auto* field : {&parts.instructions, &parts.local_kinds, &parts.positions, &parts.handlers})
        TRY(object(*field));
    for (auto* field : {&parts.constants, &parts.names, &parts.local_names})
        TRY(object(*field));
    for (auto* field : {&parts.filename, &parts.name, &parts.qualified_name})
        TRY(object(*field));
    return {};
}

}  // namespace pycore::marshalling
