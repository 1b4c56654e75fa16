// A struct format, compiled into the place and kind of each field.
#pragma once

#include "pycore/api.h"

namespace pycore::structs {

Type& struct_error(Thread& thread);

class Format {
public:
    static Result<Format> compile(Thread& thread, std::string_view text);

    Index size() const { return size_; }
    Index value_count() const { return value_count_; }
    // Each takes size() bytes. There must be value_count() values.
    Result<void> pack(Thread& thread, Values values, char* bytes) const;
    Result<Ref<Tuple>> unpack(Thread& thread, const char* bytes) const;

    enum class Meaning : uint8_t { Padding, Signed, Unsigned, Pointer, Bool, Char, Float, Bytes, PascalBytes };

    // `count` fields in a row.
    struct Run {
        char code;
        Meaning meaning;
        bool is_big_endian;
        bool is_native;
        Index offset;
        Index size;
        Index count;
    };

private:
    std::vector<Run> runs_;
    Index size_ = 0;
    Index value_count_ = 0;
};

}  // namespace pycore::structs
