// Walking the items of a buffer that may have gaps, or several dimensions.
#pragma once

#include "pycore/bytes.h"

namespace pycore::builtins {

inline constexpr int max_dimensions = 64;

enum class Order : uint8_t { C, Fortran };  // The last index varies fastest, or the first does.

bool is_contiguous(const Buffer& buffer, Order order);

// Gives the address of each item in turn. The buffer must have a shape and strides.
class ItemCursor {
public:
    explicit ItemCursor(const Buffer& buffer, Order order = Order::C)
        : buffer_{buffer}, order_{order}, remaining_{buffer.size > 0 ? buffer.size / buffer.item_size : 0} {}

    char* next();  // Null at the end.

private:
    const Buffer& buffer_;
    Order order_;
    Index remaining_;
    Index offset_ = 0;
    Index indices_[max_dimensions]{};
};

// A copy of the items, side by side.
Result<Ref<Bytes>> gather(Thread& thread, const Buffer& buffer, Order order = Order::C);

}  // namespace pycore::builtins
