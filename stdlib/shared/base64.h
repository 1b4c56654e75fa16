// The alphabet of base 64.
#pragma once

#include <array>
#include <cstdint>

namespace pycore {

inline constexpr char base64_digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// By byte. -1 for one that is not a digit.
inline constexpr std::array<int8_t, 256> base64_values = [] {
    std::array<int8_t, 256> values{};
    values.fill(-1);
    for (int8_t value = 0; value < 64; ++value)
        values[static_cast<uint8_t>(base64_digits[value])] = value;
    return values;
}();

// Regroups a stream of bits, most significant first.
struct BitQueue {
    void put(uint32_t value, int width) {
        bits = bits << width | value;
        count += width;
    }
    uint32_t take(int width) {
        count -= width;
        uint32_t value = bits >> count;
        bits &= (1u << count) - 1;
        return value;
    }
    uint32_t take_padded(int width) {
        put(0, width - count);
        return take(width);
    }

    uint32_t bits = 0;
    int count = 0;
};

}  // namespace pycore
