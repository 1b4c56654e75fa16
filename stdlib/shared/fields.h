// The syntax of str.format(): literal text, and fields of the form {name.attribute[key]!conversion:specification}.
// https://docs.python.org/3.13/library/string.html#format-string-syntax
#pragma once

#include "pycore/str.h"

namespace pycore::builtins {

// A stretch of a string, which is consumed from the front.
struct Cursor {
    // Up to this many are quicker to append one by one.
    static constexpr Index few_characters = 8;

    Cursor() = default;
    Cursor(const Str& whole) : text{&whole}, stop{whole.length()} {}
    Cursor(const Str& whole, Index first, Index last) : text{&whole}, start{first}, stop{last} {}

    Index length() const { return stop - start; }
    bool is_empty() const { return start == stop; }
    CodePoint peek() const { return start < stop ? (*text)[start] : 0; }
    CodePoint take() { return (*text)[start++]; }
    bool skip(CodePoint expected) {
        bool found = peek() == expected;
        start += found;
        return found;
    }
    void skip_until(CodePoint first, CodePoint second) {
        start = text->visit([&](auto units) {
            Index at = start;
            while (at < stop && units[at] != first && units[at] != second)
                ++at;
            return at;
        });
    }
    // Takes a run of decimal digits. Gives -1 if there is none.
    Result<Index> take_number(Thread& thread) {
        bool may_be_digit = peek() >= 128 || (peek() >= '0' && peek() <= '9');
        return may_be_digit ? take_digits(thread) : Result<Index>{-1};
    }
    Result<Index> take_digits(Thread& thread);
    // The number that the whole stretch spells, or -1.
    Result<Index> as_number(Thread& thread) const;
    Result<Ref<Str>> to_str(Thread& thread) const { return text->substring(thread, start, stop); }

    Result<void> append_to(StrBuilder& output) const {
        if (length() > few_characters)
            return output.append(*text, start, stop);
        for (Index at = start; at < stop; ++at)
            TRY(output.append((*text)[at]));
        return {};
    }

    const Str* text = nullptr;
    Index start = 0;
    Index stop = 0;
};

// Literal text and the field that follows it, if one does.
struct Markup {
    Cursor literal;
    bool has_field = false;
    Cursor name;
    CodePoint conversion = 0;
    Cursor spec;
    bool spec_has_fields = false;
};
Result<void> take_markup(Thread& thread, Cursor& format, Markup& markup);

// A field's name is the argument's, then any number of accessors.
Cursor take_argument_name(Cursor& name);
struct Accessor {
    bool is_attribute = false;
    Owned key;  // A str, or in brackets an int.
};
Result<Accessor> take_accessor(Thread& thread, Cursor& name);

}  // namespace pycore::builtins
