// Hashes that are the same in every process, for caches and checksums.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pycore {

uint64_t stable_hash(std::string_view bytes, uint64_t seed = 0);

// The linker's build ID of a shared library. For any other file, or a library without one, its whole contents.
std::string build_identity(const std::string& path);

// Whether a file starts as a shared library but is shorter than its header says. Loading it would fault.
bool is_truncated_library(const std::string& path);

}  // namespace pycore
