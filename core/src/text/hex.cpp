#include "pycore/hex.h"

#include <cstdlib>

#include "pycore/bytes.h"
#include "pycore/operations.h"
#include "pycore/text_view.h"

namespace pycore {

Result<HexGrouping> HexGrouping::of(Thread& thread, Value separator, int size, CodePoint highest_separator) {
    if (!separator)
        return HexGrouping{};
    bool is_string = separator.is<Str>() || separator.is<Bytes>();
    TextView text = !is_string            ? TextView{}
                    : separator.is<Str>() ? TextView{separator.as<Str>()}
                                          : separator.as<Bytes>().view();
    if ((is_string ? text.length : TRY(length(thread, separator))) != 1)
        return thread.raise(Exc::ValueError, "sep must be length 1.");
    if (!is_string)
        return thread.raise(Exc::TypeError, "sep must be str or bytes.");
    if (text[0] > highest_separator)
        return thread.raise(Exc::ValueError, "sep must be ASCII.");
    return HexGrouping{static_cast<uint8_t>(text[0]), size};
}

void write_hex(char* out, std::string_view bytes) {
    using Block [[gnu::vector_size(16)]] = int8_t;
    auto digits = [](Block values) -> Block { return values + '0' + ((values > 9) & ('a' - '0' - 10)); };
    for (Block block; bytes.size() >= sizeof(Block); bytes.remove_prefix(sizeof(Block)), out += 2 * sizeof(Block)) {
        std::memcpy(&block, bytes.data(), sizeof(Block));
        Block high = digits(block >> 4 & 15), low = digits(block & 15);
        Block pairs[] = {
            __builtin_shufflevector(high, low, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23),
            __builtin_shufflevector(high, low, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)};
        std::memcpy(out, pairs, sizeof(pairs));
    }
    for (uint8_t byte : bytes) {
        *out++ = hex_digits[byte >> 4];
        *out++ = hex_digits[byte & 15];
    }
}

Result<Ref<Str>> to_hex(Thread& thread, std::string_view bytes, HexGrouping grouping) {
    auto count = static_cast<Index>(bytes.size());
    Index group = grouping.size == 0 ? INT64_MAX : std::abs(Index{grouping.size});
    Index separators = count <= group ? 0 : (count - 1) / group;
    Ref<Str> text = TRY(Str::uninitialized(thread, 2 * count + separators, separators ? grouping.separator : 0));
    uint8_t* out = text->data();
    if (separators == 0) {
        write_hex(text->data<char>(), bytes);
        return text;
    }
    Index left_in_group = grouping.size > 0 ? count - separators * group : group;
    for (uint8_t byte : bytes) {
        if (left_in_group-- == 0) {
            *out++ = grouping.separator;
            left_in_group = group - 1;
        }
        *out++ = hex_digits[byte >> 4];
        *out++ = hex_digits[byte & 15];
    }
    return text;
}

}  // namespace pycore
