#include "strided.h"

#include <cstring>

namespace pycore::builtins {
namespace {

// The dimension that varies the `rank`th fastest.
int dimension_at(const Buffer& buffer, Order order, int rank) {
    return order == Order::C ? buffer.dimensions - 1 - rank : rank;
}

}  // namespace

bool is_contiguous(const Buffer& buffer, Order order) {
    if (!buffer.strides)
        return order == Order::C || buffer.dimensions <= 1;
    if (buffer.size == 0 && buffer.dimensions > 1)
        return true;
    Index expected = buffer.item_size;
    for (int rank = 0; rank < buffer.dimensions; ++rank) {
        int dimension = dimension_at(buffer, order, rank);
        if (buffer.shape[dimension] != 1 && buffer.strides[dimension] != expected)
            return false;
        expected *= buffer.shape[dimension];
    }
    return true;
}

char* ItemCursor::next() {
    if (remaining_ == 0)
        return nullptr;
    --remaining_;
    char* item = buffer_.data + offset_;
    for (int rank = 0; rank < buffer_.dimensions; ++rank) {
        int dimension = dimension_at(buffer_, order_, rank);
        if (++indices_[dimension] < buffer_.shape[dimension]) {
            offset_ += buffer_.strides[dimension];
            break;
        }
        offset_ -= buffer_.strides[dimension] * (buffer_.shape[dimension] - 1);
        indices_[dimension] = 0;
    }
    return item;
}

Result<Ref<Bytes>> gather(Thread& thread, const Buffer& buffer, Order order) {
    if (is_contiguous(buffer, order))
        return Bytes::from(thread, buffer.view());
    Ref<Bytes> bytes = TRY(Bytes::uninitialized(thread, buffer.size));
    char* out = bytes->data();
    for (ItemCursor cursor{buffer, order}; const char* item = cursor.next(); out += buffer.item_size)
        std::memcpy(out, item, buffer.item_size);
    return bytes;
}

}  // namespace pycore::builtins
