// A run of code units of any width, so that one algorithm serves str, bytes and bytearray.
#pragma once

#include <cstring>
#include <vector>

#include "pycore/str.h"

namespace pycore {

struct TextView {
    TextView() = default;
    TextView(const void* units, Index count, unsigned unit_width, bool known_ascii = false)
        : data{static_cast<const uint8_t*>(units)}, length{count}, width{static_cast<uint8_t>(unit_width)},
          is_ascii{known_ascii} {}
    TextView(const Str& text) : TextView{text.data(), text.length(), text.width(), text.is_ascii()} {}
    TextView(std::string_view bytes) : TextView{bytes.data(), static_cast<Index>(bytes.size()), 1} {}

    PYCORE_INLINE CodePoint operator[](Index position) const {
        if (width == 1) [[likely]]
            return data[position];
        return width == 2 ? units<uint16_t>()[position] : units<uint32_t>()[position];
    }
    template <class Unit>
    const Unit* units() const {
        return reinterpret_cast<const Unit*>(data);
    }
    // Calls `visitor` with a pointer to the code units.
    template <class Visitor>
    PYCORE_INLINE decltype(auto) visit(Visitor visitor) const {
        if (width == 1)
            return visitor(data);
        return width == 2 ? visitor(units<uint16_t>()) : visitor(units<uint32_t>());
    }
    TextView slice(Index start, Index stop) const { return {data + start * width, stop - start, width, is_ascii}; }

    // No code point here exceeds it: 0x7f, 0xff, 0xffff or 0x10ffff.
    CodePoint ceiling() const { return is_ascii ? 0x7f : width == 1 ? 0xff : width == 2 ? 0xffff : 0x10ffff; }
    CodePoint lowest_ceiling() const;                  // Reads the text to find it.
    bool has_at(Index position, TextView part) const;  // The part must fit there.

    const uint8_t* data = nullptr;
    Index length = 0;
    uint8_t width = 1;
    bool is_ascii = false;  // False may mean that it is not known.
};

// Fills in memory that has room for everything written, in units wide enough for it.
class TextWriter {
public:
    TextWriter() = default;
    TextWriter(void* start, unsigned width) : at_{static_cast<uint8_t*>(start)}, width_{width} {}
    explicit TextWriter(Str& text) : TextWriter{text.data(), text.width()} {}

    PYCORE_INLINE void write(TextView text) {
        if (text.width != width_) [[unlikely]]
            convert(text);
        else if (text.length == 1 && width_ == 1)
            *at_ = *text.data;
        else if (text.length != 0)
            std::memcpy(at_, text.data, text.length * width_);
        at_ += text.length * width_;
    }
    PYCORE_INLINE void write(CodePoint code_point) {
        if (width_ == 1)
            *at_ = static_cast<uint8_t>(code_point);
        else if (width_ == 2)
            *reinterpret_cast<uint16_t*>(at_) = static_cast<uint16_t>(code_point);
        else
            *reinterpret_cast<uint32_t*>(at_) = code_point;
        at_ += width_;
    }
    void fill(CodePoint code_point, Index count);
    void repeat(TextView text, Index count);

private:
    void convert(TextView text);

    uint8_t* at_ = nullptr;
    unsigned width_ = 1;
};

// The string with this text, in the narrowest width.
Result<Ref<Str>> make_str(Thread& thread, TextView text);
// The length of the leading run of ASCII.
size_t ascii_prefix(std::string_view bytes);

// Finds one needle in one haystack, any number of times, in linear time. Positions are -1 if there is none.
class Searcher {
public:
    Searcher(TextView haystack, TextView needle) : haystack_{haystack}, needle_{needle} {
        if (needle.width != haystack.width) [[unlikely]]
            convert_needle();
    }
    Searcher(const Searcher&) = delete;
    Searcher& operator=(const Searcher&) = delete;

    // One searcher serves only one of these two directions.
    Index next(Index start);     // The first match that begins at or after `start`.
    Index previous(Index stop);  // The last match that ends at or before `stop`.
    Index count(Index limit);    // Of matches that do not overlap.

private:
    void convert_needle();
    template <class Unit>
    Index scan_forward(Index start);
    template <class Unit>
    Index scan_backward(Index stop);
    template <class Unit, int Step>
    Index scan_by_borders(Index from);
    bool is_wasteful(Index progress);

    TextView haystack_;
    TextView needle_;
    bool is_hopeless_ = false;  // The needle has a code point too large for the haystack.
    Index false_alarms_ = 0;
    std::vector<uint32_t> converted_;
    std::vector<Index> borders_;
};

}  // namespace pycore
