// The items of a memoryview: one value in a native format of the struct module.
#pragma once

#include "pycore/bytes.h"

namespace pycore::builtins {

struct ItemFormat {
    enum class Class : uint8_t { Unknown, Signed, Unsigned, Float, Bool, Character };
    using Packed = uint64_t;  // Its first `size` bytes are the item.

    static ItemFormat parse(std::string_view format);

    bool is_known() const { return kind != Class::Unknown; }
    bool is_byte() const { return size == 1 && kind != Class::Bool; }
    Result<Owned> unpack(Thread& thread, const char* item) const;
    Result<Packed> pack(Thread& thread, Value value) const;  // May run Python code.

    char letter = 0;
    Class kind = Class::Unknown;
    uint8_t size = 0;
};

}  // namespace pycore::builtins
