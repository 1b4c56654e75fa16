#include <zlib.h>

#include "../shared/base64.h"
#include "binascii.h"
#include "pycore/hex.h"

namespace pycore::binascii {
namespace {

struct State {
    Ref<Type> error;
};

template <class... Parts>
Raised fail(Thread& thread, std::string_view format, const Parts&... parts) {
    return thread.raise(*thread.state<State>().error, format, parts...);
}

// Calls `emit` with each group of six bits, and fills up the last group of four with `padding`.
template <class Emit>
void for_each_sextet(std::string_view bytes, int padding, Emit emit) {
    const auto* in = reinterpret_cast<const uint8_t*>(bytes.data());
    auto emit_group = [&](size_t size) {
        int bits = in[0] << 16 | (size > 1 ? in[1] << 8 : 0) | (size > 2 ? in[2] : 0);
        emit(bits >> 18);
        emit(bits >> 12 & 63);
        emit(size > 1 ? bits >> 6 & 63 : padding);
        emit(size > 2 ? bits & 63 : padding);
    };
    size_t left = bytes.size();
    for (; left >= 3; left -= 3, in += 3)
        emit_group(3);
    if (left > 0)
        emit_group(left);
}

constexpr Index sextet_count(Index size) { return (size + 2) / 3 * 4; }

Result<Ref<Bytes>> encode_base64(Thread& thread, const Buffer& data, bool adds_newline) {
    constexpr int padding = 64;
    Ref<Bytes> encoded = TRY(Bytes::uninitialized(thread, sextet_count(data.size) + adds_newline));
    char* out = encoded->data();
    for_each_sextet(data.view(), padding,
                    [&](int sextet) { *out++ = sextet == padding ? '=' : base64_digits[sextet]; });
    if (adds_newline)
        *out = '\n';
    return encoded;
}

Result<Ref<Bytes>> decode_base64(Thread& thread, const AsciiData& data, bool is_strict) {
    if (is_strict && data.text.starts_with('='))
        return fail(thread, "Leading padding not allowed");
    BytesBuilder output{thread};
    char* start = TRY(output.extend(data.text.size() / 4 * 3 + 3));
    char* out = start;
    BitQueue queue;
    size_t digits = 0;
    size_t pads = 0;
    bool has_padding = false;
    bool is_complete = false;
    std::string_view rest = data.text;
    // Whole groups of four digits, up to the first thing that is not a digit.
    for (; rest.size() >= 4; rest.remove_prefix(4), digits += 4) {
        auto at = [&](size_t position) -> int32_t { return base64_values[static_cast<uint8_t>(rest[position])]; };
        int32_t group = at(0) << 18 | at(1) << 12 | at(2) << 6 | at(3);
        if (group < 0)
            break;
        for (int shift : {16, 8, 0})
            *out++ = static_cast<char>(group >> shift);
    }
    for (uint8_t byte : rest) {
        if (is_complete) {
            if (is_strict)
                return fail(thread, "Excess data after padding");
            break;
        }
        if (int value = base64_values[byte]; value >= 0) [[likely]] {
            if (has_padding && is_strict)
                return fail(thread, "Discontinuous padding not allowed");
            ++digits;
            pads = 0;
            queue.put(value, 6);
            if (queue.count >= 8)
                *out++ = static_cast<char>(queue.take(8));
        } else if (byte == '=') {
            if (is_strict && digits % 4 == 0)
                return fail(thread, "Excess padding not allowed");
            has_padding = true;
            is_complete = digits % 4 >= 2 && digits % 4 + ++pads == 4;
        } else if (is_strict) {
            return fail(thread, "Only base64 data is allowed");
        }
    }
    if (digits % 4 == 1)
        return fail(
            thread,
            "Invalid base64-encoded string: number of data characters ({}) cannot be 1 more than a multiple of 4",
            digits);
    if (digits % 4 != 0 && !is_complete)
        return fail(thread, "Incorrect padding");
    output.truncate(out - start);
    return output.finish();
}

Result<Ref<Bytes>> encode_uu(Thread& thread, const Buffer& data, bool uses_backtick) {
    if (data.size > 45)
        return fail(thread, "At most 45 bytes at once");
    Ref<Bytes> line = TRY(Bytes::uninitialized(thread, sextet_count(data.size) + 2));
    char* out = line->data();
    auto emit = [&](Index sextet) { *out++ = sextet == 0 && uses_backtick ? '`' : static_cast<char>(' ' + sextet); };
    emit(data.size);
    for_each_sextet(data.view(), 0, emit);
    *out = '\n';
    return line;
}

Result<Ref<Bytes>> decode_uu(Thread& thread, const AsciiData& data) {
    std::string_view rest = data.text;
    auto take = [&](char at_end) {
        char byte = rest.empty() ? at_end : rest[0];
        rest.remove_prefix(!rest.empty());
        return byte;
    };
    size_t size = (take('\0') - ' ') & 63;
    std::string bytes;
    // Mailers drop trailing spaces, so a line that ends early is padded.
    for (BitQueue queue; bytes.size() < size;) {
        char digit = take(' ');
        if (digit == '\n' || digit == '\r')
            digit = ' ';
        if (digit < ' ' || digit > '`')
            return fail(thread, "Illegal char");
        queue.put((digit - ' ') & 63, 6);
        if (queue.count >= 8)
            bytes += static_cast<char>(queue.take(8));
    }
    if (rest.find_first_not_of(" `\n\r") != std::string_view::npos)
        return fail(thread, "Trailing garbage");
    return Bytes::from(thread, bytes);
}

Result<Ref<Bytes>> encode_hex(Thread& thread, const Buffer& data, Value separator, int group_size) {
    if (!separator && data.size > 0) {
        Ref<Bytes> digits = TRY(Bytes::uninitialized(thread, 2 * data.size));
        write_hex(digits->data(), data.view());
        return digits;
    }
    HexGrouping grouping = TRY(HexGrouping::of(thread, separator, group_size, 0xff));
    return Bytes::from(thread, TRY(to_hex(thread, data.view(), grouping))->bytes());
}

Result<Ref<Bytes>> decode_hex(Thread& thread, const AsciiData& data) {
    if (data.text.size() % 2 != 0)
        return fail(thread, "Odd-length string");
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, static_cast<Index>(data.text.size() / 2)));
    for (Index position = 0; position < bytes->length(); ++position) {
        int high = hex_digit_value(data.text[2 * position]);
        int low = hex_digit_value(data.text[2 * position + 1]);
        if (high < 0 || low < 0)
            return fail(thread, "Non-hexadecimal digit found");
        bytes->data()[position] = static_cast<char>(high << 4 | low);
    }
    return bytes;
}

Result<uint64_t> checksum32(Thread& thread, const Buffer& data, Value initial) {
    auto crc = static_cast<uint32_t>(int_low_bits(TRY(to_exact_int(thread, initial))));
    return data.size == 0 ? crc : crc32_z(crc, reinterpret_cast<const Bytef*>(data.data), data.size);
}

// The polynomial is x^16 + x^12 + x^5 + 1, whose few terms let a byte be folded in with shifts.
Result<uint16_t> checksum16(Thread& thread, const Buffer& data, Value initial) {
    auto crc = static_cast<uint16_t>(int_low_bits(TRY(to_exact_int(thread, initial))));
    for (uint8_t byte : data.view()) {
        unsigned quotient = crc >> 8 ^ byte;
        quotient ^= quotient >> 4;
        crc = static_cast<uint16_t>(crc << 8 ^ quotient << 12 ^ quotient << 5 ^ quotient);
    }
    return crc;
}

constexpr MethodDef functions[] = {
    method<"b2a_base64(data, /, *, newline=True)", encode_base64>("Encodes as one line of base 64."),
    method<"a2b_base64(data, /, *, strict_mode=False)", decode_base64>("Decodes base 64."),
    method<"b2a_uu(data, /, *, backtick=False)", encode_uu>("Encodes up to 45 bytes as a uuencoded line."),
    method<"a2b_uu(data, /)", decode_uu>("Decodes a uuencoded line."),
    method<"b2a_hex(data, sep=<unset>, bytes_per_sep=1)", encode_hex>("Gives two hexadecimal digits for each byte."),
    method<"hexlify(data, sep=<unset>, bytes_per_sep=1)", encode_hex>("The same as b2a_hex()."),
    method<"a2b_hex(hexstr, /)", decode_hex>("Reads pairs of hexadecimal digits."),
    method<"unhexlify(hexstr, /)", decode_hex>("The same as a2b_hex()."),
    method<"b2a_qp(data, quotetabs=False, istext=True, header=False)", encode_quoted>("Encodes as quoted-printable."),
    method<"a2b_qp(data, header=False)", decode_quoted>("Decodes quoted-printable."),
    method<"crc32(data, crc=0, /)", checksum32>("Continues a CRC-32."),
    method<"crc_hqx(data, crc, /)", checksum16>("Continues a CRC-CCITT."),
};

Result<void> initialize(Thread& thread, Module& module) {
    Ref<Type>& error = thread.state<State>().error;
    if (!error)
        error = TRY(make_class(thread, "binascii.Error", thread.type(Exc::ValueError)));
    TRY(module.add_type(thread, *error));
    return module.add_type(thread, *TRY(make_class(thread, "binascii.Incomplete", thread.type(Exc::Exception))));
}

constexpr ModuleSpec module{.name = "binascii",
                            .doc = "Conversions between binary data and ASCII.",
                            .functions = functions,
                            .initialize = initialize};

}  // namespace

Result<AsciiData> AsciiData::from_argument(Thread& thread, Value value, Parameter) {
    if (const auto* text = value.as_if<Str>(); text && !value.is<Bytes>()) {
        if (!text->is_ascii())
            return thread.raise(Exc::ValueError, "string argument should contain only ASCII characters");
        return AsciiData{{}, text->bytes()};
    }
    Result<Buffer> buffer = Buffer::of(thread, value);
    if (buffer.failed()) {
        thread.take_exception();
        return thread.raise(Exc::TypeError, "argument should be bytes, buffer or ASCII string, not '{}'",
                            TypeName{value});
    }
    std::string_view text = buffer.value().view();
    return AsciiData{std::move(buffer).take(), text};
}

}  // namespace pycore::binascii

PYCORE_MODULE(pycore::binascii::module)
