#include "format.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

namespace pycore::structs {
namespace {

static_assert(std::endian::native == std::endian::little);

using Meaning = Format::Meaning;
using Run = Format::Run;

struct FieldKind {
    char code;
    Meaning meaning;
    uint8_t native_size;    // Also its alignment.
    uint8_t standard_size;  // 0 if it is only native.
};

constexpr FieldKind field_kinds[] = {
    {'x', Meaning::Padding, 1, 1},
    {'c', Meaning::Char, 1, 1},
    {'s', Meaning::Bytes, 1, 1},
    {'p', Meaning::PascalBytes, 1, 1},
    {'?', Meaning::Bool, 1, 1},
    {'b', Meaning::Signed, 1, 1},
    {'B', Meaning::Unsigned, 1, 1},
    {'h', Meaning::Signed, sizeof(short), 2},
    {'H', Meaning::Unsigned, sizeof(short), 2},
    {'i', Meaning::Signed, sizeof(int), 4},
    {'I', Meaning::Unsigned, sizeof(int), 4},
    {'l', Meaning::Signed, sizeof(long), 4},
    {'L', Meaning::Unsigned, sizeof(long), 4},
    {'q', Meaning::Signed, 8, 8},
    {'Q', Meaning::Unsigned, 8, 8},
    {'n', Meaning::Signed, sizeof(size_t), 0},
    {'N', Meaning::Unsigned, sizeof(size_t), 0},
    {'P', Meaning::Pointer, sizeof(void*), 0},
    {'e', Meaning::Float, 2, 2},
    {'f', Meaning::Float, 4, 4},
    {'d', Meaning::Float, 8, 8},
};

bool is_digit(char character) { return character >= '0' && character <= '9'; }

void store(const Run& run, uint64_t bits, char* field) {
    if (run.is_big_endian)
        bits = __builtin_bswap64(bits) >> (64 - 8 * run.size);
    std::memcpy(field, &bits, run.size);
}

uint64_t load(const Run& run, const char* field) {
    uint64_t bits = 0;
    // With a size that is not constant, the copy would be a call, and the read after it a stall.
    auto read = [&]<class Word>(Word word) { bits = (std::memcpy(&word, field, sizeof word), word); };
    if (run.size == 4)
        read(uint32_t{});
    else if (run.size == 8)
        read(uint64_t{});
    else if (run.size == 2)
        read(uint16_t{});
    else
        read(uint8_t{});
    return run.is_big_endian ? __builtin_bswap64(bits) >> (64 - 8 * run.size) : bits;
}

Result<uint64_t> integer_bits(Thread& thread, const Run& run, Value value) {
    if (!value.is_small_int() && !has_index(thread, value))
        return thread.raise(struct_error(thread), "required argument is not an integer");
    Owned number = is_int(value) ? Owned{value} : TRY(to_exact_int(thread, value));
    uint64_t highest = UINT64_MAX >> (64 - 8 * run.size + (run.meaning == Meaning::Signed));
    int64_t lowest = run.meaning == Meaning::Signed ? ~highest : run.meaning == Meaning::Pointer ? INT64_MIN : 0;
    if (uint64_t bits = 0; int_fits(number, bits) && bits <= highest)
        return bits;
    if (int64_t negative = 0; int_fits(number, negative) && negative < 0 && negative >= lowest)
        return static_cast<uint64_t>(negative);
    if (run.meaning == Meaning::Pointer)
        return thread.raise(struct_error(thread), "int too large to convert");
    return thread.raise(struct_error(thread), "'{}' format requires {} <= number <= {}", std::string_view{&run.code, 1},
                        lowest, std::to_string(highest));
}

Result<uint64_t> float_bits(Thread& thread, const Run& run, Value value) {
    Result<double> converted = convert<double>(thread, value, {});
    if (converted.failed())
        return thread.raise(struct_error(thread), "required argument is not a float");
    double number = converted.value();
    if (run.size == 8)
        return std::bit_cast<uint64_t>(number);
    if (auto single = static_cast<float>(number); run.size == 4) {
        if (run.is_native || std::isinf(single) == std::isinf(number))
            return std::bit_cast<uint32_t>(single);
    } else if (auto half = static_cast<_Float16>(number); std::isinf(static_cast<float>(half)) == std::isinf(number)) {
        return std::bit_cast<uint16_t>(half);
    }
    return thread.raise(Exc::OverflowError, "float too large to pack with {} format", std::string_view{&run.code, 1});
}

double float_from_bits(const Run& run, uint64_t bits) {
    if (run.size == 8)
        return std::bit_cast<double>(bits);
    if (run.size == 4)
        return std::bit_cast<float>(static_cast<uint32_t>(bits));
    return static_cast<double>(std::bit_cast<_Float16>(static_cast<uint16_t>(bits)));
}

// The field is already zero.
Result<void> pack_bytes(Thread& thread, const Run& run, Value value, char* field) {
    if (!value.is<Bytes>() && !value.is<ByteArray>())
        return thread.raise(struct_error(thread), "argument for '{}' must be a bytes object",
                            std::string_view{&run.code, 1});
    std::string_view bytes = value.is<Bytes>() ? value.as<Bytes>().view() : value.as<ByteArray>().view();
    bool has_length = run.meaning == Meaning::PascalBytes && run.size > 0;
    bytes = bytes.substr(0, run.size - has_length);
    if (!bytes.empty())
        std::memmove(field + has_length, bytes.data(), bytes.size());
    if (has_length)
        *field = static_cast<char>(std::min<size_t>(bytes.size(), 255));
    return {};
}

Result<void> pack_field(Thread& thread, const Run& run, Value value, char* field) {
    switch (run.meaning) {
    case Meaning::Bool:
        *field = static_cast<char>(TRY(is_true(thread, value)));
        return {};
    case Meaning::Char:
        if (!value.is<Bytes>() || value.as<Bytes>().length() != 1)
            return thread.raise(struct_error(thread), "char format requires a bytes object of length 1");
        *field = *value.as<Bytes>().data();
        return {};
    case Meaning::Float:
        store(run, TRY(float_bits(thread, run, value)), field);
        return {};
    case Meaning::Bytes:
    case Meaning::PascalBytes:
        return pack_bytes(thread, run, value, field);
    default:
        store(run, TRY(integer_bits(thread, run, value)), field);
        return {};
    }
}

Result<Owned> unpack_field(Thread& thread, const Run& run, const char* field) {
    std::string_view bytes{field, static_cast<size_t>(run.size)};
    switch (run.meaning) {
    case Meaning::Bool:
        return Value::boolean(*field != 0);
    case Meaning::Char:
    case Meaning::Bytes:
        return Bytes::from(thread, bytes);
    case Meaning::PascalBytes:
        return Bytes::from(thread, bytes.empty() ? bytes : bytes.substr(1, static_cast<uint8_t>(*field)));
    case Meaning::Float:
        return make_float(thread, float_from_bits(run, load(run, field)));
    case Meaning::Signed: {
        Index spare_bits = 64 - 8 * run.size;
        return make_int(thread, static_cast<int64_t>(load(run, field) << spare_bits) >> spare_bits);
    }
    default:
        return make_int(thread, load(run, field));
    }
}

Raised too_long(Thread& thread) { return thread.raise(struct_error(thread), "total struct size too long"); }

}  // namespace

Result<Format> Format::compile(Thread& thread, std::string_view text) {
    if (text.find('\0') != std::string_view::npos)
        return thread.raise(struct_error(thread), "embedded null character");
    size_t at = text.find_first_of("@=<>!") == 0;
    bool is_native = at == 0 || text[0] == '@';
    bool is_big_endian = at == 1 && (text[0] == '>' || text[0] == '!');

    Format format;
    while ((at = text.find_first_not_of(" \t\n\r\v\f", at)) != std::string_view::npos) {
        Index count = is_digit(text[at]) ? 0 : 1;
        for (; at < text.size() && is_digit(text[at]); ++at) {
            if (__builtin_mul_overflow(count, 10, &count) || __builtin_add_overflow(count, text[at] - '0', &count))
                return too_long(thread);
        }
        if (at == text.size())
            return thread.raise(struct_error(thread), "repeat count given without format specifier");
        const FieldKind* kind = std::ranges::find(field_kinds, text[at++], &FieldKind::code);
        Index size = kind == std::end(field_kinds) ? 0 : is_native ? kind->native_size : kind->standard_size;
        if (size == 0)
            return thread.raise(struct_error(thread), "bad char in struct format");

        Run run{kind->code, kind->meaning, is_big_endian, is_native, 0, size, count};
        Index extent = 0;
        if (__builtin_add_overflow(format.size_, is_native ? -format.size_ & (size - 1) : 0, &run.offset) ||
            __builtin_mul_overflow(size, count, &extent) || __builtin_add_overflow(run.offset, extent, &format.size_))
            return too_long(thread);
        if (kind->meaning == Meaning::Bytes || kind->meaning == Meaning::PascalBytes)
            std::swap(run.size, run.count);
        if (kind->meaning == Meaning::Padding)
            continue;
        if (__builtin_add_overflow(format.value_count_, run.count, &format.value_count_))
            return too_long(thread);
        if (format.runs_.size() == format.runs_.capacity())
            TRY(check_allocation(thread, 2 * format.runs_.size(), sizeof run));
        format.runs_.push_back(run);
    }
    return format;
}

Result<void> Format::pack(Thread& thread, Values values, char* bytes) const {
    std::fill_n(bytes, size_, 0);
    const Value* value = values.data();
    for (const Run& run : runs_) {
        for (Index repeat = 0; repeat < run.count; ++repeat)
            TRY(pack_field(thread, run, *value++, bytes + run.offset + repeat * run.size));
    }
    return {};
}

Result<Ref<Tuple>> Format::unpack(Thread& thread, const char* bytes) const {
    Ref<Tuple> values = TRY(Tuple::with_length(thread, value_count_));
    Owned* value = values->items();
    // A copy, which the stores cannot alias, so it stays in registers.
    for (Run run : runs_) {
        for (Index repeat = 0; repeat < run.count; ++repeat)
            *value++ = TRY(unpack_field(thread, run, bytes + run.offset + repeat * run.size));
    }
    return values;
}

}  // namespace pycore::structs
