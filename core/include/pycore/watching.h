// A tier may watch an object, to hear when what it assumed of it stops being true.
//
//   Type                     its attributes, or those of its bases, change
//   Dict                     a key is added or removed, or the entries move
//   Function                 its code or defaults are replaced
//   Code                     a local of one of its frames is written through f_locals
//   those, natives, modules  it is about to be freed
#pragma once

#include "pycore/value.h"

namespace pycore {

inline constexpr uint8_t watched_bit = 0x80;  // Of ObjectHeader::spare.

inline void watch(Object& object) { object.spare |= watched_bit; }
inline bool is_watched(const Object& object) { return (object.spare & watched_bit) != 0; }

[[gnu::cold]] void tell_watcher(Object& object, bool is_dying);

// Runs no Python code.
PYCORE_INLINE void note_change(Object& object) {
    if (is_watched(object)) [[unlikely]]
        tell_watcher(object, false);
}

}  // namespace pycore
