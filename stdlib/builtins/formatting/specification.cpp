#include "specification.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <clocale>
#include <cmath>

#include "ascii.h"
#include "formatting.h"
#include "pycore/semantics.h"

namespace pycore::builtins {
namespace {

// ASCII characters, as bits.
struct Choices {
    consteval Choices(const char* characters) {
        for (; *characters; ++characters)
            bits[*characters / 64] |= uint64_t{1} << *characters % 64;
    }
    uint64_t bits[2]{};
};

PYCORE_INLINE bool is_one_of(CodePoint character, Choices choices) {
    return character < 128 && (choices.bits[character / 64] >> character % 64 & 1);
}

Result<void> take_separator(Thread& thread, Cursor& text, Specification& spec) {
    if (text.peek() != ',' && text.peek() != '_')
        return {};
    spec.separator = static_cast<char>(text.take());
    if (text.peek() == (spec.separator == ',' ? U'_' : U','))
        return thread.raise(Exc::ValueError, "Cannot specify both ',' and '_'.");
    return {};
}

Result<void> check_later_options(Thread& thread, const Specification& spec, Value formatted) {
    if (semantics(thread).has_later_format_options)
        return {};
    if (spec.drops_negative_zero || spec.separator == '_')
        return thread.raise(Exc::ValueError, "Invalid conversion specification");
    if (is_float(formatted) || formatted.is<Complex>())
        return thread.raise(Exc::ValueError, "Alternate form (#) not allowed in {} format specifier",
                            is_float(formatted) ? "float" : "complex");
    return {};
}

PYCORE_INLINE Result<Specification> parse(Thread& thread, Cursor text, Value formatted, char default_type,
                                          char default_align) {
    const Cursor whole = text;
    Specification spec{.align = default_align, .type = static_cast<CodePoint>(default_type)};
    bool has_fill = text.length() >= 2 && is_one_of((*text.text)[text.start + 1], "<>=^");
    if (has_fill)
        spec.fill = text.take();
    bool has_align = is_one_of(text.peek(), "<>=^");
    if (has_align)
        spec.align = static_cast<char>(text.take());
    if (is_one_of(text.peek(), "+- "))
        spec.sign = static_cast<char>(text.take());
    spec.drops_negative_zero = text.skip('z');
    spec.alternate = text.skip('#');
    if (!has_fill && text.skip('0')) {
        spec.fill = '0';
        if (!has_align && default_align == '>')
            spec.align = '=';
    }
    spec.width = TRY(text.take_number(thread));
    TRY(take_separator(thread, text, spec));
    if (text.skip('.') && (spec.precision = TRY(text.take_number(thread))) < 0)
        return thread.raise(Exc::ValueError, "Format specifier missing precision");
    if (text.length() > 1)
        return thread.raise(Exc::ValueError, "Invalid format specifier '{}' for object of type '{}'",
                            *TRY(whole.to_str(thread)), TypeName{formatted});
    if (!text.is_empty())
        spec.type = text.take();
    if (spec.drops_negative_zero || spec.separator == '_' || spec.alternate) [[unlikely]]
        TRY(check_later_options(thread, spec, formatted));
    if (spec.separator && spec.type != 0 && !is_one_of(spec.type, "deEfFgG%") &&
        !(spec.separator == '_' && is_one_of(spec.type, "boxX")))
        return thread.raise(Exc::ValueError, "Cannot specify '{}' with '{}'.", show_code(spec.separator),
                            show_code(spec.type));
    return spec;
}

Raised raise_unknown_code(Thread& thread, const Specification& spec, Value formatted) {
    return thread.raise(Exc::ValueError, "Unknown format code '{}' for object of type '{}'", show_code(spec.type),
                        TypeName{formatted});
}

// The fill on each side of something `length` long.
struct Padding {
    Padding(const Specification& spec, Index length) {
        Index total = spec.width > length ? spec.width - length : 0;
        before = spec.align == '<' ? 0 : spec.align == '^' ? total / 2 : total;
        after = total - before;
    }
    Index before;
    Index after;
};

PYCORE_INLINE Result<void> append_fill(StrBuilder& output, const Specification& spec, Index count) {
    if (count > Cursor::few_characters)
        return output.append(spec.fill, count);
    for (; count > 0; --count)
        TRY(output.append(spec.fill));
    return {};
}

PYCORE_INLINE Result<void> append_ascii(StrBuilder& output, std::string_view ascii) {
    if (std::ssize(ascii) > Cursor::few_characters)
        return output.append(ascii);
    for (char character : ascii)
        TRY(output.append(static_cast<CodePoint>(character)));
    return {};
}

Index count_characters(std::string_view utf8) {
    return std::count_if(utf8.begin(), utf8.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

struct Punctuation {
    explicit Punctuation(const Specification& spec) {
        if (spec.type == 'n') {
            const lconv& locale = *localeconv();
            point = locale.decimal_point;
            separator = locale.thousands_sep;
            groups = locale.grouping;
        } else {
            separator = spec.separator == ',' ? "," : "_";
            groups = is_one_of(spec.type, "boxX") ? "\4" : "\3";
        }
    }

    std::string_view point = ".";
    std::string_view separator;
    std::string_view groups;  // Their sizes from the right. The last repeats, unless it is CHAR_MAX.
};

// Separates the groups of digits, adding leading zeros to reach `least_width`.
std::string group_digits(std::string_view digits, Index least_width, Punctuation punctuation) {
    std::string reversed;
    int in_group = 0;
    for (Index width = 0; !digits.empty() || width < least_width; ++width, ++in_group) {
        if (!punctuation.groups.empty() && in_group == punctuation.groups[0] && in_group != CHAR_MAX) {
            std::ranges::reverse_copy(punctuation.separator, std::back_inserter(reversed));
            width += count_characters(punctuation.separator);
            punctuation.groups.remove_prefix(punctuation.groups.size() > 1);
            in_group = 0;
        }
        reversed += digits.empty() ? '0' : digits.back();
        digits.remove_suffix(!digits.empty());
    }
    std::ranges::reverse(reversed);
    return reversed;
}

// `text` is an optional minus, the digits of the whole part, then anything else.
Result<void> append_number(Thread& thread, StrBuilder& output, std::string_view text, std::string_view prefix,
                           const Specification& spec) {
    char sign = text.starts_with('-') ? '-' : spec.sign == '-' ? '\0' : spec.sign;
    text.remove_prefix(sign == '-');
    Index lead = (sign != 0) + std::ssize(prefix), length = std::ssize(text);

    std::string punctuated;
    if ((spec.separator || spec.type == 'n') && !text.starts_with('i') && !text.starts_with('n') &&
        !text.starts_with('I') && !text.starts_with('N')) {
        Punctuation punctuation{spec};
        size_t whole = is_one_of(spec.type, "xX") ? text.size() : std::min(text.find_first_of(".eE%"), text.size());
        std::string rest{text.substr(whole)};
        if (rest.starts_with('.'))
            rest.replace(0, 1, punctuation.point);
        Index least_width = spec.fill == '0' && spec.align == '=' ? spec.width - lead - count_characters(rest) : 0;
        TRY(check_allocation(thread, std::max<Index>(least_width, 0), 4));
        text = punctuated = group_digits(text.substr(0, whole), least_width, punctuation) + rest;
        length = count_characters(text);
    }

    Padding padding{spec, lead + length};
    TRY(append_fill(output, spec, spec.align == '=' ? 0 : padding.before));
    if (sign)
        TRY(output.append(static_cast<CodePoint>(sign)));
    TRY(append_ascii(output, prefix));
    TRY(append_fill(output, spec, spec.align == '=' ? padding.before : 0));
    TRY(punctuated.empty() ? append_ascii(output, text) : output.append(text));
    return append_fill(output, spec, padding.after);
}

void make_upper_case(std::string& text) {
    for (char& character : text) {
        if (character >= 'a' && character <= 'z')
            character -= 'a' - 'A';
    }
}

PYCORE_INLINE Result<std::string> real_text(Thread& thread, double number, const Specification& spec,
                                            bool marks_whole) {
    constexpr int default_precision = 6, negligible = 1000;
    if (spec.precision > INT_MAX)
        return thread.raise(Exc::ValueError, "precision too big");
    if (spec.precision > negligible)
        TRY(check_allocation(thread, spec.precision, 2));
    FloatStyle style{.notation = static_cast<char>(spec.type | 0x20),
                     .precision = spec.precision < 0 ? default_precision : static_cast<int>(spec.precision),
                     .marks_whole = marks_whole,
                     .alternate = spec.alternate};
    if (spec.type == 0)
        style.notation = spec.precision < 0 ? 'r' : 'g';
    else if (spec.type == 'n' || spec.type == '%')
        style.notation = spec.type == 'n' ? 'g' : 'f';

    std::string text;
    append_float(text, spec.type == '%' ? number * 100 : number, style);
    if (spec.drops_negative_zero && text.starts_with('-') && text.find_first_not_of("-0.") >= text.find('e'))
        text.erase(0, 1);
    if (spec.type == '%')
        text += '%';
    if (is_one_of(spec.type, "EFG"))
        make_upper_case(text);
    return text;
}

Result<void> append_character(Thread& thread, StrBuilder& output, Value number, const Specification& spec) {
    constexpr int64_t last_code_point = 0x10ffff;
    if (spec.sign || spec.alternate)
        return thread.raise(Exc::ValueError, "{} not allowed with integer format specifier 'c'",
                            spec.sign ? "Sign" : "Alternate form (#)");
    int64_t code = 0;
    if (!int_fits(number, code))
        return thread.raise(Exc::OverflowError, "Python int too large to convert to C long");
    if (code < 0 || code > last_code_point)
        return thread.raise(Exc::OverflowError, "%c arg not in range(0x110000)");
    return append_text(output, *Str::from_code_point(thread, static_cast<CodePoint>(code)), spec);
}

PYCORE_INLINE Result<Specification> parse_for_text(Thread& thread, Value text, Cursor given) {
    Specification spec = TRY(parse(thread, given, text, 's', '<'));
    if (spec.type != 's')
        return raise_unknown_code(thread, spec, text);
    const char* refused = spec.sign == ' '           ? "Space"
                          : spec.sign                ? "Sign"
                          : spec.drops_negative_zero ? "Negative zero coercion (z)"
                          : spec.alternate           ? "Alternate form (#)"
                          : spec.align == '='        ? "'=' alignment"
                                                     : nullptr;
    if (refused)
        return thread.raise(Exc::ValueError, "{} not allowed in string format specifier", refused);
    return spec;
}

// Whether the specification is at most an alignment and a short width, and one that the text fills.
PYCORE_INLINE bool is_filled_width(const Str& text, const Cursor& spec) {
    constexpr Index longest = 4;
    if (!spec.text->is_ascii() || spec.length() > longest)
        return false;
    const uint8_t* at = spec.text->data() + spec.start;
    const uint8_t* end = at + spec.length();
    at += at < end && is_one_of(*at, "<>^");
    Index width = 0;
    for (; at < end && *at >= '0' && *at <= '9'; ++at)
        width = width * 10 + (*at - '0');
    return at == end && width <= text.length();
}

Result<void> write_text(Thread& thread, StrBuilder& output, Value text, Cursor given) {
    return append_text(output, text.as<Str>(), TRY(parse_for_text(thread, text, given)));
}

Result<void> write_int(Thread& thread, StrBuilder& output, Value number, Cursor given) {
    Specification spec = TRY(parse(thread, given, number, 'd', '>'));
    if (!is_one_of(spec.type, "dxXbocn")) {
        if (!is_one_of(spec.type, "feEFgG%"))
            return raise_unknown_code(thread, spec, number);
        return append_real(thread, output, TRY(to_double(thread, number)), spec);
    }
    if (spec.precision >= 0 || spec.drops_negative_zero)
        return thread.raise(Exc::ValueError, "{} not allowed in integer format specifier",
                            spec.precision >= 0 ? "Precision" : "Negative zero coercion (z)");
    return spec.type == 'c' ? append_character(thread, output, number, spec) : append_int(thread, output, number, spec);
}

Result<void> write_float(Thread& thread, StrBuilder& output, Value number, Cursor given) {
    Specification spec = TRY(parse(thread, given, number, 0, '>'));
    if (spec.type != 0 && !is_one_of(spec.type, "feEFgGn%"))
        return raise_unknown_code(thread, spec, number);
    return append_real(thread, output, float_value(number), spec);
}

Result<void> write_complex(Thread& thread, StrBuilder& output, Value self, Cursor given) {
    Specification spec = TRY(parse(thread, given, self, 0, '>'));
    if (spec.type != 0 && !is_one_of(spec.type, "feEFgGn"))
        return raise_unknown_code(thread, spec, self);
    if (spec.fill == '0' || spec.align == '=')
        return thread.raise(Exc::ValueError, "{} is not allowed in complex format specifier",
                            spec.fill == '0' ? "Zero padding" : "'=' alignment flag");
    const Complex& number = self.as<Complex>();
    bool shows_real = spec.type != 0 || number.real != 0 || std::signbit(number.real);
    bool has_parentheses = spec.type == 0 && shows_real;

    Specification part = spec;
    part.width = -1;
    StrBuilder text{thread};
    TRY(text.append(has_parentheses ? "(" : ""));
    if (shows_real) {
        TRY(append_number(thread, text, TRY(real_text(thread, number.real, part, false)), "", part));
        part.sign = '+';
    }
    TRY(append_number(thread, text, TRY(real_text(thread, number.imag, part, false)), "", part));
    TRY(text.append(has_parentheses ? "j)" : "j"));
    spec.precision = -1;
    return append_text(output, *TRY(text.finish()), spec);
}

// The commonest specifications, such as "5d", "02d" and "8.2f", need no more than this.
struct PlainSpecification {
    // False unless it is [0][width][.precision]type, with counts of a digit or two.
    PYCORE_INLINE bool read(const Str& spec, char type) {
        const char* at = spec.data<char>();
        auto take_count = [&at] {
            int count = 0;
            for (const char* limit = at + 2; at < limit && *at >= '0' && *at <= '9'; ++at)
                count = count * 10 + (*at - '0');
            return count;
        };
        if (!spec.is_ascii())
            return false;
        fill = *at == '0' ? '0' : ' ';
        width = take_count();
        if (at[0] == '.' && at[1] >= '0' && at[1] <= '9') {
            ++at;
            precision = take_count();
        }
        return *at == type && at + 1 == spec.bytes().end();
    }

    PYCORE_INLINE Result<Ref<Str>> pad(Thread& thread, std::string_view number) const {
        if (std::ssize(number) >= width)
            return ascii_str(thread, number);
        Ref<Str> padded = TRY(Str::uninitialized(thread, width, '0'));
        char* start = padded->data<char>();
        char* text = std::fill_n(start, width - number.size(), fill);
        std::copy(number.begin(), number.end(), text);
        if (fill == '0' && *text == '-')
            std::swap(*start, *text);
        return padded;
    }

    char fill = ' ';
    int width = 0;
    int precision = -1;
};

using Writer = Result<void> (*)(Thread&, StrBuilder&, Value, Cursor);

Result<Ref<Str>> format_with(Thread& thread, Writer write, Value self, const Str& spec) {
    if (spec.length() == 0)
        return to_str(thread, self);
    StrBuilder output{thread};
    TRY(write(thread, output, self, spec));
    return output.finish();
}

}  // namespace

std::string show_code(CodePoint code) {
    if (code > ' ' && code < 128)
        return std::string(1, static_cast<char>(code));
    char text[12] = "\\x";
    return {text, std::to_chars(text + 2, std::end(text), uint32_t{code}, 16).ptr};
}

Result<void> append_text(StrBuilder& output, const Str& text, const Specification& spec) {
    Index length = spec.precision < 0 ? text.length() : std::min(text.length(), spec.precision);
    Padding padding{spec, length};
    TRY(append_fill(output, spec, padding.before));
    TRY(length == text.length() ? output.append(text) : output.append(text, 0, length));
    return append_fill(output, spec, padding.after);
}

Result<void> append_plainly(Thread& thread, StrBuilder& output, Value value) {
    if (value.is_small_int())
        return append_ascii(output, Digits{value.as_small_int()});
    return value.is_exact<Str>() ? output.append(value.as<Str>()) : output.append(*TRY(to_str(thread, value)));
}

Result<void> append_int(Thread& thread, StrBuilder& output, Value number, const Specification& spec,
                        Index least_digits) {
    int base = spec.type == 'x' || spec.type == 'X' ? 16 : spec.type == 'b' ? 2 : spec.type == 'o' ? 8 : 10;
    const char letters[] = {'0', static_cast<char>(spec.type)};
    std::string_view prefix{letters, spec.alternate && base != 10 ? sizeof letters : 0};
    if (number.is_small_int() && spec.type != 'X' && least_digits <= 0)
        return append_number(thread, output, Digits{number.as_small_int(), base}, prefix, spec);
    std::string text = TRY(int_to_text(thread, number, base));
    if (spec.type == 'X')
        make_upper_case(text);
    if (Index missing = least_digits - std::ssize(text) + text.starts_with('-'); missing > 0) {
        TRY(check_allocation(thread, missing));
        text.insert(text.starts_with('-'), missing, '0');
    }
    return append_number(thread, output, text, prefix, spec);
}

Result<void> append_real(Thread& thread, StrBuilder& output, double number, const Specification& spec) {
    return append_number(thread, output, TRY(real_text(thread, number, spec, spec.type == 0)), "", spec);
}

Result<void> append_formatted(Thread& thread, StrBuilder& output, Value value, Cursor spec) {
    if (spec.is_empty() && (!value.is_object() || value.is_exact<Str>()))
        return append_plainly(thread, output, value);
    if (value.is_exact<Str>())
        return write_text(thread, output, value, spec);
    if (is_exact_int(value))
        return write_int(thread, output, value, spec);
    if (is_exact_float(value))
        return write_float(thread, output, value, spec);
    return output.append(*TRY(format(thread, value, *TRY(spec.to_str(thread)))));
}

Result<Ref<Str>> formatted_text(Thread& thread, const Str& text, const Cursor& given) {
    if (is_filled_width(text, given))
        return text;
    Specification spec = TRY(parse_for_text(thread, text, given));
    if (spec.width <= text.length() && (spec.precision < 0 || spec.precision >= text.length()))
        return text;
    StrBuilder output{thread};
    TRY(append_text(output, text, spec));
    return output.finish();
}

Result<Ref<Str>> format_text(Thread& thread, const Str& self, const Str& spec) {
    return format_with(thread, write_text, self, spec);
}
Result<Ref<Str>> format_int(Thread& thread, Value self, const Str& spec) {
    if (PlainSpecification plain; self.is_small_int() && plain.read(spec, 'd') && plain.precision < 0)
        return plain.pad(thread, Digits{self.as_small_int()});
    return format_with(thread, write_int, self, spec);
}
Result<Ref<Str>> format_float(Thread& thread, Value self, const Str& spec) {
    if (PlainSpecification plain; plain.read(spec, 'f') && plain.precision >= 0) {
        std::string text;
        append_float(text, float_value(self), {.notation = 'f', .precision = plain.precision});
        return plain.pad(thread, text);
    }
    return format_with(thread, write_float, self, spec);
}
Result<Ref<Str>> format_complex(Thread& thread, const Complex& self, const Str& spec) {
    return format_with(thread, write_complex, self, spec);
}

}  // namespace pycore::builtins
