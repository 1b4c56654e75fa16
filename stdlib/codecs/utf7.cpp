// UTF-7 (RFC 2152): ASCII, with runs of UTF-16 in base 64 that begin with a plus sign.
#include "../shared/base64.h"
#include "codecs.h"
#include "pycore/unicode.h"

namespace pycore::codecs {
namespace {

using namespace unicode;

bool is_base64(CodePoint unit) { return unit < 0x80 && base64_values[unit] >= 0; }

bool is_written_directly(CodePoint character) {
    if (character == '\t' || character == '\n' || character == '\r')
        return true;
    return character >= ' ' && character < '~' && character != '+' && character != '\\';
}

Result<void> encode_run(Encoding& encoding) {
    BitQueue queue;
    auto put_unit = [&](CodePoint unit) -> Result<void> {
        for (queue.put(unit, 16); queue.count >= 6;)
            TRY(encoding.output.append(base64_digits[queue.take(6)]));
        return {};
    };
    for (; encoding.has_more() && !is_written_directly(encoding.input[encoding.position]); ++encoding.position) {
        CodePoint character = encoding.input[encoding.position];
        if (character > 0xffff)
            TRY(put_unit(high_surrogate_of(character)));
        TRY(put_unit(character > 0xffff ? low_surrogate_of(character) : character));
    }
    if (queue.count > 0)
        TRY(encoding.output.append(base64_digits[queue.take_padded(6)]));
    CodePoint next = encoding.has_more() ? encoding.input[encoding.position] : '-';
    return next == '-' || is_base64(next) ? encoding.output.append('-') : Result<void>{};
}

// Decodes from the plus sign at the decoder's position. The digits stop at `end`.
Result<void> decode_run(Decoding& decoding, size_t end) {
    size_t start = decoding.position;
    BitQueue queue;
    CodePoint high = 0;
    for (uint8_t digit : decoding.input.substr(start + 1, end - start - 1)) {
        queue.put(base64_values[digit], 6);
        if (queue.count < 16)
            continue;
        CodePoint unit = queue.take(16);
        if (high && is_low_surrogate(unit))
            unit = join_surrogates(std::exchange(high, 0), unit);
        if (high)
            TRY(decoding.output.append(std::exchange(high, 0)));
        if (is_high_surrogate(unit))
            high = unit;
        else
            TRY(decoding.output.append(unit));
    }
    decoding.position = end;
    if (!decoding.has_more()) {
        bool is_complete = !high && queue.count < 6 && queue.bits == 0;
        return is_complete ? Result<void>{} : decoding.recover(start, end, "unterminated shift sequence");
    }
    uint8_t next = decoding.peek();
    if (end == start + 1 && next != '-')
        return decoding.recover(start, end + 1, "ill-formed sequence");
    if (queue.count >= 6)
        return decoding.recover(start, end + 1, "partial character in shift sequence");
    if (queue.bits != 0)
        return decoding.recover(start, end + 1, "non-zero padding bits in shift sequence");
    decoding.position += next == '-';
    if (end == start + 1)
        return decoding.output.append(U'+');
    return high && next < 0x80 ? decoding.output.append(high) : Result<void>{};
}

}  // namespace

Outcome encode_utf7(Thread& thread, const Str& text, const Errors& errors) {
    Encoding encoding{thread, "utf7", text, errors.name};
    while (encoding.has_more()) {
        CodePoint character = text[encoding.position];
        TRY(encoding.output.append(is_written_directly(character) ? static_cast<char>(character) : '+'));
        if (character == '+')
            TRY(encoding.output.append('-'));
        if (character == '+' || is_written_directly(character))
            ++encoding.position;
        else
            TRY(encode_run(encoding));
    }
    return finish(thread, encoding);
}

Outcome decode_utf7(Thread& thread, const Buffer& bytes, const Errors& errors, bool is_final) {
    Decoding decoding{thread, "utf7", bytes.view(), errors.name};
    while (decoding.has_more()) {
        uint8_t byte = decoding.peek();
        if (byte >= 0x80) {
            TRY(decoding.recover(decoding.position, decoding.position + 1, "unexpected special character"));
        } else if (byte != '+') {
            TRY(decoding.output.append(byte));
            ++decoding.position;
        } else {
            size_t size = 1;
            while (size < decoding.remaining() && is_base64(decoding.peek(size)))
                ++size;
            if (size == decoding.remaining() && !is_final)
                break;
            TRY(decode_run(decoding, decoding.position + size));
        }
    }
    return finish(thread, decoding);
}

}  // namespace pycore::codecs
