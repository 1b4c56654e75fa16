#include "json.h"
#include "pycore/hex.h"
#include "pycore/short_strings.h"
#include "pycore/text_view.h"
#include "pycore/unicode.h"

namespace pycore::json {
namespace {

// A place in a document. At the end lies the string's terminating zero, which nothing accepts.
class Cursor {
public:
    Cursor(Thread& owner, const Str& document, Index start, bool is_strict)
        : position{start}, thread{owner}, text{document}, document_{document}, is_strict_{is_strict} {}

    // From just after the opening quote.
    Result<Ref<Str>> read_string() {
        Index start = position;
        skip_plain_characters();
        if (accept('"')) [[likely]]
            return text.is_ascii ? make_ascii_str(thread, text.data + start, position - 1 - start)
                                 : make_str(thread, text.slice(start, position - 1));
        return read_escaped_string(start);
    }

    Index position;

protected:
    CodePoint peek() const { return text[position]; }
    bool accept(CodePoint expected) { return peek() == expected && ++position; }
    bool accept(std::string_view word) {
        if (static_cast<Index>(word.size()) > text.length - position || !text.has_at(position, word))
            return false;
        position += static_cast<Index>(word.size());
        return true;
    }
    void skip_spaces() {
        for (CodePoint next = peek(); next == ' ' || next == '\n' || next == '\t' || next == '\r'; next = peek())
            ++position;
    }
    void skip_plain_characters() {
        position = text.visit([&](const auto* units) {
            Index at = position;
            while (units[at] >= ' ' && units[at] != '"' && units[at] != '\\')
                ++at;
            return at;
        });
    }

    Raised fail(std::string_view message, Index at) {
        Owned error_class = TRY(import_attr(thread, "json.decoder", "JSONDecodeError"));
        Owned error = TRY(call(thread, error_class, Str::from(thread, message), document_, Value::small_int(at)));
        return thread.raise_exception(TRY(to_exception(thread, error)));
    }

    Thread& thread;
    TextView text;

private:
    // The four digits after "\u". Something must follow them, if only the closing quote.
    Result<CodePoint> read_unit() {
        CodePoint unit = 0;
        for (Index offset = 0; offset < 4; ++offset) {
            int digit = position + 4 < text.length ? hex_digit_value(text[position + offset]) : -1;
            if (digit < 0)
                return fail("Invalid \\uXXXX escape", position - 1);
            unit = unit * 16 + digit;
        }
        position += 4;
        return unit;
    }

    // From just after the backslash.
    Result<CodePoint> read_escape() {
        if (!accept('u')) {
            size_t place = peek() < 0x80 ? escape_letters.find(static_cast<char>(peek())) : std::string_view::npos;
            if (place == std::string_view::npos)
                return fail("Invalid \\escape", position - 1);
            ++position;
            return escaped_characters[place];
        }
        CodePoint unit = TRY(read_unit());
        Index after = position;
        if (unicode::is_high_surrogate(unit) && position + 6 < text.length && accept("\\u")) {
            if (CodePoint low = TRY(read_unit()); unicode::is_low_surrogate(low))
                return unicode::join_surrogates(unit, low);
        }
        position = after;
        return unit;
    }

    Result<Ref<Str>> read_escaped_string(Index start) {
        StrBuilder content{thread};
        for (Index run = start;; run = position, skip_plain_characters()) {
            TRY(content.append(document_, run, position));
            if (accept('"'))
                return content.finish();
            bool is_escape = accept('\\');
            if (position == text.length)
                return fail("Unterminated string starting at", start - 1);
            if (!is_escape && is_strict_)
                return fail("Invalid control character at", position);
            TRY(content.append(is_escape ? TRY(read_escape()) : text[position++]));
        }
    }

    const Str& document_;
    bool is_strict_;
};

struct Scanner : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(object_hook, pairs_hook, parse_float, parse_int, parse_constant); }

    bool is_strict = true;
    Owned object_hook;
    Owned pairs_hook;
    Owned parse_float;
    Owned parse_int;
    Owned parse_constant;
};

class Parser : public Cursor {
public:
    Parser(Thread& owner, const Scanner& scanner, const Str& document, Index start)
        : Cursor{owner, document, start, scanner.is_strict}, scanner_{scanner} {}

    Result<Owned> read_value() {
        switch (peek()) {
        case '"':
            ++position;
            return read_string();
        case '{':
            return read_object();
        case '[':
            return read_array();
        case 'n':
            return accept("null") ? None : no_value();
        case 't':
            return accept("true") ? True : no_value();
        case 'f':
            return accept("false") ? False : no_value();
        default:
            return is_digit_at(position + (peek() == '-')) ? read_number() : read_constant();
        }
    }

    // The Python side turns this into "Expecting value".
    Result<Owned> no_value() { return raise_stop_iteration(thread, make_int(thread, position)); }

private:
    bool is_digit_at(Index at) const { return text[at] - '0' < 10; }
    void skip_digits(Index from) {
        for (position = from; is_digit_at(position);)
            ++position;
    }

    Result<Owned> read_constant() {
        for (std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
            if (accept(word))
                return call(thread, scanner_.parse_constant, Str::from(thread, word));
        }
        return no_value();
    }

    Result<Owned> read_number() {
        constexpr Index small_int_digits = 18;
        Index start = position;
        bool is_negative = accept('-');
        if (!accept('0'))
            skip_digits(position);
        Index whole_end = position;
        if (peek() == '.' && is_digit_at(position + 1))
            skip_digits(position + 1);
        if (peek() == 'e' || peek() == 'E') {
            Index exponent = position + 1 + (text[position + 1] == '+' || text[position + 1] == '-');
            if (is_digit_at(exponent))
                skip_digits(exponent);
        }
        TextView literal = text.slice(start, position);
        bool is_whole = position == whole_end;
        Value parse = is_whole ? scanner_.parse_int : scanner_.parse_float;
        if (is_whole && parse == thread.type(Kind::Int) && literal.length <= small_int_digits) {
            int64_t magnitude = 0;
            for (Index at = is_negative; at < literal.length; ++at)
                magnitude = magnitude * 10 + (literal[at] - '0');
            return Value::small_int(is_negative ? -magnitude : magnitude);
        }
        if (double number; !is_whole && parse == thread.type(Kind::Float) && literal.width == 1 &&
                           float_from_text({literal.units<char>(), static_cast<size_t>(literal.length)}, number))
            return make_float(thread, number);
        return call(thread, parse, TRY(make_str(thread, literal)));
    }

    // Equal keys share one string.
    Result<Owned> read_key() {
        if (!accept('"'))
            return fail("Expecting property name enclosed in double quotes", position);
        Ref<Str> key = TRY(read_string());
        if (!keys_)
            keys_ = make<Dict>(thread);
        Value shared = keys_->get_name(*key);
        return shared ? shared : TRY(keys_->set_default(thread, key, key));
    }

    // After the opening bracket or an item. Gives whether an item comes next.
    Result<bool> continue_container(char closer, bool is_first) {
        position += is_first;
        skip_spaces();
        if (accept(closer))
            return false;
        if (is_first)
            return true;
        Index comma = position;
        if (!accept(','))
            return fail("Expecting ',' delimiter", comma);
        skip_spaces();
        if (peek() == static_cast<CodePoint>(closer))
            return fail(closer == '}' ? "Illegal trailing comma before end of object"
                                      : "Illegal trailing comma before end of array",
                        comma);
        return true;
    }

    Result<Owned> read_object() {
        TRY(thread.check_stack(" while decoding a JSON object from a unicode string"));
        bool wants_pairs = !scanner_.pairs_hook.is_none();
        Owned members = wants_pairs ? Owned{make<List>(thread)} : Owned{make<Dict>(thread)};
        for (bool is_first = true; TRY(continue_container('}', is_first)); is_first = false) {
            Owned key = TRY(read_key());
            skip_spaces();
            if (!accept(':'))
                return fail("Expecting ':' delimiter", position);
            skip_spaces();
            Owned value = TRY(read_value());
            TRY(wants_pairs ? members.as<List>().append(thread, pack(thread, key, value))
                            : members.as<Dict>().set(thread, key, key.as<Str>().hash(), std::move(value)));
        }
        Value hook = wants_pairs ? scanner_.pairs_hook : scanner_.object_hook;
        if (hook.is_none())
            return members;
        return call(thread, hook, members);
    }

    Result<Owned> read_array() {
        TRY(thread.check_stack(" while decoding a JSON array from a unicode string"));
        Ref<List> items = make<List>(thread);
        for (bool is_first = true; TRY(continue_container(']', is_first)); is_first = false)
            TRY(items->append(thread, TRY(read_value())));
        return items;
    }

    const Scanner& scanner_;
    Ref<Dict> keys_;
};

Result<Ref<Scanner>> create(Thread& thread, Type& type, Value context) {
    Ref<Scanner> self = make_as<Scanner>(thread, type);
    self->is_strict = TRY(is_true(thread, TRY(get_attr(thread, context, "strict"))));
    self->object_hook = TRY(get_attr(thread, context, "object_hook"));
    self->pairs_hook = TRY(get_attr(thread, context, "object_pairs_hook"));
    self->parse_float = TRY(get_attr(thread, context, "parse_float"));
    self->parse_int = TRY(get_attr(thread, context, "parse_int"));
    self->parse_constant = TRY(get_attr(thread, context, "parse_constant"));
    return self;
}

Result<Ref<Tuple>> scan(Thread& thread, Scanner& self, Value text, Index start) {
    TRY(check_text(thread, text));
    if (start < 0)
        return thread.raise(Exc::ValueError, "idx cannot be negative");
    Parser parser{thread, self, text.as<Str>(), start};
    Owned value = TRY(start < text.as<Str>().length() ? parser.read_value() : parser.no_value());
    return pack(thread, value, parser.position);
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, context)", create>("Makes a scanner with the settings of a JSONDecoder."),
    method<"__call__(self, /, string, idx)", scan>("Reads the value that starts at idx. Gives it, and where it ends."),
};

constexpr PropertyDef properties[] = {
    field<&Scanner::is_strict>("strict"),
    field<&Scanner::object_hook>("object_hook"),
    field<&Scanner::pairs_hook>("object_pairs_hook"),
    field<&Scanner::parse_float>("parse_float"),
    field<&Scanner::parse_int>("parse_int"),
    field<&Scanner::parse_constant>("parse_constant"),
};

constinit const TypeSpec Scanner::spec{.name = "_json.Scanner",
                                       .doc = "Reads JSON values.",
                                       .layout = &layout_of<Scanner>,
                                       .methods = methods,
                                       .properties = properties};

}  // namespace

Type& scanner_type(Thread& thread) { return thread.type<Scanner>(); }

Result<Ref<Tuple>> scan_string(Thread& thread, Value text, Index start, bool is_strict) {
    TRY(check_text(thread, text));
    if (start < 0 || start > text.as<Str>().length())
        return thread.raise(Exc::ValueError, "end is out of bounds");
    Cursor cursor{thread, text.as<Str>(), start, is_strict};
    Ref<Str> content = TRY(cursor.read_string());
    return pack(thread, content, cursor.position);
}

}  // namespace pycore::json
