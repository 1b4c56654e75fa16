// A queue that grows and shrinks at both ends, with its items in a circular array.
#pragma once

#include "pycore/heap.h"

namespace pycore {

class Ring {
public:
    Ring() = default;
    Ring(const Ring&) = delete;
    Ring& operator=(const Ring&) = delete;
    ~Ring() { clear(); }

    void trace(Tracer& tracer);
    void clear();

    Index length() const { return size_; }
    size_t storage_size() const { return capacity_ * sizeof(Owned); }
    Owned& operator[](Index position) const { return items_[(head_ + position) & (capacity_ - 1)]; }

    Result<void> reserve(Thread& thread, Index total) {
        return total > capacity_ ? move_to(thread, total) : Result<void>{};
    }
    PYCORE_INLINE Result<void> push_back(Thread& thread, Owned item) {
        TRY(reserve(thread, size_ + 1));
        new (&(*this)[size_++]) Owned{std::move(item)};
        return {};
    }
    PYCORE_INLINE Result<void> push_front(Thread& thread, Owned item) {
        TRY(reserve(thread, size_ + 1));
        ++size_;
        --head_;
        new (&(*this)[0]) Owned{std::move(item)};
        return {};
    }

    // The ring must not be empty.
    PYCORE_INLINE Owned pop_back(Thread& thread) { return take(thread, (*this)[size_ - 1]); }
    PYCORE_INLINE Owned pop_front(Thread& thread) {
        ++head_;
        return take(thread, (*this)[-1]);
    }

    // These move the items on whichever side has fewer.
    Result<void> insert(Thread& thread, Index position, Owned item);
    Owned remove_at(Thread& thread, Index position);
    void rotate_right(Index count);

private:
    static constexpr Index always_kept = 256;

    PYCORE_INLINE Owned take(Thread& thread, Owned& place) {
        Owned item = std::move(place);
        if (--size_ < capacity_ / 8 && capacity_ > always_kept) [[unlikely]]
            shrink(thread);
        return item;
    }
    Result<void> move_to(Thread& thread, Index least_capacity);
    void shrink(Thread& thread);
    template <class Dispose>
    void dispose_items(Dispose dispose);

    Owned* items_ = nullptr;
    Index capacity_ = 0;  // Zero or a power of two.
    Index head_ = 0;      // Not reduced modulo the capacity.
    Index size_ = 0;
};

}  // namespace pycore
