// The one place that uses Boost.DLL. It is built with C++ exceptions, and lets none out.
#pragma once

#include <string>

namespace pycore {

struct EntryPoint {
    void* address = nullptr;  // Null if the library lacks the symbol, or cannot be loaded.
    std::string load_error;   // The system's words, if it cannot be loaded.
};

// The library stays loaded for good, since objects may point into it until the process ends.
// With `binds_now`, an undefined symbol is a load error and not a crash at its first call.
EntryPoint load_entry_point(const std::string& path, const char* symbol, bool binds_now) noexcept;

}  // namespace pycore
