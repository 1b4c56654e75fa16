// __buffer__ and __release_buffer__, which speak of memoryviews where the slots speak of Buffers.
#pragma once

#include "pycore/bytes.h"

namespace pycore {

// The get_buffer slot of a class that defines __buffer__.
Result<void> get_buffer_of_class(Thread& thread, Value self, Buffer& view, int flags);
// The release_buffer slot of a class that defines __release_buffer__ over a native exporter.
void release_buffer_of_class(Value self, Buffer& view);
// A native type's __buffer__ and __release_buffer__.
Result<Owned> view_through_slot(Thread& thread, Value self, decltype(Slots::get_buffer) slot, int flags);
Result<void> release_view(Thread& thread, Value self, Value view);

}  // namespace pycore
