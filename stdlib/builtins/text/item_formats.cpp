#include "item_formats.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "pycore/number.h"
#include "pycore/operations.h"

namespace pycore::builtins {
namespace {

static_assert(std::endian::native == std::endian::little);

using enum ItemFormat::Class;
using Packed = ItemFormat::Packed;

constexpr ItemFormat known_formats[] = {
    {'B', Unsigned, 1}, {'b', Signed, 1},   {'c', Character, 1}, {'?', Bool, 1},     {'h', Signed, 2},
    {'H', Unsigned, 2}, {'i', Signed, 4},   {'I', Unsigned, 4},  {'l', Signed, 8},   {'L', Unsigned, 8},
    {'q', Signed, 8},   {'Q', Unsigned, 8}, {'n', Signed, 8},    {'N', Unsigned, 8}, {'P', Unsigned, 8},
    {'e', Float, 2},    {'f', Float, 4},    {'d', Float, 8},
};

int64_t sign_extended(Packed bits, size_t size) {
    int unused_bits = static_cast<int>(64 - 8 * size);
    return static_cast<int64_t>(bits << unused_bits) >> unused_bits;
}

// Raises a bare TypeError or ValueError for a value that does not suit the format.
Result<Packed> pack_or_refuse(Thread& thread, const ItemFormat& format, Value value) {
    switch (format.kind) {
    case Bool:
        return TRY(is_true(thread, value));
    case Character:
        if (!value.is<Bytes>())
            return thread.raise(Exc::TypeError);
        if (value.as<Bytes>().length() != 1)
            break;
        return static_cast<uint8_t>(*value.as<Bytes>().data());
    case Float: {
        double number = TRY(to_double(thread, value));
        if (format.size == sizeof(double))
            return std::bit_cast<uint64_t>(number);
        if (format.size == sizeof(float))
            return std::bit_cast<uint32_t>(static_cast<float>(number));
        auto half = static_cast<_Float16>(number);
        if (std::isinf(static_cast<float>(half)) && !std::isinf(number))
            break;
        return std::bit_cast<uint16_t>(half);
    }
    default: {
        Owned number = TRY(to_exact_int(thread, value));
        if (int64_t bits; (format.kind == Signed || format.letter == 'P') && int_fits(number, bits) &&
                          sign_extended(bits, format.size) == bits)
            return static_cast<Packed>(bits);
        if (Packed bits; format.kind == Unsigned && int_fits(number, bits) && std::bit_width(bits) <= 8u * format.size)
            return bits;
    }
    }
    return thread.raise(Exc::ValueError);
}

template <class Number>
Number load(const char* item) {
    Number number;
    std::memcpy(&number, item, sizeof number);
    return number;
}

}  // namespace

ItemFormat ItemFormat::parse(std::string_view format) {
    if (format.starts_with('@'))
        format.remove_prefix(1);
    for (const ItemFormat& known : known_formats) {
        if (format.size() == 1 && format[0] == known.letter)
            return known;
    }
    return {};
}

Result<Owned> ItemFormat::unpack(Thread& thread, const char* item) const {
    Packed bits = size == 8   ? load<uint64_t>(item)
                  : size == 4 ? load<uint32_t>(item)
                  : size == 2 ? load<uint16_t>(item)
                              : load<uint8_t>(item);
    switch (kind) {
    case Bool:
        return Value::boolean(bits != 0);
    case Character:
        return Bytes::from(thread, {item, 1});
    case Float:
        if (size == sizeof(double))
            return make_float(thread, std::bit_cast<double>(bits));
        if (size == sizeof(float))
            return make_float(thread, std::bit_cast<float>(static_cast<uint32_t>(bits)));
        return make_float(thread, static_cast<float>(std::bit_cast<_Float16>(static_cast<uint16_t>(bits))));
    case Signed:
        return make_int(thread, sign_extended(bits, size));
    default:
        return make_int(thread, bits);
    }
}

Result<Packed> ItemFormat::pack(Thread& thread, Value value) const {
    Result<Packed> packed = pack_or_refuse(thread, *this, value);
    if (packed.ok())
        return packed;
    if (thread.catch_exception(Exc::TypeError))
        return thread.raise(Exc::TypeError, "memoryview: invalid type for format '{}'", std::string_view{&letter, 1});
    if (thread.catch_exception(Exc::ValueError) || thread.catch_exception(Exc::OverflowError))
        return thread.raise(Exc::ValueError, "memoryview: invalid value for format '{}'", std::string_view{&letter, 1});
    return Raised{};
}

}  // namespace pycore::builtins
