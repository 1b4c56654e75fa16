// Lets a dialect run the builtins plugin's `%` and str.format() with conversions of its own.
#pragma once

#include "pycore/str.h"

namespace pycore {

// One object serves one call. It is not asked about small ints and exact ASCII strs where they need no conversion.
class TextRules {
public:
    virtual Result<Ref<Str>> text_of(Value value, CodePoint conversion) = 0;  // For 's', 'r' and 'c'.
    virtual Result<Ref<Str>> field_of(Value value, Ref<Str> specification) = 0;
    virtual Result<Ref<Str>> key_of(Ref<Str> name) = 0;
    virtual Result<Owned> int_of(Value value, CodePoint conversion) = 0;
    virtual Result<double> real_of(Value value) = 0;

    bool marks_octal_with_zero = false;  // %#o gives 017, not 0o17.
    bool has_ascii_conversion = true;    // %a and !a.

protected:
    ~TextRules() = default;
};

// What offers_of() gives under this name.
struct Formatters {
    static constexpr std::string_view interface = "formatters";

    Result<Ref<Str>> (*percent)(Thread&, const Str& format, Value operand, TextRules&);
    Result<Ref<Str>> (*braces)(Thread&, const Str& format, Args, TextRules&);
};

}  // namespace pycore
