// Strings: code points in the narrowest of 1, 2 or 4 bytes that holds them all, then a zero.
// Equal strings therefore have equal bytes.
#pragma once

#include "pycore/allocation.h"

namespace pycore {

struct Str : Object {
    static constexpr Kind builtin = Kind::Str;
    // Bits of `spare`, above the width.
    static constexpr uint8_t ascii_bit = 8;
    static constexpr uint8_t interned_bit = 16;

    // Never fails: bytes that are not UTF-8 become lone surrogates, as under "surrogateescape".
    static Ref<Str> from(Thread& thread, std::string_view utf8);
    static Result<Ref<Str>> from_latin1(Thread& thread, std::string_view latin1);
    static Ref<Str> from_code_point(Thread& thread, CodePoint code_point);
    // To be filled in. `largest` must be in the same class (ASCII, 1, 2 or 4 bytes) as the real largest code point.
    static Result<Ref<Str>> uninitialized(Thread& thread, Index length, CodePoint largest);

    Index length() const { return size; }
    unsigned width() const { return spare & 7; }
    bool is_ascii() const { return (spare & ascii_bit) != 0; }
    bool is_interned() const { return (spare & interned_bit) != 0; }
    template <class Unit = uint8_t>
    Unit* data() const {
        return reinterpret_cast<Unit*>(const_cast<Str*>(this) + 1);
    }
    // The stored bytes. They are the text itself if it is ASCII.
    std::string_view bytes() const { return {data<char>(), static_cast<size_t>(size) * width()}; }
    size_t byte_size() const { return sizeof(Str) + (size + 1) * width(); }

    CodePoint operator[](Index position) const {
        if (width() == 1) [[likely]]
            return data()[position];
        return width() == 2 ? data<uint16_t>()[position] : data<uint32_t>()[position];
    }
    // Calls `visitor` with a span of the code units.
    template <class Visitor>
    decltype(auto) visit(Visitor visitor) const {
        auto count = static_cast<size_t>(size);
        if (width() == 1)
            return visitor(std::span<const uint8_t>{data(), count});
        if (width() == 2)
            return visitor(std::span<const uint16_t>{data<uint16_t>(), count});
        return visitor(std::span<const uint32_t>{data<uint32_t>(), count});
    }

    Hash hash() const { return cached_hash != -1 ? cached_hash : compute_hash(); }
    bool equals(const Str& other) const { return width() == other.width() && bytes() == other.bytes(); }
    bool equals(std::string_view ascii) const { return is_ascii() && bytes() == ascii; }
    int compare(const Str& other) const;
    // Never fails: surrogates are encoded like any other code point. For a strict encoding, see to_utf8().
    std::string utf8() const;
    Result<Ref<Str>> substring(Thread& thread, Index start, Index stop) const;  // 0 <= start <= stop <= length
    Index find(const Str& needle, Index start, Index stop) const;               // Or -1.

    Index size;
    mutable Hash cached_hash;

private:
    Hash compute_hash() const;
};

// The one exact string with this text. It leaves the table when its last reference goes.
Ref<Str> intern(Thread& thread, const Str& text);
Ref<Str> intern(Thread& thread, std::string_view utf8);
void forget_interned(Str& text);  // For the heap.

Result<Ref<Str>> concat(Thread& thread, const Str& left, const Str& right);
Result<Ref<Str>> join(Thread& thread, const Str& separator, Values parts);  // Raises if a part is not a str.
// `text += suffix`, in amortised constant time per character if `text` is the only reference.
Result<void> append(Thread& thread, Ref<Str>& text, const Str& suffix);

// Seeded once for the process, from PYTHONHASHSEED if that is given. Never -1.
Hash hash_bytes(std::string_view bytes);
void seed_hashes(uint64_t seed);

class StrBuilder {
public:
    explicit StrBuilder(Thread& thread) : thread_{thread} {}
    StrBuilder(const StrBuilder&) = delete;
    StrBuilder& operator=(const StrBuilder&) = delete;
    ~StrBuilder();

    Result<void> append(const Str& text);
    Result<void> append(const Str& text, Index start, Index stop);
    Result<void> append(std::string_view utf8);
    Result<void> append(CodePoint code_point, Index count);
    Result<void> append(CodePoint code_point) {
        if (code_point < 128 && width_ == 1 && length_ < capacity_) [[likely]] {
            data_[length_++] = static_cast<uint8_t>(code_point);
            return {};
        }
        return append(code_point, 1);
    }
    Result<void> append_repr(Value value);
    Index length() const { return length_; }
    Result<Ref<Str>> finish();  // Leaves the builder empty.

private:
    Result<void> reserve(Index extra, CodePoint largest);

    Thread& thread_;
    uint8_t* data_ = small_;
    Index length_ = 0;
    Index capacity_ = sizeof(small_);  // In code points.
    CodePoint largest_ = 127;
    unsigned width_ = 1;
    alignas(4) uint8_t small_[256];
};

}  // namespace pycore
