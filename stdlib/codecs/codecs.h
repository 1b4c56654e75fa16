// The codecs that the core does not need for itself.
#pragma once

#include "pycore/api.h"
#include "pycore/codec_support.h"

namespace pycore::codecs {

// The `errors` argument, where None means "strict".
struct Errors {
    static Result<Errors> from_argument(Thread& thread, Value value, Parameter parameter) {
        if (value.is_none())
            return Errors{};
        if (!value.is<Str>())
            return parameter.reject(thread, "str or None", value);
        return Errors{TRY(convert_string(thread, value, parameter))};
    }

    std::string name = "strict";
};

// Bytes, or a str that stands for its UTF-8.
struct BytesOrText : Buffer {
    static Result<BytesOrText> from_argument(Thread& thread, Value value, Parameter) {
        Owned bytes = value.is<Str>() && !value.is<Bytes>() ? TRY(encode(thread, value.as<Str>())) : Owned{value};
        return BytesOrText{TRY(Buffer::of(thread, bytes))};
    }
};

// The output, and how much of the input it accounts for.
using Outcome = Result<Ref<Tuple>>;

inline Outcome finish(Thread& thread, Decoding& decoding) {
    return pack(thread, TRY(decoding.output.finish()), decoding.position);
}
inline Outcome finish(Thread& thread, Encoding& encoding) {
    return pack(thread, TRY(encoding.output.finish()), encoding.input.length());
}

// UTF-16 and UTF-32, whose unit sizes are 2 and 4.
enum ByteOrder : int { LittleEndian = -1, Marked = 0, BigEndian = 1 };
Outcome encode_wide(Thread& thread, size_t unit_size, const Str& text, const Errors& errors, int order);
// Sets `order` if a byte order mark decides it.
Outcome decode_wide(Thread& thread, size_t unit_size, std::string_view bytes, const Errors& errors, int& order,
                    bool is_final);

Outcome encode_utf7(Thread& thread, const Str& text, const Errors& errors);
Outcome decode_utf7(Thread& thread, const Buffer& bytes, const Errors& errors, bool is_final);

Outcome encode_escapes(Thread& thread, const Str& text, const Errors& errors);
Outcome decode_escapes(Thread& thread, const BytesOrText& bytes, const Errors& errors, bool is_final);
Outcome encode_raw_escapes(Thread& thread, const Str& text, const Errors& errors);
Outcome decode_raw_escapes(Thread& thread, const BytesOrText& bytes, const Errors& errors, bool is_final);
Outcome encode_byte_escapes(Thread& thread, const Bytes& bytes, const Errors& errors);
Outcome decode_byte_escapes(Thread& thread, const BytesOrText& bytes, const Errors& errors);

Outcome encode_by_map(Thread& thread, const Str& text, const Errors& errors, Value mapping);
Outcome decode_by_map(Thread& thread, const Buffer& bytes, const Errors& errors, Value mapping);
Result<Ref<Dict>> invert_map(Thread& thread, const Str& table);

}  // namespace pycore::codecs
