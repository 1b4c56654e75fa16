#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "heap/pages.h"
#include "pycore/operations.h"
#include "pycore/short_strings.h"
#include "text/utf8.h"

namespace pycore {

// Storage from malloc leaves room for a Str's header and its final zero, so that a long result needs no copy.
static Str* storage_of(uint8_t* data) { return reinterpret_cast<Str*>(data) - 1; }

StrBuilder::~StrBuilder() {
    if (data_ != small_)
        std::free(storage_of(data_));
}

Result<void> StrBuilder::reserve(Index extra, CodePoint largest) {
    largest = std::max(largest, largest_);
    unsigned width = width_for(largest);
    if (width != width_ || extra > capacity_ - length_) [[unlikely]] {
        if (extra > INT64_MAX / 16 - length_)
            return thread_.raise(Exc::MemoryError);
        Index capacity = std::max(length_ + extra + 64, 2 * length_);  // Short pieces often follow a long one.
        bool keeps_units = width == width_ && data_ != small_;
        void* memory = std::realloc(keeps_units ? storage_of(data_) : nullptr, sizeof(Str) + (capacity + 1) * width);
        if (!memory)
            return thread_.raise(Exc::MemoryError);
        uint8_t* storage = static_cast<Str*>(memory)->data();
        if (!keeps_units) {
            TextWriter{storage, width}.write(TextView{data_, length_, width_});
            if (data_ != small_)
                std::free(storage_of(data_));
        }
        data_ = storage;
        capacity_ = capacity;
        width_ = width;
    }
    largest_ = largest;
    return {};
}

Result<void> StrBuilder::append(const Str& text) { return append(text, 0, text.length()); }

Result<void> StrBuilder::append(const Str& text, Index start, Index stop) {
    if (Index count = stop - start; text.is_ascii() && width_ == 1 && count <= capacity_ - length_) [[likely]] {
        copy_bytes(data_ + std::exchange(length_, length_ + count), text.data() + start, count);
        return {};
    }
    if (Index count = stop - start; text.is_ascii() && width_ == 2 && count <= capacity_ - length_) {
        std::copy_n(text.data() + start, count,
                    reinterpret_cast<uint16_t*>(data_) + std::exchange(length_, length_ + count));
        return {};
    }
    TextView part = TextView{text}.slice(start, stop);
    CodePoint ceiling = part.ceiling();
    if (ceiling > largest_ && part.length < text.length())
        ceiling = part.lowest_ceiling();
    TRY(reserve(part.length, ceiling));
    TextWriter{data_ + length_ * width_, width_}.write(part);
    length_ += part.length;
    return {};
}

Result<void> StrBuilder::append(std::string_view utf8) {
    if (auto count = static_cast<Index>(utf8.size()); width_ <= 2 && count <= capacity_ - length_ && is_all_ascii(utf8))
        [[likely]] {
        Index at = std::exchange(length_, length_ + count);
        if (width_ == 1)
            copy_bytes(data_ + at, utf8.data(), count);
        else
            std::copy_n(utf8.data(), count, reinterpret_cast<uint16_t*>(data_) + at);
        return {};
    }
    if (thread_.type(Kind::Str).has(HoldsBytes))
        return append(*TRY(make_str(thread_, utf8)));
    for (;;) {
        Utf8Run run = measure_utf8(utf8);
        TRY(reserve(run.length, run.ceiling));
        TextWriter writer{data_ + length_ * width_, width_};
        if (run.ceiling == 0x7f)
            writer.write(utf8.substr(0, run.size));
        else
            read_utf8(utf8.substr(0, run.size), writer);
        length_ += run.length;
        if (run.size == utf8.size()) [[likely]]
            return {};
        TRY(append(escaped_byte(utf8[run.size]), 1));
        utf8.remove_prefix(run.size + 1);
    }
}

Result<void> StrBuilder::append(CodePoint code_point, Index count) {
    if (count <= 0)
        return {};
    if (code_point > largest_ || count > capacity_ - length_)
        TRY(reserve(count, code_point));
    TextWriter writer{data_ + length_ * width_, width_};
    if (count == 1)
        writer.write(code_point);
    else
        writer.fill(code_point, count);
    length_ += count;
    return {};
}

Result<void> StrBuilder::append_repr(Value value) {
    if (constexpr Index longest = 20; value.is_small_int() && width_ == 1) {
        TRY(reserve(longest, '9'));
        auto* start = reinterpret_cast<char*>(data_);
        length_ = std::to_chars(start + length_, start + length_ + longest, value.as_small_int()).ptr - start;
        return {};
    }
    return append(*TRY(repr(thread_, value)));
}

Result<Ref<Str>> StrBuilder::finish() {
    if (constexpr Index long_text = 1024; length_ >= long_text && data_ != small_) {
        CodePoint ceiling = largest_ < 0x80 ? 0x7f : TextView{data_, length_, width_}.lowest_ceiling();
        if (width_ == width_for(ceiling) && (ceiling == 0x7f || !thread_.type(Kind::Str).has(HoldsBytes))) {
            Shape& shape = *thread_.builtins.shapes[static_cast<size_t>(Kind::Str)];
            bool has_much_to_spare = capacity_ - length_ > length_ / 8;
            std::fill_n(data_ + length_ * width_, width_, 0);
            Object& object = adopt_large(thread_, shape, storage_of(std::exchange(data_, small_)),
                                         sizeof(Str) + (length_ + 1) * width_, has_much_to_spare);
            capacity_ = sizeof(small_);
            largest_ = 0x7f;
            return begin_str(static_cast<Str&>(object), std::exchange(length_, 0), std::exchange(width_, 1),
                             ceiling == 0x7f);
        }
    }
    if (largest_ < 0x80) [[likely]]
        return make_ascii_str(thread_, data_, std::exchange(length_, 0));
    TextView text{data_, std::exchange(length_, 0), width_};
    largest_ = 0x7f;
    capacity_ *= std::exchange(width_, 1);
    return make_str(thread_, text);
}

}  // namespace pycore
