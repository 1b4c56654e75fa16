#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace pycore::jit {

// offsetof() for layouts that have base classes. In the Itanium ABI a pointer to a member is its offset.
template <class Layout, class Member>
int32_t offset_of(Member Layout::* member) {
    return static_cast<int32_t>(std::bit_cast<ptrdiff_t>(member));
}

}  // namespace pycore::jit
