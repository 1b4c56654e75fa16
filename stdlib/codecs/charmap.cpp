// Codecs given by a mapping between bytes and characters.
#include "codecs.h"
#include "pycore/unicode.h"

namespace pycore::codecs {
namespace {

constexpr CodePoint undefined = 0xfffe;
constexpr std::string_view unmapped = "character maps to <undefined>";

// None if the mapping has no such key.
Result<Owned> look_up(Thread& thread, Value mapping, CodePoint key) {
    if (mapping.is_exact<Dict>())
        return Owned{TRY(mapping.as<Dict>().get(thread, Value::small_int(key)))}.or_none();
    Result<Owned> found = get_item(thread, mapping, Value::small_int(key));
    if (found.failed() && thread.catch_exception(Exc::LookupError))
        return None;
    return found;
}

// A small int, bytes, or None.
Result<Owned> encoding_of(Thread& thread, Value mapping, CodePoint character) {
    Owned found = TRY(look_up(thread, mapping, character));
    if (is_int(found)) {
        if (uint64_t byte; int_fits(found, byte) && byte <= 0xff)
            return make_int(thread, byte);
        return thread.raise(Exc::TypeError, "character mapping must be in range(256)");
    }
    if (!found.is_none() && !found.is<Bytes>())
        return thread.raise(Exc::TypeError, "character mapping must return integer, bytes or None, not {}",
                            TypeName{found});
    return found;
}

// Gives false if the character is not mapped.
Result<bool> encode_character(Thread& thread, Value mapping, CodePoint character, BytesBuilder& output) {
    Owned found = TRY(encoding_of(thread, mapping, character));
    if (found.is_none())
        return false;
    TRY(found.is_small_int() ? output.append(static_cast<char>(found.as_small_int()))
                             : output.append(found.as<Bytes>().view()));
    return true;
}

Result<void> replace_unmapped(Thread& thread, Value mapping, Encoding& encoding) {
    Index start = encoding.position;
    Index end = start + 1;
    while (end < encoding.input.length() && TRY(encoding_of(thread, mapping, encoding.input[end])).is_none())
        ++end;
    Owned replacement = TRY(encoding.recover(start, end, unmapped));
    if (const auto* bytes = replacement.as_if<Bytes>())
        return encoding.output.append(bytes->view());
    const Str& text = replacement.as<Str>();
    for (Index position = 0; position < text.length(); ++position) {
        if (!TRY(encode_character(thread, mapping, text[position], encoding.output)))
            return encoding.refuse(start, end, unmapped);
    }
    return {};
}

// Gives false if the byte is not mapped.
Result<bool> decode_byte(Thread& thread, Value mapping, uint8_t byte, StrBuilder& output) {
    uint64_t character = undefined;
    if (mapping.is_exact<Str>()) {
        if (byte < mapping.as<Str>().length())
            character = mapping.as<Str>()[byte];
    } else if (Owned found = TRY(look_up(thread, mapping, byte)); is_int(found)) {
        if (!int_fits(found, character) || character > unicode::max_code_point)
            return thread.raise(Exc::TypeError, "character mapping must be in range(0x110000)");
    } else if (const auto* text = found.as_if<Str>()) {
        if (text->length() != 1) {
            TRY(output.append(*text));
            return true;
        }
        character = (*text)[0];
    } else if (!found.is_none()) {
        return thread.raise(Exc::TypeError, "character mapping must return integer, None or str");
    }
    if (character != undefined)
        TRY(output.append(static_cast<CodePoint>(character)));
    return character != undefined;
}

}  // namespace

Outcome encode_by_map(Thread& thread, const Str& text, const Errors& errors, Value mapping) {
    if (mapping.is_none())
        return pack(thread, TRY(encode_latin1(thread, text, errors.name)), text.length());
    Encoding encoding{thread, "charmap", text, errors.name};
    while (encoding.has_more()) {
        if (TRY(encode_character(thread, mapping, text[encoding.position], encoding.output)))
            ++encoding.position;
        else
            TRY(replace_unmapped(thread, mapping, encoding));
    }
    return finish(thread, encoding);
}

Outcome decode_by_map(Thread& thread, const Buffer& bytes, const Errors& errors, Value mapping) {
    if (mapping.is_none())
        return pack(thread, TRY(Str::from_latin1(thread, bytes.view())), bytes.size);
    Decoding decoding{thread, "charmap", bytes.view(), errors.name};
    while (decoding.has_more()) {
        if (TRY(decode_byte(thread, mapping, decoding.peek(), decoding.output)))
            ++decoding.position;
        else
            TRY(decoding.recover(decoding.position, decoding.position + 1, unmapped));
    }
    return pack(thread, TRY(decoding.output.finish()), bytes.size);
}

Result<Ref<Dict>> invert_map(Thread& thread, const Str& table) {
    if (table.length() == 0)
        return thread.raise(Exc::TypeError, "bad argument type for built-in operation");
    Ref<Dict> inverse = make<Dict>(thread);
    for (Index byte = 0; byte < std::min<Index>(table.length(), 256); ++byte) {
        if (table[byte] != undefined)
            TRY(inverse->set(thread, Value::small_int(table[byte]), Value::small_int(byte)));
    }
    return inverse;
}

}  // namespace pycore::codecs
