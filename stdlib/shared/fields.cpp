#include "fields.h"

#include "pycore/number.h"
#include "pycore/unicode.h"

namespace pycore::builtins {
namespace {

// Takes the name, and gives the character that ended it, or zero at the end of the text.
Result<CodePoint> take_field_name(Thread& thread, Cursor& format, Cursor& name) {
    name = format;
    while (!format.is_empty()) {
        CodePoint character = format.take();
        if (character == '}' || character == ':' || character == '!') {
            name.stop = format.start - 1;
            return character;
        }
        if (character == '{')
            return thread.raise(Exc::ValueError, "unexpected '{{' in field name");
        while (character == '[' && !format.is_empty() && format.peek() != ']')
            format.take();
    }
    return CodePoint{0};
}

Result<void> take_field(Thread& thread, Cursor& format, Markup& markup) {
    CodePoint ending = TRY(take_field_name(thread, format, markup.name));
    markup.spec = {*format.text, format.start, format.start};
    if (ending == 0)
        return thread.raise(Exc::ValueError, "expected '}' before end of string");
    if (ending == '!') {
        if (format.is_empty())
            return thread.raise(Exc::ValueError, "end of string while looking for conversion specifier");
        markup.conversion = format.take();
        ending = format.is_empty() ? ':' : format.take();
        if (ending != '}' && ending != ':')
            return thread.raise(Exc::ValueError, "expected ':' after conversion specifier");
    }
    if (ending == '}')
        return {};

    markup.spec.start = format.start;
    for (Index depth = 1; depth > 0;) {
        if (format.is_empty())
            return thread.raise(Exc::ValueError, "unmatched '{{' in format spec");
        CodePoint character = format.take();
        markup.spec_has_fields |= character == '{';
        depth += (character == '{') - (character == '}');
    }
    markup.spec.stop = format.start - 1;
    return {};
}

}  // namespace

Result<Index> Cursor::take_digits(Thread& thread) {
    Index number = -1;
    for (;; ++start) {
        CodePoint character = peek();
        int digit = character < 128 ? static_cast<int>(character) - '0' : unicode::decimal_value(character);
        if (digit < 0 || digit > 9)
            return number;
        if (number > (INT64_MAX - digit) / 10)
            return thread.raise(Exc::ValueError, "Too many decimal digits in format string");
        number = (number < 0 ? 0 : number * 10) + digit;
    }
}

Result<Index> Cursor::as_number(Thread& thread) const {
    Cursor rest = *this;
    Index number = TRY(rest.take_number(thread));
    return rest.is_empty() ? number : -1;
}

Result<void> take_markup(Thread& thread, Cursor& format, Markup& markup) {
    markup = {.literal = format};
    format.skip_until('{', '}');
    if (format.is_empty())
        return {};
    CodePoint brace = format.take();
    markup.literal.stop = format.start;
    if (format.skip(brace))
        return {};
    if (brace == '}' || format.is_empty())
        return thread.raise(Exc::ValueError, "Single '{}' encountered in format string", brace == '{' ? "{" : "}");
    --markup.literal.stop;
    markup.has_field = true;
    return take_field(thread, format, markup);
}

Cursor take_argument_name(Cursor& name) {
    Index start = name.start;
    while (!name.is_empty() && name.peek() != '.' && name.peek() != '[')
        name.take();
    return {*name.text, start, name.start};
}

Result<Accessor> take_accessor(Thread& thread, Cursor& name) {
    bool is_attribute = name.skip('.');
    if (!is_attribute && !name.skip('['))
        return thread.raise(Exc::ValueError, "Only '.' or '[' may follow ']' in format field specifier");
    Cursor key = name;
    if (is_attribute) {
        key = take_argument_name(name);
    } else {
        for (; !name.skip(']'); name.take()) {
            if (name.is_empty())
                return thread.raise(Exc::ValueError, "Missing ']' in format string");
        }
        key.stop = name.start - 1;
        if (Index position = TRY(key.as_number(thread)); position >= 0)
            return Accessor{false, make_int(thread, position)};
    }
    if (key.is_empty())
        return thread.raise(Exc::ValueError, "Empty attribute in format string");
    return Accessor{is_attribute, TRY(key.to_str(thread))};
}

}  // namespace pycore::builtins
