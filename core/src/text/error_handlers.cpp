// The registry of error handlers, and the standard ones.
#include <algorithm>

#include "pycore/api.h"
#include "pycore/codec_support.h"
#include "pycore/unicode.h"
#include "text/utf8.h"

namespace pycore {
namespace {

enum FaultKind : unsigned { InEncoding = 1, InDecoding = 2, InTranslation = 4, Anywhere = 7 };

// What a Unicode error says, with its range fitted to its object.
struct Fault {
    static Result<Fault> of(Thread& thread, Value error, unsigned accepted_kinds);

    Result<Owned> resume(Thread& thread, Value replacement) const { return pack(thread, replacement, end); }
    Raised give_up(Thread& thread) const { return thread.raise_exception(error.as<Exception>()); }

    Value error;
    unsigned kind = 0;
    Owned object;
    TextView text;
    Index start = 0;
    Index end = 0;
};

Result<Fault> Fault::of(Thread& thread, Value error, unsigned accepted_kinds) {
    Fault fault;
    fault.error = error;
    fault.kind = has_type(thread, error, thread.type(Exc::UnicodeEncodeError))      ? InEncoding
                 : has_type(thread, error, thread.type(Exc::UnicodeDecodeError))    ? InDecoding
                 : has_type(thread, error, thread.type(Exc::UnicodeTranslateError)) ? InTranslation
                                                                                    : 0u;
    if (!(fault.kind & accepted_kinds))
        return thread.raise(Exc::TypeError, "don't know how to handle {} in error callback", TypeName{error});
    fault.object = TRY(get_attr(thread, error, thread.name<"object">()));
    if (fault.kind == InDecoding ? !fault.object.is<Bytes>() : !fault.object.is<Str>())
        return thread.raise(Exc::TypeError, "object attribute must be {}",
                            fault.kind == InDecoding ? "bytes" : "unicode");
    fault.text = fault.kind == InDecoding ? TextView{fault.object.as<Bytes>().view()} : fault.object.as<Str>();
    Index start = TRY(to_index(thread, TRY(get_attr(thread, error, thread.name<"start">()))));
    Index end = TRY(to_index(thread, TRY(get_attr(thread, error, thread.name<"end">()))));
    fault.start = std::max<Index>(0, std::min(start, fault.text.length - 1));
    fault.end = std::min(std::max<Index>(end, 1), fault.text.length);
    return fault;
}

// Replaces each unit in the range by some ASCII text.
Result<Owned> spell_out(Thread& thread, Value error, unsigned accepted_kinds,
                        Result<std::string> (*spell)(Thread&, CodePoint)) {
    Fault fault = TRY(Fault::of(thread, error, accepted_kinds));
    StrBuilder replacement{thread};
    for (Index position = fault.start; position < fault.end; ++position)
        TRY(replacement.append(TRY(spell(thread, fault.text[position]))));
    return fault.resume(thread, TRY(replacement.finish()));
}

Result<Owned> strict(Thread& thread, Value error) {
    if (!error.is<Exception>())
        return thread.raise(Exc::TypeError, "codec must pass exception instance");
    return thread.raise_exception(error.as<Exception>());
}

Result<Owned> ignore(Thread& thread, Value error) {
    return TRY(Fault::of(thread, error, Anywhere)).resume(thread, *thread.builtins.empty_str);
}

Result<Owned> replace(Thread& thread, Value error) {
    Fault fault = TRY(Fault::of(thread, error, Anywhere));
    StrBuilder replacement{thread};
    TRY(replacement.append(fault.kind == InEncoding ? U'?' : unicode::replacement_character,
                           fault.kind == InDecoding ? 1 : fault.end - fault.start));
    return fault.resume(thread, TRY(replacement.finish()));
}

Result<Owned> replace_by_reference(Thread& thread, Value error) {
    return spell_out(thread, error, InEncoding, [](Thread&, CodePoint code_point) -> Result<std::string> {
        return "&#" + std::to_string(code_point) + ";";
    });
}

Result<Owned> replace_by_escape(Thread& thread, Value error) {
    return spell_out(thread, error, Anywhere, [](Thread&, CodePoint code_point) -> Result<std::string> {
        return unicode::hex_escape(code_point);
    });
}

Result<Owned> replace_by_name(Thread& thread, Value error) {
    return spell_out(thread, error, InEncoding, [](Thread& thread, CodePoint code_point) -> Result<std::string> {
        std::string name = TRY(unicode::name_of(thread, code_point));
        return name.empty() ? unicode::hex_escape(code_point) : "\\N{" + name + "}";
    });
}

Result<Owned> escape_surrogates(Thread& thread, Value error) {
    Fault fault = TRY(Fault::of(thread, error, InEncoding | InDecoding));
    if (fault.kind == InEncoding) {
        BytesBuilder bytes{thread};
        for (Index position = fault.start; position < fault.end; ++position) {
            if (fault.text[position] < escaped_byte(0x80) || fault.text[position] > escaped_byte(0xff))
                return fault.give_up(thread);
            TRY(bytes.append(static_cast<char>(fault.text[position])));
        }
        return fault.resume(thread, TRY(bytes.finish()));
    }
    StrBuilder escaped{thread};
    Index position = fault.start;
    for (; position < std::min(fault.end, fault.start + 4) && fault.text[position] >= 0x80; ++position)
        TRY(escaped.append(escaped_byte(fault.text[position])));
    if (position == fault.start)
        return fault.give_up(thread);
    return pack(thread, TRY(escaped.finish()), position);
}

// How one of the UTF encodings would store a surrogate.
struct SurrogateForm {
    static constexpr int utf8_size = 3;

    static SurrogateForm in(const Str& encoding) {
        std::string name;
        for (char letter : encoding.utf8()) {
            if (letter != '-' && letter != '_')
                name += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 32) : letter;
        }
        if (name == "utf8" || name == "cp65001")
            return {utf8_size, true};
        bool is_big_endian = name.ends_with("be");
        if (is_big_endian || name.ends_with("le"))
            name.resize(name.size() - 2);
        return {name == "utf16" ? 2 : name == "utf32" ? 4 : 0, is_big_endian};
    }

    int shift_of(int position) const { return 8 * (is_big_endian ? size - 1 - position : position); }

    void write(char* out, CodePoint surrogate) const {
        if (size == utf8_size) {
            write_utf8(out, surrogate);
            return;
        }
        for (int position = 0; position < size; ++position)
            out[position] = static_cast<char>(surrogate >> shift_of(position));
    }

    CodePoint read(const uint8_t* bytes) const {
        CodePoint bits = 0;
        for (int position = 0; position < size; ++position)
            bits |= CodePoint{bytes[position]} << shift_of(position);
        if (size != utf8_size)
            return bits;
        return (bits & 0xf0c0c0) == 0xe08080 ? (bits >> 4 & 0xf000) | (bits >> 2 & 0xfc0) | (bits & 0x3f) : 0;
    }

    int size;  // 0 for any other encoding.
    bool is_big_endian;
};

Result<Owned> pass_surrogates(Thread& thread, Value error) {
    Fault fault = TRY(Fault::of(thread, error, InEncoding | InDecoding));
    Owned encoding = TRY(get_attr(thread, error, thread.name<"encoding">()));
    if (!encoding.is<Str>())
        return thread.raise(Exc::TypeError, "encoding attribute must be unicode");
    SurrogateForm form = SurrogateForm::in(encoding.as<Str>());
    if (form.size == 0)
        return fault.give_up(thread);
    if (fault.kind == InDecoding) {
        CodePoint found = fault.text.length - fault.start >= form.size ? form.read(fault.text.data + fault.start) : 0;
        if (!unicode::is_surrogate(found))
            return fault.give_up(thread);
        return pack(thread, Str::from_code_point(thread, found), fault.start + form.size);
    }
    BytesBuilder bytes{thread};
    for (Index position = fault.start; position < fault.end; ++position) {
        if (!unicode::is_surrogate(fault.text[position]))
            return fault.give_up(thread);
        form.write(TRY(bytes.extend(form.size)), fault.text[position]);
    }
    return fault.resume(thread, TRY(bytes.finish()));
}

// Each is registered under its name, up to the underscore.
constexpr MethodDef standard_handlers[] = {
    method<"strict_errors(error, /)", strict>("Raises the error."),
    method<"ignore_errors(error, /)", ignore>("Skips what cannot be converted."),
    method<"replace_errors(error, /)", replace>("Puts in a question mark, or U+FFFD."),
    method<"xmlcharrefreplace_errors(error, /)", replace_by_reference>("Puts in XML character references."),
    method<"backslashreplace_errors(error, /)", replace_by_escape>("Puts in hexadecimal escapes."),
    method<"namereplace_errors(error, /)", replace_by_name>("Puts in \\N{...} escapes."),
    method<"surrogateescape(error, /)", escape_surrogates>("Keeps stray bytes as lone surrogates, and restores them."),
    method<"surrogatepass(error, /)", pass_surrogates>("Lets the UTF encodings carry lone surrogates."),
};

struct HandlerRegistry {
    Ref<Dict> handlers;
};

Result<Dict*> handlers_of(Thread& thread) {
    Ref<Dict>& handlers = thread.state<HandlerRegistry>().handlers;
    if (!handlers) {
        Ref<Dict> standard = make<Dict>(thread);
        for (const MethodDef& def : standard_handlers)
            TRY(standard->set_name(thread, def.name().substr(0, def.name().find('_')),
                                   NativeFunction::create(thread, def, None)));
        handlers = std::move(standard);
    }
    return handlers.get();
}

}  // namespace

Result<void> register_error_handler(Thread& thread, std::string_view name, Value handler) {
    if (!is_callable(thread, handler))
        return thread.raise(Exc::TypeError, "handler must be callable");
    return TRY(handlers_of(thread))->set_name(thread, name, handler);
}

Result<Owned> lookup_error_handler(Thread& thread, std::string_view name) {
    if (Value handler = TRY(handlers_of(thread))->get_name(thread, name))
        return handler;
    return thread.raise(Exc::LookupError, "unknown error handler name '{}'", name);
}

}  // namespace pycore
