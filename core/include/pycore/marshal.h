// The marshal format. Data is written as CPython writes it; code objects are pycore's own, and carry a fingerprint of
// the variant that made them and a checksum.
#pragma once

#include "pycore/bytes.h"

namespace pycore {

inline constexpr int marshal_version = 4;

Result<Ref<Bytes>> marshal(Thread& thread, Value value, int version = marshal_version, bool allows_code = true);
// Sets `consumed`, if given, to the number of bytes that were read.
Result<Owned> unmarshal(Thread& thread, std::string_view bytes, bool allows_code = true, size_t* consumed = nullptr);
// Reads exactly one value's bytes from a binary file.
Result<Owned> unmarshal_file(Thread& thread, Value file, bool allows_code = true);

}  // namespace pycore
