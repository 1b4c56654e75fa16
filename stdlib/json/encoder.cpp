#include <charconv>
#include <cmath>

#include "json.h"
#include "pycore/hex.h"
#include "pycore/unicode.h"

namespace pycore::json {
namespace {

enum class Quoting : uint8_t { Unicode, Ascii, Custom };

Result<void> append_escape(StrBuilder& output, CodePoint character) {
    if (character > 0xffff) {
        TRY(append_escape(output, unicode::high_surrogate_of(character)));
        character = unicode::low_surrogate_of(character);
    }
    char escape[6] = {'\\', 'u'};
    if (size_t place = escaped_characters.find(static_cast<char>(character));
        character < 0x80 && place != std::string_view::npos) {
        escape[1] = escape_letters[place];
        return output.append({escape, 2});
    }
    for (int digit = 0; digit < 4; ++digit)
        escape[2 + digit] = hex_digits[character >> (12 - 4 * digit) & 15];
    return output.append({escape, sizeof(escape)});
}

Result<void> append_quoted(StrBuilder& output, const Str& text, Quoting quoting) {
    CodePoint highest = quoting == Quoting::Ascii ? '~' : unicode::max_code_point;
    TRY(output.append(U'"'));
    Index run = 0;
    for (Index position = 0; position < text.length(); ++position) {
        if (CodePoint character = text[position];
            character < ' ' || character > highest || character == '"' || character == '\\') [[unlikely]] {
            TRY(output.append(text, std::exchange(run, position + 1), position));
            TRY(append_escape(output, character));
        }
    }
    TRY(output.append(text, run, text.length()));
    return output.append(U'"');
}

template <Quoting How>
Result<Ref<Str>> quote(Thread& thread, Value text) {
    TRY(check_text(thread, text));
    StrBuilder output{thread};
    TRY(append_quoted(output, text.as<Str>(), How));
    return output.finish();
}

struct Encoder : Object {
    static const TypeSpec spec;
    void trace(Tracer& tracer) { tracer(markers, fallback, quoter, indent, key_separator, item_separator); }

    Owned markers;  // The containers being written, by id. None if cycles are not looked for.
    Owned fallback;
    Owned quoter;
    Owned indent;
    Ref<Str> key_separator;
    Ref<Str> item_separator;
    Quoting quoting = Quoting::Custom;
    bool sorts_keys = false;
    bool skips_keys = false;
    bool allows_nan = false;
};

class Writer {
public:
    Writer(Thread& thread, const Encoder& encoder, Index depth)
        : output{thread}, thread_{thread}, encoder_{encoder}, depth_{depth} {}

    Result<void> write(Value value) {
        if (const auto* text = value.as_if<Str>())
            return write_string(*text);
        if (is_scalar(value))
            return write_scalar(value);
        TRY(thread_.check_stack(" while encoding a JSON object"));
        Dict* markers = encoder_.markers.as_if<Dict>();
        Value identity = Value::small_int(static_cast<int64_t>(value.bits()));
        if (markers) {
            if (TRY(markers->get(thread_, identity)))
                return thread_.raise(Exc::ValueError, "Circular reference detected");
            TRY(markers->set(thread_, identity, value));
        }
        if (value.is<List>() || value.is<Tuple>())
            TRY(write_array(value));
        else if (value.is<Dict>())
            TRY(write_object(value));
        else
            TRY(write(TRY(call(thread_, encoder_.fallback, value))));
        if (markers)
            TRY(markers->pop(thread_, identity));
        return thread_.poll();
    }

    StrBuilder output;

private:
    static bool is_scalar(Value value) { return value.is_none() || is_int(value) || is_float(value); }

    Result<void> write_scalar(Value value) {
        if (value.is_small_int()) {
            char digits[24];
            return output.append({digits, std::to_chars(digits, std::end(digits), value.as_small_int()).ptr});
        }
        if (value.is_none() || value.is_bool())
            return output.append(value.is_none() ? "null" : value.as_bool() ? "true" : "false");
        if (is_int(value))
            return output.append(TRY(int_to_text(thread_, value)));
        double number = float_value(value);
        if (std::isfinite(number))
            return output.append(float_repr(number));
        if (!encoder_.allows_nan)
            return thread_.raise(Exc::ValueError, "Out of range float values are not JSON compliant: {}", Repr{value});
        return output.append(std::isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
    }

    Result<void> write_string(const Str& text) {
        if (encoder_.quoting != Quoting::Custom)
            return append_quoted(output, text, encoder_.quoting);
        Owned quoted = TRY(call(thread_, encoder_.quoter, text));
        if (!quoted.is<Str>())
            return thread_.raise(Exc::TypeError, "encoder() must return a string, not {}", TypeName{quoted});
        return output.append(quoted.as<Str>());
    }

    Result<void> write_key(Value key) {
        if (const auto* text = key.as_if<Str>())
            return write_string(*text);
        Writer spelling{thread_, encoder_, 0};
        TRY(spelling.write_scalar(key));
        return write_string(*TRY(spelling.output.finish()));
    }

    Result<void> start_line() {
        if (encoder_.indent.is_none())
            return {};
        if (!encoder_.indent.is<Str>())
            return thread_.raise(Exc::TypeError, "indent must be a string or None, not {}", TypeName{encoder_.indent});
        TRY(output.append(U'\n'));
        for (Index level = 0; level < depth_; ++level)
            TRY(output.append(encoder_.indent.as<Str>()));
        return {};
    }

    Result<void> open(CodePoint bracket) {
        TRY(output.append(bracket));
        ++depth_;
        return start_line();
    }
    Result<void> separate() {
        TRY(output.append(*encoder_.item_separator));
        return start_line();
    }
    Result<void> close(CodePoint bracket) {
        --depth_;
        TRY(start_line());
        return output.append(bracket);
    }

    Result<void> write_array(Value sequence) {
        bool is_plain = sequence.is_exact<List>() || sequence.is_exact<Tuple>();
        Owned items = is_plain ? Owned{sequence} : TRY(List::from_iterable(thread_, sequence));
        if (items_of(items).empty())
            return output.append("[]");
        TRY(open('['));
        for (size_t position = 0; position < items_of(items).size(); ++position) {
            if (position > 0)
                TRY(separate());
            TRY(write(Owned{items_of(items)[position]}));
        }
        return close(']');
    }

    Result<void> write_member(const Owned& key, const Owned& value, bool& is_first) {
        if (!key.is<Str>() && !is_scalar(key)) {
            if (encoder_.skips_keys)
                return {};
            return thread_.raise(Exc::TypeError, "keys must be str, int, float, bool or None, not {}",
                                 *type_of(thread_, key).name);
        }
        if (!std::exchange(is_first, false))
            TRY(separate());
        TRY(write_key(key));
        TRY(output.append(*encoder_.key_separator));
        return write(value);
    }

    Result<void> write_object(Value mapping) {
        if (mapping.as<Dict>().length() == 0)
            return output.append("{}");
        TRY(open('{'));
        bool is_first = true;
        if (mapping.is_exact<Dict>() && !encoder_.sorts_keys) {
            for (size_t at = 0; const DictEntry* entry = mapping.as<Dict>().next(at);)
                TRY(write_member(Owned{entry->key}, Owned{entry->value}, is_first));
            return close('}');
        }
        Ref<List> pairs =
            TRY(List::from_iterable(thread_, TRY(call_method(thread_, mapping, thread_.name<"items">()))));
        if (encoder_.sorts_keys)
            TRY(pairs->sort(thread_));
        for (Index position = 0; position < pairs->length(); ++position) {
            const auto* pair = (*pairs)[position].as_if<Tuple>();
            if (!pair || pair->length() != 2)
                return thread_.raise(Exc::ValueError, "items must return 2-tuples");
            TRY(write_member((*pair)[0], (*pair)[1], is_first));
        }
        return close('}');
    }

    Thread& thread_;
    const Encoder& encoder_;
    Index depth_;
};

Result<Ref<Encoder>> create(Thread& thread, Type& type, Value markers, Value fallback, Value quoter, Value indent,
                            const Str& key_separator, const Str& item_separator, bool sorts_keys, bool skips_keys,
                            bool allows_nan) {
    if (!markers.is_none() && !markers.is<Dict>())
        return thread.raise(Exc::TypeError, "make_encoder() argument 1 must be dict or None, not {}",
                            TypeName{markers});
    Ref<Encoder> self = make_as<Encoder>(thread, type);
    self->markers = markers;
    self->fallback = fallback;
    self->quoter = quoter;
    self->indent = indent;
    self->key_separator = key_separator;
    self->item_separator = item_separator;
    self->sorts_keys = sorts_keys;
    self->skips_keys = skips_keys;
    self->allows_nan = allows_nan;
    for (Quoting quoting : {Quoting::Unicode, Quoting::Ascii}) {
        if (quoter.is<NativeFunction>() &&
            quoter.as<NativeFunction>().def == &quoting_functions[static_cast<size_t>(quoting)])
            self->quoting = quoting;
    }
    return self;
}

Result<Ref<Tuple>> encode_value(Thread& thread, Encoder& self, Value value, int depth) {
    Writer writer{thread, self, depth};
    TRY(writer.write(value));
    return pack(thread, TRY(writer.output.finish()));
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, markers, default, encoder, indent, key_separator, item_separator, sort_keys, skipkeys, "
           "allow_nan)",
           create>("Makes an encoder with the settings of a JSONEncoder."),
    method<"__call__(self, /, obj, _current_indent_level)", encode_value>("Gives the pieces of the JSON text."),
};

constexpr PropertyDef properties[] = {
    field<&Encoder::markers>("markers"),
    field<&Encoder::fallback>("default"),
    field<&Encoder::quoter>("encoder"),
    field<&Encoder::indent>("indent"),
    field<&Encoder::key_separator>("key_separator"),
    field<&Encoder::item_separator>("item_separator"),
    field<&Encoder::sorts_keys>("sort_keys"),
    field<&Encoder::skips_keys>("skipkeys"),
};

constinit const TypeSpec Encoder::spec{.name = "_json.Encoder",
                                       .doc = "Writes values as JSON.",
                                       .layout = &layout_of<Encoder>,
                                       .methods = methods,
                                       .properties = properties};

}  // namespace

// In the order of Quoting.
constinit const MethodDef quoting_functions[] = {
    method<"encode_basestring(string, /)", quote<Quoting::Unicode>>("Gives a string as JSON."),
    method<"encode_basestring_ascii(string, /)", quote<Quoting::Ascii>>("Gives a string as JSON, in ASCII."),
};

Type& encoder_type(Thread& thread) { return thread.type<Encoder>(); }

}  // namespace pycore::json
