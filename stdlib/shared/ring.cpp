#include "ring.h"

#include <algorithm>
#include <bit>

#include "pycore/thread.h"

namespace pycore {

// Empties the ring before it gives up any item, since a finalizer may use the ring.
template <class Dispose>
void Ring::dispose_items(Dispose dispose) {
    Owned* items = std::exchange(items_, nullptr);
    Index capacity = std::exchange(capacity_, 0);
    for (Index at = head_, end = head_ + std::exchange(size_, 0); at < end; ++at)
        dispose(items[at & (capacity - 1)]);
    if (items)
        free_storage(items, capacity * sizeof(Owned));
}

void Ring::clear() {
    dispose_items([](Owned& item) { release(item.get()); });
}

void Ring::trace(Tracer& tracer) {
    if (tracer.clearing)
        return dispose_items([&](Owned& item) { tracer(item); });
    for (Index at = 0; at < size_; ++at)
        tracer((*this)[at]);
}

Result<void> Ring::move_to(Thread& thread, Index least_capacity) {
    if (least_capacity > INT64_MAX / Index{sizeof(Owned)} / 2)
        return thread.raise(Exc::MemoryError);
    size_t capacity = std::bit_ceil(std::max<size_t>(least_capacity, 8));
    auto* items = static_cast<Owned*>(TRY(allocate_storage(thread, capacity * sizeof(Owned))));
    for (Index at = 0; at < size_; ++at)
        new (items + at) Owned{std::move((*this)[at])};
    if (items_)
        free_storage(items_, storage_size());
    items_ = items;
    capacity_ = static_cast<Index>(capacity);
    head_ = 0;
    return {};
}

void Ring::shrink(Thread& thread) {
    if (move_to(thread, capacity_ / 4).failed())
        thread.catch_exception(Exc::MemoryError);
}

Result<void> Ring::insert(Thread& thread, Index position, Owned item) {
    bool is_near_front = position < size_ / 2;
    TRY(is_near_front ? push_front(thread, std::move(item)) : push_back(thread, std::move(item)));
    Index step = is_near_front ? 1 : -1;
    for (Index at = is_near_front ? 0 : size_ - 1; at != position; at += step)
        std::swap<Value>((*this)[at], (*this)[at + step]);
    return {};
}

Owned Ring::remove_at(Thread& thread, Index position) {
    bool is_near_front = position < size_ / 2;
    Index step = is_near_front ? -1 : 1;
    for (Index end = is_near_front ? 0 : size_ - 1; position != end; position += step)
        std::swap<Value>((*this)[position], (*this)[position + step]);
    return is_near_front ? pop_front(thread) : pop_back(thread);
}

void Ring::rotate_right(Index count) {
    if (size_ < 2)
        return;
    count %= size_;
    if (std::abs(count) > size_ / 2)
        count += count > 0 ? -size_ : size_;
    // In a full ring both places are the same one.
    auto move_item = [&](Index from, Index to) { new (&(*this)[to]) Owned{Owned::adopt((*this)[from].get())}; };
    for (; count > 0; --count, --head_)
        move_item(size_ - 1, -1);
    for (; count < 0; ++count, ++head_)
        move_item(0, size_);
}

}  // namespace pycore
