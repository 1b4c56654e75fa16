// The codecs that are their table, those that compute some long codes beside it, and HZ.
#include <algorithm>

#include "scheme.h"

namespace pycore::multibyte {
namespace {

template <Result<Found> (*Compute)(Decoding&)>
Result<Found> decode_by_table(const Table& table, ShiftState&, Decoding& run) {
    size_t length = 0;
    Cell cell = walk({table.root}, run, length);
    if constexpr (Compute != nullptr) {
        if (cell.type() == Cell::Type::Computed)
            return Compute(run);
    }
    return accept(cell, run, length);
}

Result<bool> encode_by_table(CodePoint, Code code, ShiftState&, BytesBuilder& output) {
    if (code)
        TRY(append_code(output, code));
    return static_cast<bool>(code);
}

// EUC-KR spells a syllable that has no code as a filler and three letters, each after the same first byte.
constexpr CodePoint first_syllable = 0xac00;
constexpr CodePoint last_syllable = 0xd7a3;
constexpr uint8_t letter_row = 0xa4;
constexpr uint8_t filler = 0xd4;
constexpr size_t spelling_length = 8;

Result<Found> decode_spelled_syllable(Decoding& run) {
    if (run.remaining() < spelling_length)
        return Found::incomplete();
    uint32_t number = 0;
    for (unsigned part = 0; part < 3; ++part) {
        std::span<const uint8_t> letters = hangul_letters(part);
        auto letter = std::ranges::find(letters, run.peek(3 + 2 * part));
        if (run.peek(2 + 2 * part) != letter_row || letter == letters.end())
            return Found::illegal(1);
        number = number * letters.size() + (letter - letters.begin());
    }
    return accept(first_syllable + number, run, spelling_length);
}

Result<bool> encode_euc_kr(CodePoint code_point, Code code, ShiftState& state, BytesBuilder& output) {
    if (code || code_point < first_syllable || code_point > last_syllable)
        return encode_by_table(code_point, code, state, output);
    char* bytes = TRY(output.extend(spelling_length));
    std::fill_n(bytes, spelling_length, letter_row);
    bytes[1] = static_cast<char>(filler);
    uint32_t number = code_point - first_syllable;
    for (unsigned part = 3; part-- > 0;) {
        std::span<const uint8_t> letters = hangul_letters(part);
        bytes[3 + 2 * part] = static_cast<char>(letters[number % letters.size()]);
        number /= letters.size();
    }
    return true;
}

// The four bytes of a long GB 18030 code are the digits of its number.
struct Digit {
    uint8_t zero;
    unsigned radix;
};
constexpr Digit gb18030_digits[] = {{0x81, 126}, {0x30, 10}, {0x81, 126}, {0x30, 10}};

Result<Found> decode_four_bytes(Decoding& run) {
    if (run.remaining() < 4)
        return Found::incomplete();
    uint32_t number = 0;
    for (size_t position = 0; position < 4; ++position) {
        unsigned digit = run.peek(position) - gb18030_digits[position].zero;
        if (digit >= gb18030_digits[position].radix)
            return Found::illegal(1);
        number = number * gb18030_digits[position].radix + digit;
    }
    std::optional<CodePoint> code_point = gb18030_code_point_of(number);
    return code_point ? accept(*code_point, run, 4) : Found::illegal(1);
}

Result<bool> encode_gb18030(CodePoint code_point, Code code, ShiftState& state, BytesBuilder& output) {
    std::optional<uint32_t> number = code ? std::nullopt : gb18030_number_of(code_point);
    if (!number)
        return encode_by_table(code_point, code, state, output);
    char* bytes = TRY(output.extend(4));
    for (size_t position = 4; position-- > 0;) {
        bytes[position] = static_cast<char>(gb18030_digits[position].zero + *number % gb18030_digits[position].radix);
        *number /= gb18030_digits[position].radix;
    }
    return true;
}

// HZ is GB 2312 without the top bits, between "~{" and "~}". The state's first byte says whether it is between them.
Result<Found> decode_hz(const Table& table, ShiftState& state, Decoding& run) {
    uint8_t first = run.peek();
    if (first >= 0x80)
        return Found::illegal(1);
    if (first != '~' && !state[0])
        return accept(first, run, 1);
    if (run.remaining() < 2)
        return Found::incomplete();
    uint8_t second = run.peek(1);
    if (first != '~') {
        Cell row = Cell{table.root}.next(first ^ 0x80);
        return row.type() == Cell::Type::Node ? accept(row.next(second ^ 0x80), run, 2) : Found::illegal(1);
    }
    if (second == '~' && !state[0])
        return accept('~', run, 2);
    if (state[0] ? second != '}' : second != '{' && second != '\n')
        return Found::illegal(1);
    state[0] = second == '{';
    run.position += 2;
    return Found::decoded();
}

Result<void> leave_hz(ShiftState& state, BytesBuilder& output) {
    return std::exchange(state[0], 0) ? output.append("~}") : Result<void>{};
}

Result<bool> encode_hz(CodePoint code_point, Code code, ShiftState& state, BytesBuilder& output) {
    if (code_point < 0x80) {
        TRY(leave_hz(state, output));
        if (code_point == '~')
            TRY(output.append('~'));
    } else if (code && !std::exchange(state[0], 1)) {
        TRY(output.append("~{"));
    }
    return encode_by_table(code_point, {code.bits & ~0x8080}, state, output);
}

}  // namespace

constinit const Scheme plain_scheme{.decode_one = decode_by_table<nullptr>, .encode_one = encode_by_table};
constinit const Scheme euc_kr_scheme{.decode_one = decode_by_table<decode_spelled_syllable>,
                                     .encode_one = encode_euc_kr};
constinit const Scheme gb18030_scheme{.decode_one = decode_by_table<decode_four_bytes>, .encode_one = encode_gb18030};
constinit const Scheme hz_scheme{.decode_one = decode_hz,
                                 .encode_one = encode_hz,
                                 .reset_encoder = leave_hz,
                                 .reset_decoder = [](ShiftState& state) { state[0] = 0; }};

}  // namespace pycore::multibyte
