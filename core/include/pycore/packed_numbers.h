// Runs of variable-length integers, seven bits to a byte, lowest first. The top bit says that another byte follows.
#pragma once

#include <cstdint>
#include <string_view>

namespace pycore {

inline constexpr size_t max_packed_size = 5;

// The caller provides the room.
class NumberWriter {
public:
    explicit NumberWriter(char* room) : start_{room}, at_{room} {}

    std::string_view written() const { return {start_, at_}; }
    void write(uint32_t number) {
        for (; number >= 0x80; number >>= 7)
            *at_++ = static_cast<char>(number | 0x80);
        *at_++ = static_cast<char>(number);
    }
    void write_signed(int32_t number) {
        write(static_cast<uint32_t>(number) << 1 ^ static_cast<uint32_t>(number >> 31));
    }
    // In exactly `size` bytes, for a number that is filled in later.
    void write_padded(uint32_t number, size_t size) {
        for (; size > 1; --size, number >>= 7)
            *at_++ = static_cast<char>(number | 0x80);
        *at_++ = static_cast<char>(number);
    }

private:
    char* start_;
    char* at_;
};

// Reads zeros past the end, so that damaged data is wrong but harmless.
class NumberReader {
public:
    explicit NumberReader(std::string_view bytes) : bytes_{bytes} {}

    size_t offset() const { return offset_; }
    bool is_done() const { return offset_ >= bytes_.size(); }
    bool ran_over() const { return offset_ > bytes_.size(); }
    void skip(size_t count) { offset_ += count; }
    uint32_t read() {
        uint32_t number = next_byte();
        if (number < 0x80) [[likely]]
            return number;
        number -= 0x80;
        for (unsigned shift = 7; shift < 32; shift += 7) {
            uint32_t byte = next_byte();
            number |= (byte & 0x7f) << shift;
            if (byte < 0x80)
                break;
        }
        return number;
    }
    // In two's complement, so that sums wrap.
    uint32_t read_signed() {
        uint32_t number = read();
        return number >> 1 ^ -(number & 1);
    }

private:
    uint8_t next_byte() { return offset_++ < bytes_.size() ? bytes_[offset_ - 1] : 0; }

    std::string_view bytes_;
    size_t offset_ = 0;
};

}  // namespace pycore
