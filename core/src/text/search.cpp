// Substring search. A filter on the needle's first and last units finds candidates, a block at a time. Text that
// keeps fooling the filter would take quadratic time, so then the search goes on by Knuth, Morris and Pratt's method.
#include <algorithm>
#include <array>
#include <numeric>

#include "pycore/text_view.h"

namespace pycore {
namespace {

template <class Unit>
using Block [[gnu::vector_size(16)]] = Unit;
template <class Unit>
constexpr Index block_length = 16 / sizeof(Unit);

template <class Unit>
Index count_unit(const Unit* units, Index length, Unit wanted) {
    Index total = 0;
    Index position = 0;
    for (Block<Unit> block; position + block_length<Unit> <= length; position += block_length<Unit>) {
        std::memcpy(&block, units + position, sizeof(block));
        total -= __builtin_reduce_add(block == wanted);  // Each match is -1.
    }
#pragma clang loop unroll(disable) vectorize(disable)
    for (; position < length; ++position)
        total += units[position] == wanted;
    return total;
}

// A unit of ones for each place in a block where the needle's first and last units both match.
template <class Unit>
PYCORE_INLINE unsigned __int128 candidates_at(const Unit* text, const Unit* needle, Index last) {
    Block<Unit> firsts, lasts;
    std::memcpy(&firsts, text, sizeof(firsts));
    std::memcpy(&lasts, text + last, sizeof(lasts));
    return __builtin_bit_cast(unsigned __int128, (firsts == needle[0]) & (lasts == needle[last]));
}

// Each serves as a needle of one unit, in any width.
constexpr auto widened_bytes = [] {
    std::array<uint32_t, 256> units;
    std::iota(units.begin(), units.end(), 0);
    return units;
}();

// Skips the wide units that lack this byte, since memchr() has the machine's widest vectors.
Index skip_to_byte(TextView text, Index start, uint8_t byte) {
    const void* found = std::memchr(text.data + start * text.width, byte, (text.length - start) * text.width);
    return found ? (static_cast<const uint8_t*>(found) - text.data) >> text.width / 2 : text.length;
}

}  // namespace

void Searcher::convert_needle() {
    if (needle_.length == 1 && needle_.width == 1) {
        needle_ = {&widened_bytes[*needle_.data], 1, haystack_.width};
        return;
    }
    if (needle_.length > haystack_.length ||
        (needle_.width > haystack_.width && needle_.lowest_ceiling() > haystack_.ceiling())) {
        is_hopeless_ = true;
        return;
    }
    converted_.resize(needle_.length * haystack_.width / sizeof(uint32_t) + 1);
    TextWriter{converted_.data(), haystack_.width}.write(needle_);
    needle_ = {converted_.data(), needle_.length, haystack_.width};
}

// Called for each candidate that fails, which may have cost a comparison of the whole needle.
bool Searcher::is_wasteful(Index progress) {
    constexpr Index units_compared_per_step = 32;
    return ++false_alarms_ > 8 && false_alarms_ * needle_.length / units_compared_per_step > progress;
}

// `from` is the first unit to read, and Step is the direction.
template <class Unit, int Step>
Index Searcher::scan_by_borders(Index from) {
    Index length = needle_.length;
    const Unit* pattern = needle_.units<Unit>() + (Step > 0 ? 0 : length - 1);
    auto advance = [&](Index matched, Unit unit) {
        while (matched > 0 && pattern[matched * Step] != unit)
            matched = borders_[matched - 1];
        return matched + (pattern[matched * Step] == unit);
    };
    if (borders_.empty()) {
        borders_.resize(length);
        for (Index position = 1; position < length; ++position)
            borders_[position] = advance(borders_[position - 1], pattern[position * Step]);
    }
    Index matched = 0;
    for (Index position = from; position >= 0 && position < haystack_.length; position += Step) {
        matched = advance(matched, haystack_.units<Unit>()[position]);
        if (matched == length)
            return Step > 0 ? position - length + 1 : position;
    }
    return -1;
}

template <class Unit>
Index Searcher::scan_forward(Index start) {

    const Unit* text = haystack_.units<Unit>();
    const Unit* needle = needle_.units<Unit>();
    Index last = needle_.length - 1;
    Index limit = haystack_.length - last;
    for (Index position = start; position < limit;) {
        if (position + block_length<Unit> <= limit) {
            unsigned __int128 hits = candidates_at(text + position, needle, last);
            if (hits == 0) {
                position += block_length<Unit>;
                continue;
            }
            position += __builtin_ctzg(hits) / (8 * sizeof(Unit));
        } else if (text[position] != needle[0] || text[position + last] != needle[last]) {
            ++position;
            continue;
        }
        if (last < 2 || std::memcmp(text + position + 1, needle + 1, (last - 1) * sizeof(Unit)) == 0)
            return position;
        if (is_wasteful(++position))
            return scan_by_borders<Unit, 1>(position);
    }
    return -1;
}

template <class Unit>
Index Searcher::scan_backward(Index stop) {
    const Unit* text = haystack_.units<Unit>();
    const Unit* needle = needle_.units<Unit>();
    Index last = needle_.length - 1;
    for (Index position = stop - needle_.length; position >= 0; --position) {
        if (Index first = position + 1 - block_length<Unit>; first >= 0) {
            unsigned __int128 hits = candidates_at(text + first, needle, last);
            position -= __builtin_clzg(hits, 128 - 1) / (8 * sizeof(Unit));
            if (hits == 0)
                continue;
        } else if (text[position] != needle[0] || text[position + last] != needle[last]) {
            continue;
        }
        if (last < 2 || std::memcmp(text + position, needle, last * sizeof(Unit)) == 0)
            return position;
        if (is_wasteful(haystack_.length - position))
            return scan_by_borders<Unit, -1>(position + last);
    }
    return -1;
}

Index Searcher::next(Index start) {
    if (is_hopeless_ || needle_.length > haystack_.length - start)
        return -1;
    if (needle_.length == 0)
        return start;
    if (haystack_.width != 1) {
        start = skip_to_byte(haystack_, start, *needle_.data);
        return haystack_.width == 2 ? scan_forward<uint16_t>(start) : scan_forward<uint32_t>(start);
    }
    if (needle_.length > 1)
        return scan_forward<uint8_t>(start);
    const void* found = std::memchr(haystack_.data + start, *needle_.data, haystack_.length - start);
    return found ? static_cast<const uint8_t*>(found) - haystack_.data : -1;
}

Index Searcher::previous(Index stop) {
    if (is_hopeless_ || needle_.length > stop)
        return -1;
    if (needle_.length == 0)
        return stop;
    if (needle_.length == 1 && haystack_.width == 1) {
        const void* found = memrchr(haystack_.data, *needle_.data, stop);
        return found ? static_cast<const uint8_t*>(found) - haystack_.data : -1;
    }
    return haystack_.visit([&]<class Unit>(const Unit*) { return scan_backward<Unit>(stop); });
}

Index Searcher::count(Index limit) {
    if (is_hopeless_)
        return 0;
    if (needle_.length == 0)
        return std::min(limit, haystack_.length + 1);
    if (needle_.length == 1 && limit >= haystack_.length) {
        return haystack_.visit(
            [&]<class Unit>(const Unit* units) { return count_unit(units, haystack_.length, *needle_.units<Unit>()); });
    }
    Index total = 0;
    for (Index position = 0; total < limit && (position = next(position)) >= 0; position += needle_.length)
        ++total;
    return total;
}

Index Str::find(const Str& needle, Index start, Index stop) const {
    return Searcher{TextView{*this}.slice(0, std::min(stop, size)), needle}.next(start);
}

}  // namespace pycore
