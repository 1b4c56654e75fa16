// Each value is a tag byte and then its contents. Integers are little-endian.
//
//   outermost code object:  'c' | fingerprint (8) | checksum (8) | size (4) | head | body
//   a function within it:   'p' | head | free variables (4) | size (4) | body
//   other code within it:   'k' | head | body
//
// A function's body refers to no value outside itself, so that it can be read later. In the head of inner code, None
// stands for the file name of the code around it.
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
    PackedCode = 'p',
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

// These apply the visitors to the parts of a code object, in their stored order. The file name comes before both.
template <class Parts, class VisitNumber, class VisitObject>
Result<void> visit_head(Parts& parts, VisitNumber number, VisitObject object) {
    for (auto* field : {&parts.code_flags, &parts.argument_count, &parts.positional_only_count,
                        &parts.keyword_only_count, &parts.temporary_count})
        TRY(number(*field));
    TRY(number(parts.first_line));
    TRY(object(parts.name));
    return object(parts.qualified_name);
}

template <class Parts, class VisitObject>
Result<void> visit_body(Parts& parts, VisitObject object) {
    for (auto* field : {&parts.constants, &parts.names, &parts.local_names})
        TRY(object(*field));
    for (auto* field : {&parts.instructions, &parts.local_kinds, &parts.positions, &parts.handlers})
        TRY(object(*field));
    return {};
}

// All the parts of code that is packed.
Result<CodeParts> read_packed(Thread& thread, const Code& code);
// Its first constant, if that is a string. Otherwise None.
Result<Owned> read_packed_docstring(Thread& thread, const Code& code);

}  // namespace pycore::marshalling
