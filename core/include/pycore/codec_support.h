// For those who write codecs: the registry, and the protocol for error handlers.
#pragma once

#include "pycore/codecs.h"

namespace pycore {

Result<void> register_codec_search(Thread& thread, Value function);
void unregister_codec_search(Thread& thread, Value function);
Result<void> register_error_handler(Thread& thread, std::string_view name, Value handler);
Result<Owned> lookup_error_handler(Thread& thread, std::string_view name);

enum class CodecDirection : uint8_t { Encode, Decode };
// Runs a codec from the registry on any object. `errors` may be empty, which leaves the choice to the codec.
Result<Owned> apply_codec(Thread& thread, Value codec, CodecDirection direction, Value input, std::string_view encoding,
                          Value errors);

// The encodings that need no look-up.
enum class NativeEncoding : uint8_t { Other, Utf8, Latin1, Ascii };
NativeEncoding native_encoding_of(std::string_view name);

Result<Ref<Bytes>> encode_utf8(Thread& thread, const Str& text, std::string_view errors);
Result<Ref<Bytes>> encode_latin1(Thread& thread, const Str& text, std::string_view errors);
Result<Ref<Bytes>> encode_ascii(Thread& thread, const Str& text, std::string_view errors);
Result<Ref<Str>> decode_ascii(Thread& thread, std::string_view bytes, std::string_view errors);

// One run of a decoder.
class Decoding {
public:
    Decoding(Thread& thread, const char* encoding, std::string_view bytes, std::string_view errors)
        : input{bytes}, output{thread}, thread_{thread}, encoding_{encoding}, errors_{errors} {}

    bool has_more() const { return position < input.size(); }
    size_t remaining() const { return input.size() - position; }
    uint8_t peek(size_t ahead = 0) const { return static_cast<uint8_t>(input[position + ahead]); }
    // Lets the error handler add to the output and choose the next position. It may even replace the input.
    Result<void> recover(size_t start, size_t end, std::string_view reason);

    std::string_view input;
    size_t position = 0;
    StrBuilder output;

private:
    Thread& thread_;
    const char* encoding_;
    std::string_view errors_;
    Owned handler_;
    Owned error_;  // Reused, because it holds a copy of the input.
    Owned replaced_input_;
};

// One run of an encoder.
class Encoding {
public:
    Encoding(Thread& thread, const char* encoding, const Str& text, std::string_view errors)
        : input{text}, output{thread}, thread_{thread}, encoding_{encoding}, errors_{errors} {}

    bool has_more() const { return position < input.length(); }
    // Lets the error handler choose the next position. Gives its replacement: bytes, or a str still to be encoded.
    Result<Owned> recover(Index start, Index end, std::string_view reason);
    Raised refuse(Index start, Index end, std::string_view reason);  // Raises UnicodeEncodeError.
    // recover(), then adds the replacement to the output. One that is a str must have no code point above `ceiling`.
    Result<void> recover_as_bytes(Index start, Index end, std::string_view reason, CodePoint ceiling);

    const Str& input;
    Index position = 0;
    BytesBuilder output;

private:
    Thread& thread_;
    const char* encoding_;
    std::string_view errors_;
    Owned handler_;
    Owned error_;
};

}  // namespace pycore
