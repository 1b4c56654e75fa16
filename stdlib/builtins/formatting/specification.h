// The format specification mini-language: [[fill]align][sign][z][#][0][width][grouping][.precision][type].
// https://docs.python.org/3.13/library/string.html#format-specification-mini-language
#pragma once

#include "../../shared/fields.h"
#include "pycore/arithmetic.h"

namespace pycore::builtins {

struct Specification {
    CodePoint fill = ' ';
    char align = '>';
    char sign = 0;
    bool drops_negative_zero = false;
    bool alternate = false;
    char separator = 0;
    Index width = -1;
    Index precision = -1;
    CodePoint type = 0;
};

// Each appends the value as the specification says.
Result<void> append_text(StrBuilder& output, const Str& text, const Specification& spec);
Result<void> append_int(Thread& thread, StrBuilder& output, Value number, const Specification& spec,
                        Index least_digits = 0);
Result<void> append_real(Thread& thread, StrBuilder& output, double number, const Specification& spec);

Result<void> append_plainly(Thread& thread, StrBuilder& output, Value value);  // Appends str(value).
// Appends format(value, spec), with no method call or temporary string for an exact str, int or float.
Result<void> append_formatted(Thread& thread, StrBuilder& output, Value value, Cursor spec);
// format(text, spec) for an exact str: the text itself, unless it must be padded or cut.
Result<Ref<Str>> formatted_text(Thread& thread, const Str& text, const Cursor& given);

// A character for a message: itself if it is visible ASCII, else an escape.
std::string show_code(CodePoint code);

}  // namespace pycore::builtins
