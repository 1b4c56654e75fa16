// format(), and the conversions that `%` and str.format() make of their arguments.
#include "builtin.h"
#include "pycore/interpreter.h"
#include "pycore/text_rules.h"
#include "pycore/unicode.h"

namespace pycore::python2 {
namespace {

struct SharedFormatters {
    const Formatters* formatters = nullptr;
};

const Formatters& formatters(Thread& thread) {
    auto& shared = thread.state<SharedFormatters>();
    if (!shared.formatters) [[unlikely]]
        shared.formatters = static_cast<const Formatters*>(offers_of(thread, Formatters::interface).front());
    return *shared.formatters;
}

class Rules final : public TextRules {
public:
    // Under `%`, an argument that is unicode makes the result unicode. Under format() it is encoded.
    Rules(Thread& thread, const Str& format, bool may_widen)
        : thread_{thread}, is_wide_{is_unicode(format)}, may_widen_{may_widen} {
        marks_octal_with_zero = true;
        has_ascii_conversion = false;
    }

    Result<Ref<Str>> text_of(Value value, CodePoint conversion) override {
        if (conversion == 'c')
            return fitted(TRY(character_of(value)));
        if (conversion == 'r')
            return fitted(TRY(repr_of(thread_, value)));
        if (is_wide_ || (may_widen_ && is_unicode(value)))
            return fitted(TRY(unicode_of(thread_, value)));
        return fitted(TRY(to_str(thread_, value)));
    }

    Result<Ref<Str>> field_of(Value value, Ref<Str> specification) override {
        return fitted(TRY(format_value(thread_, value, *TRY(key_of(std::move(specification))))));
    }

    Result<Ref<Str>> key_of(Ref<Str> name) override { return is_wide_ ? as_wide_str(thread_, std::move(name)) : name; }

    Result<Owned> int_of(Value value, CodePoint conversion) override {
        if (const Slots& slots = type_of(thread_, value).slots; slots.to_int || slots.to_float) {
            for (Type* type : {&thread_.type(Kind::Int), &long_type(thread_)}) {
                if (Result<Owned> number = call(thread_, *type, value); number.ok())
                    return number;
                thread_.take_exception();
            }
        }
        return thread_.raise(Exc::TypeError, "%{} format: a number is required, not {}",
                             std::string(1, conversion == 'i' ? 'd' : static_cast<char>(conversion)), TypeName{value});
    }

    Result<double> real_of(Value value) override {
        Result<double> number = to_double(thread_, value);
        if (number.ok() || is_wide_)
            return number;
        return thread_.raise(Exc::TypeError, "float argument required, not {}", TypeName{value});
    }

    // Whether bytes went into the result before it was known that they must be decoded.
    bool must_start_again(const Str& format) const {
        return is_wide_ && !is_unicode(format) && (has_used_bytes_ || !is_ascii(format));
    }
    Result<Ref<Str>> finish(Ref<Str> text) { return key_of(std::move(text)); }

private:
    Result<Ref<Str>> fitted(Ref<Str> text) {
        if (!is_wide_ && is_unicode(text) && !may_widen_)
            return coerce_to_str(thread_, std::move(text));
        is_wide_ = is_wide_ || is_unicode(text);
        if (is_ascii(*text))
            return text;
        has_used_bytes_ = has_used_bytes_ || !is_wide_;
        return is_wide_ ? coerce_to_unicode(thread_, text) : text;
    }

    Result<Ref<Str>> character_of(Value value) {
        if (value.is<Str>() && value.as<Str>().length() == 1)
            return value.as<Str>();
        if (!type_of(thread_, value).slots.to_int)
            return thread_.raise(Exc::TypeError, "%c requires int or char");
        int64_t code = TRY(CLong::from_argument(thread_, value, {})).number;
        if (is_wide_ && (code < 0 || code > unicode::max_code_point))
            return thread_.raise(Exc::OverflowError, "%c arg not in range(0x110000) (wide Python build)");
        if (!is_wide_ && (code < 0 || code > UINT8_MAX))
            return thread_.raise(Exc::OverflowError, "unsigned byte integer is {}",
                                 code < 0 ? "less than minimum" : "greater than maximum");
        return key_of(Str::from_code_point(thread_, static_cast<CodePoint>(code)));
    }

    Thread& thread_;
    bool is_wide_;
    bool may_widen_;
    bool has_used_bytes_ = false;
};

}  // namespace

Result<Owned> percent_format(Thread& thread, Value format, Value operand) {
    Rules rules{thread, format.as<Str>(), true};
    Ref<Str> text = TRY(formatters(thread).percent(thread, format.as<Str>(), operand, rules));
    if (rules.must_start_again(format.as<Str>()))
        return percent_format(thread, TRY(coerce_to_unicode(thread, format)), operand);
    return rules.finish(std::move(text));
}

Result<Ref<Str>> brace_format(Thread& thread, Str& format, Args args) {
    Rules rules{thread, format, false};
    Ref<Str> text = TRY(formatters(thread).braces(thread, format, args, rules));
    if (is_str(format) && is_unicode(text))
        return thread.raise(Exc::OverflowError, "%c arg not in range(0x100)");
    return rules.finish(std::move(text));
}

Result<Ref<Str>> format_value(Thread& thread, Value value, Str& specification) {
    Owned method = TRY(find_special(thread, value, thread.name<"__format__">()));
    if (!method) {
        Ref<Str> text = TRY(is_unicode(specification) ? unicode_of(thread, value) : str_of(thread, value));
        return format_value(thread, text, specification);
    }
    Owned text = TRY(call(thread, method, specification));
    if (!text.is<Str>())
        return thread.raise(Exc::TypeError, "{}.__format__ must return string or unicode, not {}", TypeName{value},
                            TypeName{text});
    return is_unicode(specification) ? coerce_to_unicode(thread, text) : text.as<Str>();
}

}  // namespace pycore::python2
