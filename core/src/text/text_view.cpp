#include "pycore/text_view.h"

#include <algorithm>

namespace pycore {

size_t ascii_prefix(std::string_view bytes) {
    constexpr uint64_t high_bits = 0x8080808080808080;
    const char* data = bytes.data();
    size_t size = bytes.size();
    size_t position = 0;
    auto skip_blocks = [&]<size_t Words>() {
        for (uint64_t block [[gnu::vector_size(8 * Words)]]; position + sizeof block <= size;
             position += sizeof block) {
            std::memcpy(&block, data + position, sizeof block);
            if (__builtin_reduce_or(block) & high_bits)
                break;
        }
    };
    skip_blocks.operator()<8>();
    skip_blocks.operator()<1>();
    while (position < size && static_cast<uint8_t>(data[position]) < 0x80)
        ++position;
    return position;
}

CodePoint TextView::lowest_ceiling() const {
    if (is_ascii)
        return 0x7f;
    if (width == 1)
        return ascii_prefix({units<char>(), static_cast<size_t>(length)}) == static_cast<size_t>(length) ? 0x7f : 0xff;
    constexpr Index stride = 64;
    CodePoint narrower_ceiling = width == 2 ? 0xff : 0xffff;
    CodePoint bits = 0;
    visit([&](const auto* all) {
        for (Index start = 0; start < length && bits <= narrower_ceiling; start += stride) {
            for (Index position = start, stop = std::min(length, start + stride); position < stop; ++position)
                bits |= all[position];
        }
    });
    return bits <= 0x7f ? 0x7f : bits <= 0xff ? 0xff : bits <= 0xffff ? 0xffff : 0x10ffff;
}

bool TextView::has_at(Index position, TextView part) const {
    if (part.length == 0)
        return true;
    if ((*this)[position] != part[0])
        return false;
    if (width == part.width)
        return part.length == 1 || std::memcmp(data + position * width, part.data, part.length * width) == 0;
    for (Index offset = 1; offset < part.length; ++offset) {
        if ((*this)[position + offset] != part[offset])
            return false;
    }
    return true;
}

void TextWriter::convert(TextView text) {
    auto copy_to = [&]<class Unit>(Unit* out) {
        text.visit([out, length = text.length](const auto* __restrict units) {
#pragma clang loop vectorize_width(16) interleave_count(2)
            for (Index position = 0; position < length; ++position)
                out[position] = static_cast<Unit>(units[position]);
        });
    };
    if (width_ == 1)
        copy_to(at_);
    else if (width_ == 2)
        copy_to(reinterpret_cast<uint16_t*>(at_));
    else
        copy_to(reinterpret_cast<uint32_t*>(at_));
}

void TextWriter::fill(CodePoint code_point, Index count) {
    if (count == 0)
        return;
    if (width_ == 1)
        std::memset(at_, static_cast<int>(code_point), count);
    else if (width_ == 2)
        std::fill_n(reinterpret_cast<uint16_t*>(at_), count, static_cast<uint16_t>(code_point));
    else
        std::fill_n(reinterpret_cast<uint32_t*>(at_), count, code_point);
    at_ += count * width_;
}

void TextWriter::repeat(TextView text, Index count) {
    if (count == 0 || text.length == 0)
        return;
    if (text.length == 1)
        return fill(text[0], count);
    const uint8_t* start = at_;
    write(text);
    for (Index done = text.length, total = text.length * count; done < total;) {
        Index more = std::min(done, total - done);
        write(TextView{start, more, width_});
        done += more;
    }
}

}  // namespace pycore
