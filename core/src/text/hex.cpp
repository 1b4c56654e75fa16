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

Result<Ref<Str>> to_hex(Thread& thread, std::string_view bytes, HexGrouping grouping) {
    auto count = static_cast<Index>(bytes.size());
    Index group = grouping.size == 0 ? INT64_MAX : std::abs(Index{grouping.size});
    Index separators = count <= group ? 0 : (count - 1) / group;
    Ref<Str> text = TRY(Str::uninitialized(thread, 2 * count + separators, separators ? grouping.separator : 0));
    uint8_t* out = text->data();
    if (separators == 0) {
        // By arithmetic, which becomes vector code.
        auto digit = [](uint8_t value) -> uint8_t { return value + (value < 10 ? '0' : 'a' - 10); };
        for (uint8_t byte : bytes) {
            uint16_t pair = digit(byte >> 4) | digit(byte & 15) << 8;
            std::memcpy(std::exchange(out, out + 2), &pair, 2);
        }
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
