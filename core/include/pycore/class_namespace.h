// Caches hear only of changes that go through a class, so programs must never hold a class's own dict.
#pragma once

#include "pycore/dict.h"

namespace pycore {

inline constexpr uint8_t class_namespace_bit = 0x40;  // Of a dict's ObjectHeader::spare.

// The value itself, or a copy if it is a class's dict.
inline Result<Owned> safe_to_expose(Thread& thread, Value value) {
    if (value.is<Dict>() && (value.object().spare & class_namespace_bit))
        return value.as<Dict>().copy(thread);
    return value;
}

}  // namespace pycore
