#include "codecs.h"

namespace pycore::codecs {
namespace {

template <CodecDirection Direction>
Result<Owned> convert_object(Thread& thread, Value object, const std::string& encoding, Value errors) {
    if (errors && !errors.is<Str>())
        return thread.raise(Exc::TypeError, "{}() argument 'errors' must be str, not {}",
                            Direction == CodecDirection::Encode ? "encode" : "decode", TypeName{errors});
    return apply_codec(thread, TRY(lookup_codec(thread, encoding)), Direction, object, encoding, errors);
}

Result<Owned> lookup(Thread& thread, const std::string& encoding) { return lookup_codec(thread, encoding); }
Result<Owned> lookup_error(Thread& thread, const std::string& name) { return lookup_error_handler(thread, name); }
Result<void> register_error(Thread& thread, const std::string& name, Value handler) {
    return register_error_handler(thread, name, handler);
}

template <auto Encoder>
Outcome encode_with(Thread& thread, const Str& text, const Errors& errors) {
    return pack(thread, TRY(Encoder(thread, text, errors.name)), text.length());
}

Outcome utf8_decode(Thread& thread, const Buffer& bytes, const Errors& errors, bool is_final) {
    size_t consumed = bytes.size;
    Ref<Str> text = TRY(decode_utf8(thread, bytes.view(), errors.name, is_final ? nullptr : &consumed));
    return pack(thread, text, consumed);
}

Outcome ascii_decode(Thread& thread, const Buffer& bytes, const Errors& errors) {
    return pack(thread, TRY(decode_ascii(thread, bytes.view(), errors.name)), bytes.size);
}

Outcome latin1_decode(Thread& thread, const Buffer& bytes, const Errors& errors) {
    return decode_by_map(thread, bytes, errors, None);
}

Outcome copy_bytes(Thread& thread, const BytesOrText& bytes, const Errors&) {
    return pack(thread, TRY(Bytes::from(thread, bytes.view())), bytes.size);
}

template <size_t UnitSize>
Outcome encode_in_order(Thread& thread, const Str& text, const Errors& errors, int order) {
    return encode_wide(thread, UnitSize, text, errors, order);
}

template <size_t UnitSize, ByteOrder Order>
Outcome encode_as(Thread& thread, const Str& text, const Errors& errors) {
    return encode_wide(thread, UnitSize, text, errors, Order);
}

template <size_t UnitSize, ByteOrder Order>
Outcome decode_as(Thread& thread, const Buffer& bytes, const Errors& errors, bool is_final) {
    int order = Order;
    return decode_wide(thread, UnitSize, bytes.view(), errors, order, is_final);
}

template <size_t UnitSize>
Outcome decode_with_order(Thread& thread, const Buffer& bytes, const Errors& errors, int order, bool is_final) {
    Ref<Tuple> outcome = TRY(decode_wide(thread, UnitSize, bytes.view(), errors, order, is_final));
    return pack(thread, (*outcome)[0], (*outcome)[1], order);
}

constexpr MethodDef functions[] = {
    method<"register(search_function, /)", register_codec_search>("Adds a function that finds codecs by name."),
    method<"unregister(search_function, /)", unregister_codec_search>(
        "Removes a search function, and clears the cache."),
    method<"lookup(encoding, /)", lookup>("Finds the CodecInfo for an encoding."),
    method<"encode(obj, encoding='utf-8', errors=<unset>)", convert_object<CodecDirection::Encode>>(
        "Encodes any object with a codec."),
    method<"decode(obj, encoding='utf-8', errors=<unset>)", convert_object<CodecDirection::Decode>>(
        "Decodes any object with a codec."),
    method<"register_error(errors, handler, /)", register_error>("Gives a name to an error handler."),
    method<"lookup_error(name, /)", lookup_error>("Finds an error handler by name."),

    method<"ascii_encode(str, errors=None, /)", encode_with<encode_ascii>>("Encodes as ASCII."),
    method<"ascii_decode(data, errors=None, /)", ascii_decode>("Decodes ASCII."),
    method<"latin_1_encode(str, errors=None, /)", encode_with<encode_latin1>>("Encodes as Latin-1."),
    method<"latin_1_decode(data, errors=None, /)", latin1_decode>("Decodes Latin-1."),
    method<"utf_7_encode(str, errors=None, /)", encode_utf7>("Encodes as UTF-7."),
    method<"utf_7_decode(data, errors=None, final=False, /)", decode_utf7>("Decodes UTF-7."),
    method<"utf_8_encode(str, errors=None, /)", encode_with<encode_utf8>>("Encodes as UTF-8."),
    method<"utf_8_decode(data, errors=None, final=False, /)", utf8_decode>("Decodes UTF-8."),

    method<"utf_16_encode(str, errors=None, byteorder=0, /)", encode_in_order<2>>("Encodes as UTF-16."),
    method<"utf_16_le_encode(str, errors=None, /)", encode_as<2, LittleEndian>>("Encodes as UTF-16-LE."),
    method<"utf_16_be_encode(str, errors=None, /)", encode_as<2, BigEndian>>("Encodes as UTF-16-BE."),
    method<"utf_16_decode(data, errors=None, final=False, /)", decode_as<2, Marked>>("Decodes UTF-16."),
    method<"utf_16_le_decode(data, errors=None, final=False, /)", decode_as<2, LittleEndian>>("Decodes UTF-16-LE."),
    method<"utf_16_be_decode(data, errors=None, final=False, /)", decode_as<2, BigEndian>>("Decodes UTF-16-BE."),
    method<"utf_16_ex_decode(data, errors=None, byteorder=0, final=False, /)", decode_with_order<2>>(
        "Decodes UTF-16, and also gives its byte order."),
    method<"utf_32_encode(str, errors=None, byteorder=0, /)", encode_in_order<4>>("Encodes as UTF-32."),
    method<"utf_32_le_encode(str, errors=None, /)", encode_as<4, LittleEndian>>("Encodes as UTF-32-LE."),
    method<"utf_32_be_encode(str, errors=None, /)", encode_as<4, BigEndian>>("Encodes as UTF-32-BE."),
    method<"utf_32_decode(data, errors=None, final=False, /)", decode_as<4, Marked>>("Decodes UTF-32."),
    method<"utf_32_le_decode(data, errors=None, final=False, /)", decode_as<4, LittleEndian>>("Decodes UTF-32-LE."),
    method<"utf_32_be_decode(data, errors=None, final=False, /)", decode_as<4, BigEndian>>("Decodes UTF-32-BE."),
    method<"utf_32_ex_decode(data, errors=None, byteorder=0, final=False, /)", decode_with_order<4>>(
        "Decodes UTF-32, and also gives its byte order."),

    method<"unicode_escape_encode(str, errors=None, /)", encode_escapes>("Escapes all but printable ASCII."),
    method<"unicode_escape_decode(data, errors=None, final=True, /)", decode_escapes>(
        "Reads the escapes of a string literal."),
    method<"raw_unicode_escape_encode(str, errors=None, /)", encode_raw_escapes>("Escapes all but Latin-1."),
    method<"raw_unicode_escape_decode(data, errors=None, final=True, /)", decode_raw_escapes>(
        "Reads only \\u and \\U escapes."),
    method<"escape_encode(data, errors=None, /)", encode_byte_escapes>("Escapes bytes as a literal would."),
    method<"escape_decode(data, errors=None, /)", decode_byte_escapes>("Reads the escapes of a bytes literal."),
    method<"readbuffer_encode(data, errors=None, /)", copy_bytes>("Copies a buffer into bytes."),

    method<"charmap_encode(str, errors=None, mapping=None, /)", encode_by_map>("Encodes through a mapping."),
    method<"charmap_decode(data, errors=None, mapping=None, /)", decode_by_map>("Decodes through a mapping."),
    method<"charmap_build(map, /)", invert_map>("Makes the mapping for encoding from a table for decoding."),
};

constexpr ModuleSpec module{
    .name = "_codecs", .doc = "The codec registry and the native codecs.", .functions = functions};

}  // namespace
}  // namespace pycore::codecs

PYCORE_MODULE(pycore::codecs::module)
