#pragma once

#include "pycore/api.h"

namespace pycore::binascii {

// A parameter that takes a bytes-like object, or a str that is all ASCII.
struct AsciiData {
    static Result<AsciiData> from_argument(Thread& thread, Value value, Parameter parameter);

    Buffer buffer;
    std::string_view text;
};

Result<Ref<Bytes>> decode_quoted(Thread& thread, const AsciiData& data, bool is_header);
Result<Ref<Bytes>> encode_quoted(Thread& thread, const Buffer& data, bool quotes_tabs, bool is_text, bool is_header);

}  // namespace pycore::binascii
