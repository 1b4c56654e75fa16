#include <algorithm>

#include "pycore/semantics.h"
#include "pycore/short_strings.h"
#include "text/singletons.h"
#include "text/utf8.h"

namespace pycore {
namespace {

constexpr Index max_length = INT64_MAX / 8;

PYCORE_INLINE void terminate(Str& text, Index length) {
    text.size = length;
    text.cached_hash = -1;
    TextWriter{text.data() + length * text.width(), text.width()}.write(CodePoint{0});
}

PYCORE_INLINE Result<Ref<Str>> allocate_str(Thread& thread, Index length, CodePoint largest) {
    unsigned width = width_for(largest);
    Str* text = TRY(allocate_string<Str>(thread, sizeof(Str) + (length + 1) * width));
    if (const Type* wide = width > 1 ? thread.state<Semantics>().wide_str : nullptr)
        static_cast<ObjectHeader&>(*text) = {1, Kind::Str,           Kind::Native, text->ObjectHeader::flags,
                                             0, wide->instance_shape};
    text->spare = static_cast<uint8_t>(width | (largest < 0x80 ? Str::ascii_bit : 0));
    terminate(*text, length);
    return Ref<Str>::adopt(text);
}

// Gives the position after what it wrote.
PYCORE_INLINE Index write_at(Str& text, Index position, const Str& part) {
    Index length = part.length();
    if (text.width() == 1) [[likely]]
        copy_bytes(text.data() + position, part.data(), length);
    else
        TextWriter{text.data() + position * text.width(), text.width()}.write(part);
    return position + length;
}

// A word out of wide text is too short for vector loops to pay.
constexpr Index short_length = 16;

Result<Ref<Str>> make_short_str(Thread& thread, const uint16_t* units, Index length) {
    CodePoint bits = 0;
#pragma clang loop unroll(disable) vectorize(disable)
    for (Index position = 0; position < length; ++position)
        bits |= units[position];
    if (length <= 1)
        return length == 0 ? Ref<Str>{*thread.builtins.empty_str} : Str::from_code_point(thread, bits);
    Ref<Str> text = TRY(allocate_str(thread, length, bits));
    TextWriter writer{*text};
#pragma clang loop unroll(disable) vectorize(disable)
    for (Index position = 0; position < length; ++position)
        writer.write(CodePoint{units[position]});
    return text;
}

// For callers that cannot fail, and whose strings are no larger than memory that they already hold.
Ref<Str> must_succeed(Result<Ref<Str>> text) {
    if (text.failed())
        std::abort();
    return std::move(text).take();
}

}  // namespace

void create_text_singletons(Thread& thread) {
    thread.builtins.empty_str = intern(thread, *must_succeed(allocate_str(thread, 0, 0))).leak();
    for (CodePoint code_point = 0; code_point < 256; ++code_point) {
        Ref<Str> text = must_succeed(allocate_str(thread, 1, code_point));
        TextWriter{*text}.write(code_point);
        thread.builtins.latin1_strs[code_point] = intern(thread, *text).leak();
    }
}

Result<Ref<Str>> Str::uninitialized(Thread& thread, Index length, CodePoint largest) {
    if (length == 0)
        return *thread.builtins.empty_str;
    if (length > max_length) [[unlikely]]
        return thread.raise(Exc::MemoryError);
    return allocate_str(thread, length, largest);
}

Ref<Str> Str::from_code_point(Thread& thread, CodePoint code_point) {
    if (code_point < 256) [[likely]]
        return *thread.builtins.latin1_strs[code_point];
    Ref<Str> text = must_succeed(allocate_str(thread, 1, code_point));
    TextWriter{*text}.write(code_point);
    return text;
}

Result<Ref<Str>> make_str(Thread& thread, TextView text) {
    if (text.width == 1 && (text.is_ascii || is_all_ascii({text.units<char>(), static_cast<size_t>(text.length)})))
        [[likely]]
        return make_ascii_str(thread, text.data, text.length);
    if (text.length <= 1)
        return text.length == 0 ? Ref<Str>{*thread.builtins.empty_str} : Str::from_code_point(thread, text[0]);
    Ref<Str> copy = TRY(allocate_str(thread, text.length, text.width == 1 ? 0xff : text.lowest_ceiling()));
    TextWriter{*copy}.write(text);
    return copy;
}

Ref<Str> Str::from(Thread& thread, std::string_view utf8) {
    if (is_all_ascii(utf8)) [[likely]]
        return must_succeed(make_ascii_str(thread, utf8.data(), static_cast<Index>(utf8.size())));
    if (thread.type(Kind::Str).has(HoldsBytes))
        return must_succeed(make_str(thread, utf8));
    if (Utf8Run run = measure_utf8(utf8); run.size == utf8.size())
        return must_succeed(str_from_run(thread, utf8, run));
    StrBuilder builder{thread};
    return must_succeed(builder.append(utf8).ok() ? builder.finish() : Raised{});
}

Result<Ref<Str>> Str::from_latin1(Thread& thread, std::string_view latin1) { return make_str(thread, latin1); }

Result<Ref<Str>> Str::substring(Thread& thread, Index start, Index stop) const {
    if (stop - start == size && exact_kind == Kind::Str)
        return *this;
    if (is_ascii()) [[likely]]
        return make_ascii_str(thread, data() + start, stop - start);
    if (stop - start <= short_length && width() == 2)
        return make_short_str(thread, data<uint16_t>() + start, stop - start);
    return make_str(thread, TextView{*this}.slice(start, stop));
}

int Str::compare(const Str& other) const {
    Index common = std::min(size, other.size);
    if (width() == 1 && other.width() == 1) [[likely]] {
        // The terminating zero of an empty string orders it rightly too.
        if (int difference = *data() - *other.data())
            return difference;
        if (int difference = std::memcmp(data(), other.data(), common))
            return difference;
    } else {
        constexpr Index stride = 32;
        Index position = 0;
        auto is_same_run = [&] {
            return std::memcmp(data() + position * width(), other.data() + position * width(), stride * width()) == 0;
        };
        while (width() == other.width() && position + stride <= common && is_same_run())
            position += stride;
        for (; position < common; ++position) {
            if ((*this)[position] != other[position])
                return (*this)[position] < other[position] ? -1 : 1;
        }
    }
    return (size > other.size) - (size < other.size);
}

std::string Str::utf8() const {
    if (is_ascii() || holds_bytes(*this))
        return std::string{bytes()};
    std::string encoded(utf8_size(*this), '\0');
    write_utf8(encoded.data(), *this);
    return encoded;
}

Result<Ref<Str>> concat(Thread& thread, const Str& left, const Str& right) {
    if (left.length() == 0)
        return right.substring(thread, 0, right.length());
    if (right.length() == 0)
        return left.substring(thread, 0, left.length());
    TextView first = left, second = right;
    Ref<Str> both =
        TRY(allocate_str(thread, first.length + second.length, std::max(first.ceiling(), second.ceiling())));
    write_at(*both, write_at(*both, 0, left), right);
    return both;
}

Result<Ref<Str>> join(Thread& thread, const Str& separator, Values parts) {
    if (parts.size() == 1 && parts[0].is_exact<Str>())
        return parts[0].as<Str>();
    TextView between = separator;
    __int128 length = 0;
    CodePoint ceiling = 0x7f;
    if (parts.size() > 1) {
        length = __int128{between.length} * (parts.size() - 1);
        ceiling = between.ceiling();
    }
    for (const Value& part : parts) {
        if (!part.is<Str>()) [[unlikely]]
            return thread.raise(Exc::TypeError, "sequence item {}: expected str instance, {} found",
                                &part - parts.data(), TypeName{part});
        const Str& text = part.as<Str>();
        length += text.length();
        if (!text.is_ascii())
            ceiling = std::max(ceiling, TextView{text}.ceiling());
    }
    if (length > INT64_MAX)
        return thread.raise(Exc::OverflowError, "join() result is too long for a Python string");
    Ref<Str> joined =
        TRY(ceiling == 0x7f && length > 0 ? allocate_narrow_str(thread, static_cast<Index>(length), true)
                                          : Str::uninitialized(thread, static_cast<Index>(length), ceiling));
    Index written = 0;
    for (const Value& part : parts) {
        if (between.length != 0 && &part != parts.data())
            written = write_at(*joined, written, separator);
        written = write_at(*joined, written, part.as<Str>());
    }
    return joined;
}

Result<void> append(Thread& thread, Ref<Str>& text, const Str& suffix) {
    bool can_grow = text->refcount == 1 && text->exact_kind == Kind::Str && !text->is_interned() &&
                    suffix.width() <= text->width() && text.get() != &suffix;
    if (!can_grow) {
        text = TRY(concat(thread, *text, suffix));
        return {};
    }
    Index length = text->length();
    size_t size = text->byte_size();
    auto* grown = static_cast<Str*>(TRY(resize_variable(thread, *text, size, size + suffix.length() * text->width())));
    text.leak();
    text = Ref<Str>::adopt(grown);
    terminate(*grown, write_at(*grown, length, suffix));
    if (!suffix.is_ascii())
        grown->spare &= ~Str::ascii_bit;
    return {};
}

}  // namespace pycore
