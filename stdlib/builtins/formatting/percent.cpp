// The % operator. A format of bytes is read as Latin-1 text, so one implementation serves both kinds.
// https://docs.python.org/3.13/library/stdtypes.html#printf-style-string-formatting
#include <charconv>
#include <climits>

#include "formatting.h"
#include "specification.h"

namespace pycore::builtins {
namespace {

class PercentFormatter {
public:
    PercentFormatter(Thread& thread, const Str& format, const Value& operand, bool is_bytes, TextRules* rules = nullptr)
        : thread_{thread}, rules_{rules}, format_{format}, output_{thread}, operand_{operand}, is_bytes_{is_bytes},
          arguments_{operand.is<Tuple>() ? operand.as<Tuple>().values() : Values{&operand, 1}} {}

    Result<Ref<Str>> run() {
        while (!format_.is_empty()) {
            Index start = format_.start;
            format_.skip_until('%', '%');
            TRY(Cursor{*format_.text, start, format_.start}.append_to(output_));
            if (format_.skip('%'))
                TRY(format_.skip('%') ? output_.append(U'%') : append_directive());
        }
        if (!arguments_.empty() && !has_mapping())
            return thread_.raise(Exc::TypeError, "not all arguments converted during {} formatting",
                                 is_bytes_ ? "bytes" : "string");
        return output_.finish();
    }

private:
    bool has_mapping() const {
        if (operand_.is<Tuple>() || operand_.is<Str>() ||
            (is_bytes_ && (operand_.is<Bytes>() || operand_.is<ByteArray>())))
            return false;
        return type_of(thread_, operand_).slots.get_item != nullptr;
    }

    Result<Value> take_argument() {
        if (arguments_.empty())
            return thread_.raise(Exc::TypeError, "not enough arguments for format string");
        Value argument = arguments_.front();
        arguments_ = arguments_.subspan(1);
        return argument;
    }

    // After "%(", makes the named item the only argument.
    Result<void> select_item() {
        if (!has_mapping())
            return thread_.raise(Exc::TypeError, "format requires a mapping");
        Index start = format_.start;
        for (Index depth = 1; depth > 0;) {
            if (format_.is_empty())
                return thread_.raise(Exc::ValueError, "incomplete format key");
            CodePoint character = format_.take();
            depth += (character == '(') - (character == ')');
        }
        Owned key = TRY(format_.text->substring(thread_, start, format_.start - 1));
        if (is_bytes_)
            key = TRY(Bytes::from(thread_, key.as<Str>().bytes()));
        else if (rules_)
            key = TRY(rules_->key_of(key.as<Str>()));
        selected_ = TRY(get_item(thread_, operand_, key));
        arguments_ = borrow(&selected_, 1);
        return {};
    }

    Result<Index> take_count(Index largest, const char* what) {
        if (format_.skip('*')) {
            Value count = TRY(take_argument());
            if (!is_int(count))
                return thread_.raise(Exc::TypeError, "* wants int");
            return convert_signed(thread_, count, -largest - 1, largest);
        }
        Index count = 0;
        while (format_.peek() >= '0' && format_.peek() <= '9') {
            Index digit = format_.take() - '0';
            if (count > (largest - digit) / 10)
                return thread_.raise(Exc::ValueError, "{} too big", what);
            count = count * 10 + digit;
        }
        return count;
    }

    Result<Specification> take_specification() {
        Specification spec;
        bool pads_with_zeros = false;
        for (;; format_.take()) {
            CodePoint flag = format_.peek();
            if (flag == '-')
                spec.align = '<';
            else if (flag == '+' || flag == ' ')
                spec.sign = spec.sign == '+' ? '+' : static_cast<char>(flag);
            else if (flag == '#')
                spec.alternate = true;
            else if (flag == '0')
                pads_with_zeros = true;
            else
                break;
        }
        spec.width = TRY(take_count(INT64_MAX, "width"));
        if (spec.width < 0) {
            spec.align = '<';
            spec.width = spec.width == INT64_MIN ? 0 : -spec.width;
        }
        if (format_.skip('.'))
            spec.precision = std::max<Index>(TRY(take_count(INT_MAX, is_bytes_ ? "prec" : "precision")), 0);
        if (format_.peek() == 'h' || format_.peek() == 'l' || format_.peek() == 'L')
            format_.take();
        if (format_.is_empty())
            return thread_.raise(Exc::ValueError, "incomplete format");
        spec.type = format_.take();
        if (pads_with_zeros && spec.align != '<' &&
            std::u32string_view{U"sracb"}.find(spec.type) == std::string::npos) {
            spec.fill = '0';
            spec.align = '=';
        }
        return spec;
    }

    Result<void> append_directive() {
        bool has_small_int = !arguments_.empty() && arguments_.front().is_small_int();
        bool is_plain = rules_ ? !arguments_.empty() && needs_no_rules(arguments_.front()) : !is_bytes_;
        if ((is_plain && format_.skip('s')) || (has_small_int && format_.skip('d')))
            return append_plainly(thread_, output_, TRY(take_argument()));
        if (format_.skip('('))
            TRY(select_item());
        Specification spec = TRY(take_specification());
        if (rules_ && spec.type == '%')
            return append_text(output_, *Str::from_code_point(thread_, '%'), spec);
        Value argument = TRY(take_argument());
        if (rules_ && (spec.type == 's' || spec.type == 'r' || spec.type == 'c')) {
            spec.precision = spec.type == 'c' ? -1 : spec.precision;
            return append_text(output_, *TRY(rules_->text_of(argument, spec.type)), spec);
        }
        switch (spec.type) {
        case 'b':
            if (!is_bytes_)
                break;
            [[fallthrough]];
        case 's':
            return append_text(output_, *TRY(is_bytes_ ? bytes_as_text(argument) : to_str(thread_, argument)), spec);
        case 'r':
        case 'a':
            if (rules_ && !rules_->has_ascii_conversion)
                break;
            return append_text(output_, *TRY((spec.type == 'a' || is_bytes_ ? ascii_repr : repr)(thread_, argument)),
                               spec);
        case 'c':
            spec.precision = -1;
            return append_text(
                output_, *Str::from_code_point(thread_, TRY(is_bytes_ ? byte_of(argument) : character_of(argument))),
                spec);
        case 'd':
        case 'i':
        case 'u':
        case 'o':
        case 'x':
        case 'X':
            if (spec.precision > INT_MAX - 3)
                return thread_.raise(Exc::OverflowError, "precision too large");
            return append_whole(TRY(int_of(argument, spec.type)), spec);
        case 'e':
        case 'E':
        case 'f':
        case 'F':
        case 'g':
        case 'G':
            return append_real(thread_, output_, TRY(real_of(argument)), spec);
        }
        bool is_shown = (spec.type >= 31 && spec.type <= 126) || (is_bytes_ && spec.type < 128);
        return thread_.raise(Exc::ValueError, "unsupported format character '{}' (0x{}) at index {}",
                             std::string(1, is_shown ? static_cast<char>(spec.type) : '?'),
                             TRY(int_to_text(thread_, Value::small_int(spec.type), 16)), format_.start - 1);
    }

    Result<void> append_whole(Value number, Specification spec) {
        if (spec.type == 'o' && rules_ && rules_->marks_octal_with_zero && std::exchange(spec.alternate, false))
            spec.precision = std::max(spec.precision, static_cast<Index>(int_bit_length(number) + 2) / 3 + 1);
        return append_int(thread_, output_, number, spec, spec.precision);
    }

    Result<Owned> int_of(Value argument, CodePoint type) {
        if (is_int(argument))
            return argument;
        if (rules_)
            return rules_->int_of(argument, type);
        bool needs_exact = type == 'o' || type == 'x' || type == 'X';
        if (is_number(thread_, argument)) {
            Result<Owned> number =
                needs_exact ? to_exact_int(thread_, argument) : call(thread_, thread_.type(Kind::Int), argument);
            if (number.ok() || !thread_.catch_exception(Exc::TypeError))
                return number;
        }
        return thread_.raise(Exc::TypeError, "%{} format: {} is required, not {}",
                             show_code(is_bytes_ && type == 'i' ? 'd' : type),
                             needs_exact ? "an integer" : "a real number", TypeName{argument});
    }

    Result<double> real_of(Value argument) {
        Result<double> number = rules_ ? rules_->real_of(argument) : to_double(thread_, argument);
        if (number.ok() || !is_bytes_)
            return number;
        thread_.take_exception();
        return thread_.raise(Exc::TypeError, "float argument required, not {}", TypeName{argument});
    }

    Result<CodePoint> code_of(Value argument, Index limit, const char* range, const char* requirement) {
        Result<Index> code = to_clamped_index(thread_, argument);
        if (code.failed())
            return thread_.catch_exception(Exc::TypeError) ? thread_.raise(Exc::TypeError, requirement) : Raised{};
        if (code.value() < 0 || code.value() >= limit)
            return thread_.raise(Exc::OverflowError, "%c arg not in range({})", range);
        return static_cast<CodePoint>(code.value());
    }

    Result<CodePoint> character_of(Value argument) {
        if (argument.is<Str>() && argument.as<Str>().length() == 1)
            return argument.as<Str>()[0];
        return code_of(argument, 0x110000, "0x110000", "%c requires int or char");
    }

    Result<CodePoint> byte_of(Value argument) {
        std::string_view bytes = argument.is<Bytes>()       ? argument.as<Bytes>().view()
                                 : argument.is<ByteArray>() ? argument.as<ByteArray>().view()
                                                            : "";
        if (bytes.size() == 1)
            return CodePoint{static_cast<uint8_t>(bytes[0])};
        return code_of(argument, 256, "256", "%c requires an integer in range(256) or a single byte");
    }

    Result<Ref<Str>> bytes_as_text(Value argument) {
        if (argument.is<Bytes>())
            return Str::from_latin1(thread_, argument.as<Bytes>().view());
        if (argument.is<ByteArray>())
            return Str::from_latin1(thread_, argument.as<ByteArray>().view());
        if (!type_of(thread_, argument).lookup(thread_, thread_.name<"__bytes__">()) && !has_buffer(thread_, argument))
            return thread_.raise(Exc::TypeError,
                                 "%b requires a bytes-like object, or an object that implements __bytes__, not '{}'",
                                 TypeName{argument});
        return bytes_as_text(TRY(call(thread_, thread_.type(Kind::Bytes), argument)));
    }

    Thread& thread_;
    TextRules* rules_;
    Cursor format_;
    StrBuilder output_;
    Value operand_;
    bool is_bytes_;
    Values arguments_;  // Those not yet used.
    Owned selected_;
};

// The commonest formats of bytes, made without a detour through text: %s or %b of bytes, and %d of small ints.
// Gives false for any other.
Result<bool> format_bytes_plainly(BytesBuilder& output, std::string_view format, Values arguments) {
    for (Value argument : arguments) {
        size_t mark = format.find('%');
        char type = mark < format.size() - 1 && !format.empty() ? format[mark + 1] : '\0';
        char digits[20];
        std::string_view field;
        if (type == 'd' && argument.is_small_int())
            field = {digits, std::to_chars(digits, std::end(digits), argument.as_small_int()).ptr};
        else if ((type == 's' || type == 'b') && argument.is<Bytes>())
            field = argument.as<Bytes>().view();
        else if ((type == 's' || type == 'b') && argument.is<ByteArray>())
            field = argument.as<ByteArray>().view();
        else
            return false;
        // With room for the rest, so that a long field is not moved again.
        if (constexpr size_t short_field = 64; field.size() > short_field) {
            size_t length = output.view().size();
            TRY(output.extend(format.size() + field.size() + short_field));
            output.truncate(length);
        }
        TRY(output.append(format.substr(0, mark)));
        TRY(output.append(field));
        format.remove_prefix(mark + 2);
    }
    TRY(output.append(format));
    return format.find('%') == std::string_view::npos;
}

}  // namespace

Result<Owned> str_percent(Thread& thread, Value left, Value right) {
    if (!left.is<Str>())
        return NotImplemented;
    return PercentFormatter{thread, left.as<Str>(), right, false}.run();
}

Result<Ref<Str>> percent_by_rules(Thread& thread, const Str& format, Value operand, TextRules& rules) {
    return PercentFormatter{thread, format, operand, false, &rules}.run();
}

Result<Owned> bytes_percent(Thread& thread, Value left, Value right) {
    if (!left.is<Bytes>() && !left.is<ByteArray>())
        return NotImplemented;
    std::string_view bytes = left.is<Bytes>() ? left.as<Bytes>().view() : left.as<ByteArray>().view();
    if (BytesBuilder output{thread};
        TRY(format_bytes_plainly(output, bytes, right.is<Tuple>() ? right.as<Tuple>().values() : Values{&right, 1})))
        return left.is<Bytes>() ? Owned{TRY(output.finish())} : TRY(ByteArray::from(thread, output.view()));
    Ref<Str> format = TRY(Str::from_latin1(thread, bytes));
    Ref<Str> text = TRY(PercentFormatter{thread, *format, right, true}.run());
    if (left.is<Bytes>())
        return Bytes::from(thread, text->bytes());
    return ByteArray::from(thread, text->bytes());
}

}  // namespace pycore::builtins
