// What bytes and bytearray share with each other, but not with str.
#pragma once

#include "shared_methods.h"

namespace pycore::builtins {

// The arguments of either constructor, as a new or shared exact bytes object. `maker` is the type, for messages.
Result<Ref<Bytes>> bytes_from_arguments(Thread& thread, Kind maker, Value source, const Argument& encoding,
                                        const Argument& errors);
// From a buffer or an iterable of ints. `complaint` is for anything else, with a place for its type.
Result<Ref<Bytes>> bytes_from_items(Thread& thread, Value source, const char* complaint, const char* item_name);

// The right operand of + or +=.
PYCORE_INLINE Result<TextView> read_addend(Thread& thread, Operand& operand, Value self, Value other) {
    Result<TextView> bytes = operand.read_bytes(thread, other);
    if (bytes.ok()) [[likely]]
        return bytes;
    thread.take_exception();
    return thread.raise(Exc::TypeError, "can't concat {} to {}", TypeName{other}, TypeName{self});
}

// Null unless the source is a plain list or tuple of ints that are all in range.
Result<Ref<Bytes>> pack_small_ints(Thread& thread, Value source);

void fill_binary_slots(Slots& slots);
// Under -b, warns of a likely confusion between bytes and text.
Result<void> warn_of_bytes(Thread& thread, std::string_view message);

Result<Owned> join_bytes(Thread& thread, Value self, Value iterable);
Result<Ref<Str>> decode_bytes(Thread& thread, Value self, const Argument& encoding, const Argument& errors);
Result<Ref<Str>> bytes_to_hex(Thread& thread, Value self, Value separator, int group_size);
Result<Owned> bytes_from_hex(Thread& thread, Type& type, const Str& text);
Result<Owned> translate_bytes(Thread& thread, Value self, Value table, Value dropped);
Result<Ref<Bytes>> make_byte_table(Thread& thread, const Buffer& from, const Buffer& to);

inline constexpr auto binary_methods =
    shared_methods +
    std::array{
        method<"join(self, iterable_of_bytes, /)", join_bytes>(
            "Concatenates the items, with these bytes between them."),
        method<"replace(self, old, new, count=-1, /)", replace>("Replaces old by new, at most count times if given."),
        method<"ljust(self, width, fillchar=b' ', /)", pad<Side::Right>>("Pads on the right to the width."),
        method<"rjust(self, width, fillchar=b' ', /)", pad<Side::Left>>("Pads on the left to the width."),
        method<"center(self, width, fillchar=b' ', /)", pad<Side::Both>>("Pads on both sides to the width."),
        method<"decode(self, /, encoding='utf-8', errors='strict')", decode_bytes>("Converts to text."),
        method<"hex(self, /, sep=<unset>, bytes_per_sep=1)", bytes_to_hex>(
            "Gives two hexadecimal digits for each byte, in groups if a separator is given.\n\n"
            ">>> b'ABCDE'.hex(':', 2)\n'41:4243:4445'"),
        class_method<"fromhex(cls, string, /)", bytes_from_hex>("Reads pairs of hexadecimal digits."),
        method<"translate(self, table, /, delete=b'')", translate_bytes>(
            "Drops the bytes in delete, and maps the rest through a table of 256."),
        static_method<"maketrans(frm, to, /)", make_byte_table>("Makes a table for translate() that maps frm to to."),
    };

}  // namespace pycore::builtins
