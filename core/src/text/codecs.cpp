// Choosing a codec, the single-byte codecs, and file names.
#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/codec_support.h"
#include "pycore/interpreter.h"
#include "pycore/text_view.h"
#include "text/utf8.h"

namespace pycore {
namespace {

Result<Ref<Bytes>> encode_below(Thread& thread, const Str& text, std::string_view errors, const char* name,
                                CodePoint ceiling) {
    if (TextView{text}.ceiling() <= ceiling)
        return Bytes::from(thread, text.bytes());
    const char* reason = ceiling == 0x7f ? "ordinal not in range(128)" : "ordinal not in range(256)";
    auto end_of_run = [&](Index position, bool fits) {
        while (position < text.length() && (text[position] <= ceiling) == fits)
            ++position;
        return position;
    };
    Encoding encoding{thread, name, text, errors};
    while (encoding.has_more()) {
        Index stop = end_of_run(encoding.position, true);
        TextView run = TextView{text}.slice(encoding.position, stop);
        TextWriter{TRY(encoding.output.extend(run.length)), 1}.write(run);
        if (stop == text.length())
            break;
        TRY(encoding.recover_as_bytes(stop, end_of_run(stop, false), reason, ceiling));
    }
    return encoding.output.finish();
}

// Development mode reports a wrong name even when the text gives no cause to use it.
[[gnu::cold]] Result<void> check_names(Thread& thread, std::string_view encoding, std::string_view errors) {
    if (native_encoding_of(encoding) == NativeEncoding::Other)
        TRY(lookup_codec(thread, encoding));
    if (errors != "strict")
        TRY(lookup_error_handler(thread, errors));
    return {};
}

Result<Owned> apply_text_codec(Thread& thread, CodecDirection direction, Value input, std::string_view encoding,
                               std::string_view errors) {
    const char* alternative = direction == CodecDirection::Encode ? "codecs.encode()" : "codecs.decode()";
    Owned codec = TRY(lookup_text_codec(thread, encoding, alternative));
    Ref<Str> handler_name = errors == "strict" ? nullptr : Str::from(thread, errors);
    return apply_codec(thread, codec, direction, input, encoding, handler_name);
}

}  // namespace

NativeEncoding native_encoding_of(std::string_view name) {
    if (name == "utf-8") [[likely]]
        return NativeEncoding::Utf8;
    if (name == "latin-1")
        return NativeEncoding::Latin1;
    if (name == "ascii")
        return NativeEncoding::Ascii;
    char buffer[16];
    if (name.size() > sizeof(buffer))
        return NativeEncoding::Other;
    for (size_t position = 0; char letter : name) {
        bool is_upper = letter >= 'A' && letter <= 'Z';
        buffer[position++] = letter == '_' || letter == ' ' ? '-' : static_cast<char>(letter + (is_upper ? 32 : 0));
    }
    std::string_view plain{buffer, name.size()};
    if (plain == "utf-8" || plain == "utf8")
        return NativeEncoding::Utf8;
    if (plain == "ascii" || plain == "us-ascii")
        return NativeEncoding::Ascii;
    if (plain == "latin-1" || plain == "latin1" || plain == "iso-8859-1" || plain == "iso8859-1")
        return NativeEncoding::Latin1;
    return NativeEncoding::Other;
}

Result<Ref<Bytes>> encode_latin1(Thread& thread, const Str& text, std::string_view errors) {
    return encode_below(thread, text, errors, "latin-1", 0xff);
}

Result<Ref<Bytes>> encode_ascii(Thread& thread, const Str& text, std::string_view errors) {
    return encode_below(thread, text, errors, "ascii", 0x7f);
}

Result<Ref<Str>> decode_ascii(Thread& thread, std::string_view bytes, std::string_view errors) {
    if (ascii_prefix(bytes) == bytes.size())
        return make_str(thread, {bytes.data(), static_cast<Index>(bytes.size()), 1, true});
    Decoding decoding{thread, "ascii", bytes, errors};
    while (decoding.has_more()) {
        if (uint8_t byte = decoding.peek(); byte < 0x80) {
            TRY(decoding.output.append(byte));
            ++decoding.position;
        } else {
            TRY(decoding.recover(decoding.position, decoding.position + 1, "ordinal not in range(128)"));
        }
    }
    return decoding.output.finish();
}

Result<Ref<Str>> decode(Thread& thread, std::string_view bytes, std::string_view encoding, std::string_view errors) {
    if (thread.interpreter.options().dev_mode)
        TRY(check_names(thread, encoding, errors));
    if (bytes.empty())
        return *thread.builtins.empty_str;
    switch (native_encoding_of(encoding)) {
    case NativeEncoding::Utf8:
        return decode_utf8(thread, bytes, errors);
    case NativeEncoding::Latin1:
        return Str::from_latin1(thread, bytes);
    case NativeEncoding::Ascii:
        return decode_ascii(thread, bytes, errors);
    case NativeEncoding::Other:
        break;
    }
    Ref<Bytes> input = TRY(Bytes::from(thread, bytes));
    Owned text = TRY(apply_text_codec(thread, CodecDirection::Decode, input, encoding, errors));
    if (!text.is<Str>())
        return thread.raise(Exc::TypeError,
                            "'{}' decoder returned '{}' instead of 'str'; "
                            "use codecs.decode() to decode to arbitrary types",
                            encoding, TypeName{text});
    return std::move(text).cast<Str>();
}

Result<Ref<Bytes>> encode(Thread& thread, const Str& text, std::string_view encoding, std::string_view errors) {
    if (thread.interpreter.options().dev_mode)
        TRY(check_names(thread, encoding, errors));
    switch (native_encoding_of(encoding)) {
    case NativeEncoding::Utf8:
        return encode_utf8(thread, text, errors);
    case NativeEncoding::Latin1:
        return encode_latin1(thread, text, errors);
    case NativeEncoding::Ascii:
        return encode_ascii(thread, text, errors);
    case NativeEncoding::Other:
        break;
    }
    if (Ref<Bytes> plain = encoding == "utf-16" ? TRY(encode_utf16_plainly(thread, text)) : nullptr)
        return plain;
    Owned bytes = TRY(apply_text_codec(thread, CodecDirection::Encode, text, encoding, errors));
    if (const auto* array = bytes.as_if<ByteArray>())
        return Bytes::from(thread, array->view());
    if (!bytes.is<Bytes>())
        return thread.raise(Exc::TypeError,
                            "'{}' encoder returned '{}' instead of 'bytes'; "
                            "use codecs.encode() to encode to arbitrary types",
                            encoding, TypeName{bytes});
    return std::move(bytes).cast<Bytes>();
}

Result<Owned> fspath(Thread& thread, Value path) {
    if (path.is<Str>() || path.is<Bytes>())
        return path;
    Owned method = TRY(find_special(thread, path, thread.name<"__fspath__">()));
    if (!method || method.is_none())
        return thread.raise(Exc::TypeError, "expected str, bytes or os.PathLike object, not {}",
                            *type_of(thread, path).name);
    Owned converted = TRY(call(thread, method));
    if (!converted.is<Str>() && !converted.is<Bytes>())
        return thread.raise(Exc::TypeError, "expected {}.__fspath__() to return str or bytes, not {}",
                            *type_of(thread, path).name, *type_of(thread, converted).name);
    return converted;
}

Result<std::string> to_system_path(Thread& thread, Value path) {
    Owned name = TRY(fspath(thread, path));
    std::string encoded =
        name.is<Str>() ? TRY(to_utf8(thread, name.as<Str>(), "surrogateescape")) : std::string{name.as<Bytes>().view()};
    if (encoded.find('\0') != std::string::npos)
        return thread.raise(Exc::ValueError, "embedded null byte");
    return encoded;
}

}  // namespace pycore
