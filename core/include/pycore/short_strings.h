// Making strings and bytes in line. Most are so short that a call or two would cost as much as the copying.
#pragma once

#include <cstring>

#include "pycore/bytes.h"
#include "pycore/str.h"

namespace pycore {

template <size_t Size>
PYCORE_INLINE void copy_both_ends(uint8_t* to, const uint8_t* from, size_t count) {
    __builtin_memcpy(to, from, Size);
    __builtin_memcpy(to + count - Size, from + count - Size, Size);
}

// As memcpy(), but either pointer may be null if the count is 0.
PYCORE_INLINE void copy_bytes(void* target, const void* source, size_t count) {
    auto* to = static_cast<uint8_t*>(target);
    const auto* from = static_cast<const uint8_t*>(source);
    if (count > 32) {
        std::memcpy(to, from, count);
    } else if (count >= 16) {
        copy_both_ends<16>(to, from, count);
    } else if (count >= 8) {
        copy_both_ends<8>(to, from, count);
    } else if (count >= 4) {
        copy_both_ends<4>(to, from, count);
    } else if (count > 0) {
        to[count / 2] = from[count / 2];
        copy_both_ends<1>(to, from, count);
    }
}

// An exact Str or Bytes of `size` bytes in all, with only its header set.
template <class T>
PYCORE_INLINE Result<T*> allocate_string(Thread& thread, size_t size) {
    Shape& shape = *thread.builtins.shapes[static_cast<size_t>(T::builtin)];
    void* block = size <= Heap::largest_block ? thread.heap.try_allocate(Heap::size_class(size, false)) : nullptr;
    if (!block) [[unlikely]]
        return static_cast<T*>(TRY(allocate_variable(thread, shape, size)));
    *static_cast<ObjectHeader*>(block) = shape.new_header;
    return static_cast<T*>(block);
}

constexpr unsigned width_for(CodePoint largest) { return largest < 0x100 ? 1 : largest < 0x10000 ? 2 : 4; }

// Sets all that follows a new string's header, but for its characters and the zero after them.
PYCORE_INLINE Ref<Str> begin_str(Str& text, Index length, unsigned width, bool is_ascii) {
    text.spare = width | (is_ascii ? Str::ascii_bit : 0);
    text.size = length;
    text.cached_hash = -1;
    return Ref<Str>::adopt(&text);
}

// These two are to be filled in. They take any length that is not negative.
PYCORE_INLINE Result<Ref<Str>> allocate_narrow_str(Thread& thread, Index length, bool is_ascii) {
    Str* text = TRY(allocate_string<Str>(thread, sizeof(Str) + static_cast<size_t>(length) + 1));
    text->data()[length] = 0;
    return begin_str(*text, length, 1, is_ascii);
}

PYCORE_INLINE Result<Ref<Bytes>> allocate_bytes(Thread& thread, Index length) {
    Bytes* bytes = TRY(allocate_string<Bytes>(thread, sizeof(Bytes) + static_cast<size_t>(length) + 1));
    bytes->size = length;
    bytes->cached_hash = -1;
    bytes->data()[length] = 0;
    return Ref<Bytes>::adopt(bytes);
}

PYCORE_INLINE Result<Ref<Str>> make_ascii_str(Thread& thread, const void* ascii, Index length) {
    if (length <= 1)
        return length == 0 ? *thread.builtins.empty_str
                           : *thread.builtins.latin1_strs[*static_cast<const uint8_t*>(ascii)];
    Ref<Str> text = TRY(allocate_narrow_str(thread, length, true));
    copy_bytes(text->data(), ascii, length);
    return text;
}

}  // namespace pycore
