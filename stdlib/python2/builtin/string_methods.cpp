// The methods of str and unicode. Most are Python 3's, with the arguments coerced and the result widened.
#include <algorithm>
#include <array>
#include <deque>

#include "builtin.h"
#include "pycore/catalog.h"
#include "pycore/unicode.h"

namespace pycore::python2 {
namespace {

struct SharedMethod {
    const char* name;
    uint8_t text_position = 0;  // Of the first argument that is text. 0 if there is none.
    uint8_t text_count = text_position != 0;
    bool takes_none = false;
    bool takes_tuple = false;
};

constexpr SharedMethod shared_methods[] = {
    {"find", 1},
    {"rfind", 1},
    {"index", 1},
    {"rindex", 1},
    {"count", 1},
    {"partition", 1},
    {"rpartition", 1},
    {"replace", 1, 2},
    {"startswith", 1, 1, false, true},
    {"endswith", 1, 1, false, true},
    {"split", 1, 1, true},
    {"rsplit", 1, 1, true},
    {"strip", 1, 1, true},
    {"lstrip", 1, 1, true},
    {"rstrip", 1, 1, true},
    {"ljust", 2},
    {"rjust", 2},
    {"center", 2},
    {"splitlines"},
    {"zfill"},
    {"expandtabs"},
    {"isalpha"},
    {"isalnum"},
    {"isdigit"},
    {"isspace"},
    {"islower"},
    {"isupper"},
    {"istitle"},
    {"isdecimal"},
    {"isnumeric"},
    {"translate"},
    {"__format__", 1},
    {"__getnewargs__"},
    {"__sizeof__"},
};

// A copy of Python 3's definition, whose thunk comes first.
struct Adapted : MethodDef {
    const MethodDef* original;
    SharedMethod traits;

    std::span<const Value> texts_in(const Value* bound) const {
        return {bound + traits.text_position, traits.text_count};
    }
};

struct AdaptedMethods {
    std::deque<Adapted> all;
};

constexpr size_t most_parameters = 4;
using Coercion = Result<Ref<Str>> (*)(Thread&, Value);

Result<Ref<Str>> bytes_of(Thread& thread, Value value) {
    if (value.is<Str>())
        return value.as<Str>();
    if (!has_buffer(thread, value))
        return thread.raise(Exc::TypeError, "expected a string or other character buffer object");
    return Str::from_latin1(thread, TRY(Buffer::of(thread, value)).view());
}

Result<Owned> coerce_argument(Thread& thread, const Adapted& def, Value value, Coercion coerce) {
    if (value.is_none() && def.traits.takes_none)
        return value;
    if (def.traits.takes_tuple && !has_buffer(thread, value))
        return thread.raise(Exc::TypeError, "{} first arg must be str, unicode, or tuple, not {}", def.name(),
                            TypeName{value});
    if (def.name().ends_with("strip") && !value.is<Str>())
        return thread.raise(Exc::TypeError, "{} arg must be None, str or unicode", def.name());
    return coerce(thread, value);
}

Result<Owned> call_coerced(Thread& thread, const Adapted& def, const Value* bound, Coercion coerce) {
    Owned arguments[most_parameters];
    std::copy_n(bound, def.signature.count, arguments);
    arguments[0] = TRY(coerce(thread, bound[0]));
    for (Owned& text : std::span{arguments + def.traits.text_position, def.traits.text_count})
        text = TRY(coerce_argument(thread, def, text, coerce));
    return def.original->thunk(thread, borrow(arguments, most_parameters).data(), *def.original);
}

// For startswith() and endswith(), which coerce each choice only when they come to it.
bool has_choices(const Value* bound, const MethodDef& def) {
    return static_cast<const Adapted&>(def).traits.takes_tuple && bound[1].is<Tuple>();
}
Result<Owned> try_choices(Thread& thread, const Value* bound, const MethodDef& def) {
    for (Value choice : bound[1].as<Tuple>()) {
        if (!has_buffer(thread, choice))
            return thread.raise(Exc::TypeError, "expected a string or other character buffer object");
        if (TRY(call_definition(thread, def, bound[0], choice, bound[2], bound[3])) == True)
            return True;
    }
    return False;
}

Result<Owned> call_on_unicode(Thread& thread, const Value* bound, const MethodDef& def) {
    if (has_choices(bound, def))
        return try_choices(thread, bound, def);
    // Python 3 would take str(self) here.
    if (def.name() == "__format__" && bound[1].is<Str>() && bound[1].as<Str>().length() == 0)
        return unicode_of(thread, bound[0]);
    Owned result = TRY(call_coerced(thread, static_cast<const Adapted&>(def), bound, coerce_to_unicode));
    std::span<Owned> texts{&result, result.is<Str>()};
    if (result.is<List>() || result.is<Tuple>())
        texts = {result.is<List>() ? result.as<List>().items() : result.as<Tuple>().items(), items_of(result).size()};
    for (Owned& text : texts)
        text = TRY(as_wide_str(thread, std::move(text).cast<Str>()));
    return result;
}

[[gnu::noinline]] Result<Owned> call_on_mixture(Thread& thread, const Value* bound, const Adapted& def) {
    if (has_choices(bound, def))
        return try_choices(thread, bound, def);
    if (std::ranges::any_of(def.texts_in(bound), is_unicode) && def.name() != "__format__") {
        if (def.traits.text_position == 2)
            return thread.raise(Exc::TypeError, "{}() argument 2 must be char, not unicode", def.name());
        return call_on_unicode(thread, bound, def);
    }
    return call_coerced(thread, def, bound, bytes_of);
}

Result<Owned> call_on_str(Thread& thread, const Value* bound, const MethodDef& given) {
    const auto& def = static_cast<const Adapted&>(given);
    for (Value text : def.texts_in(bound)) {
        if (!text.is_exact<Str>() && !(text.is_none() && def.traits.takes_none)) [[unlikely]]
            return call_on_mixture(thread, bound, def);
    }
    return def.original->thunk(thread, bound, *def.original);
}

Result<void> add_adapted(Thread& thread, Type& type, const MethodDef& original, SharedMethod traits,
                         MethodDef::Thunk thunk) {
    Adapted& def = thread.state<AdaptedMethods>().all.emplace_back(Adapted{original, &original, traits});
    def.thunk = thunk;
    def.signature.positional_only = def.signature.count;
    return type.dict->set_name(thread, def.name(), NativeFunction::create_method(thread, def, type));
}

Result<Ref<Str>> join_unicode(Thread& thread, Str& self, Values given) {
    Ref<Tuple> parts = TRY(Tuple::from(thread, given));
    for (Owned& part : std::span{parts->items(), parts->values().size()}) {
        if (!part.is<Str>())
            return thread.raise(Exc::TypeError, "sequence item {}: expected string or Unicode, {} found",
                                &part - parts->items(), TypeName{part});
        if (!is_ascii(part.as<Str>()))
            part = TRY(coerce_to_unicode(thread, part));
    }
    Ref<Str> separator = parts->length() > 1 ? TRY(coerce_to_unicode(thread, self)) : Ref{self};
    return as_wide_str(thread, TRY(join(thread, *separator, parts->values())));
}

Result<Ref<Str>> join_strings(Thread& thread, Str& self, Value iterable) {
    Owned parts = iterable;
    if (!parts.is_exact<List>() && !parts.is_exact<Tuple>()) {
        if (!is_iterable(thread, iterable))
            return thread.raise(Exc::TypeError, "can only join an iterable");
        parts = TRY(List::from_iterable(thread, iterable));
    }
    Values items = items_of(parts);
    if (items.size() == 1 && &type_of(thread, items[0]) == &unicode_type(thread))
        return items[0].as<Str>();
    if (is_unicode(self))
        return join_unicode(thread, self, items);
    for (const Value& item : items) {
        if (item.is_exact<Str>() || is_str(item)) [[likely]]
            continue;
        if (is_unicode(item))
            return join_unicode(thread, self, items);
        return thread.raise(Exc::TypeError, "sequence item {}: expected string, {} found", &item - items.data(),
                            TypeName{item});
    }
    return join(thread, self, items);
}

Result<Owned> translate_bytes(Thread& thread, Str& self, Value given_table, Value given_deleted) {
    constexpr size_t byte_count = 256;
    if (is_unicode(given_deleted) || (is_unicode(given_table) && given_deleted))
        return thread.raise(Exc::TypeError, "deletions are implemented differently for unicode");
    if (is_unicode(given_table))
        return call_method(thread, TRY(coerce_to_unicode(thread, self)), "translate", given_table);
    Ref<Str> table = given_table.is_none() ? nullptr : TRY(bytes_of(thread, given_table));
    if (table && table->length() != byte_count)
        return thread.raise(Exc::ValueError, "translation table must be 256 characters long");
    std::array<bool, byte_count> is_deleted{};
    if (Ref<Str> deleted = given_deleted ? TRY(bytes_of(thread, given_deleted)) : nullptr) {
        for (uint8_t byte : deleted->bytes())
            is_deleted[byte] = true;
    }
    BytesBuilder translated{thread};
    char* start = TRY(translated.extend(self.length()));
    char* out = start;
    for (uint8_t byte : self.bytes()) {
        if (!is_deleted[byte])
            *out++ = static_cast<char>(table ? table->data()[byte] : byte);
    }
    translated.truncate(out - start);
    if (self.exact_kind == Kind::Str && translated.view() == self.bytes())
        return self;
    return translated.finish();
}

template <auto Convert>
Result<Owned> apply_codec(Thread& thread, Value self, const std::optional<std::string>& encoding,
                          const std::optional<std::string>& errors) {
    Owned result = TRY(Convert(thread, self, encoding.value_or(default_encoding(thread)), errors.value_or("strict")));
    if (!result.is<Str>())
        return thread.raise(Exc::TypeError, "{} did not return a string/unicode object (type={})",
                            Convert == encode_object ? "encoder" : "decoder", TypeName{result});
    return result;
}

enum class Casing : uint8_t { Lower, Upper, Swapped, Capitalized, Title };

// Each character maps to one character, whatever its neighbours.
template <Casing To>
Result<Ref<Str>> change_case(Thread& thread, const Str& self) {
    using unicode::Case;
    StrBuilder changed{thread};
    bool follows_cased = false;
    for (Index position = 0; position < self.length(); ++position) {
        CodePoint character = self[position];
        uint16_t traits = unicode::traits_of(character);
        bool is_raised = To == Casing::Upper || (To == Casing::Swapped && (traits & unicode::Lower)) ||
                         (To == Casing::Capitalized && position == 0) || (To == Casing::Title && !follows_cased);
        Case target = !is_raised ? Case::Lower : To == Casing::Title ? Case::Title : Case::Upper;
        auto mapped = unicode::map_case(character, target);
        if (target == Case::Lower || std::next(mapped.begin()) == mapped.end())
            character = *mapped.begin();
        TRY(changed.append(character));
        follows_cased = traits & (unicode::Lower | unicode::Upper | unicode::Title);
    }
    return as_wide_str(thread, TRY(changed.finish()));
}

// The parts of a unicode template are unicode too.
Result<Owned> like_template(Thread& thread, const Str& self, Value part) {
    if (!is_unicode(self) || (!part.is<Str>() && !part.is<Tuple>()))
        return part;
    if (part.is<Str>())
        return as_wide_str(thread, part.as<Str>());
    Ref<Tuple> parts = TRY(Tuple::from(thread, part.as<Tuple>().values()));
    for (Owned& item : std::span{parts->items(), parts->values().size()})
        item = TRY(like_template(thread, self, item));
    return parts;
}

Result<Owned> iterate_like_template(Thread& thread, const Str& self, Value iterable) {
    return get_iterator(thread, TRY(like_template(thread, self, TRY(Tuple::from_iterable(thread, iterable)))));
}

Result<Owned> call_template_parser(Thread& thread, std::string_view name, Str& self) {
    Ref<Module> parsers = TRY(Module::create(thread, thread.name<"_string">()));
    TRY(initialize_as_bundled(thread, *parsers, "_string"));
    return call_method(thread, parsers, name, self);
}

Result<Owned> parse_template(Thread& thread, Str& self) {
    return iterate_like_template(thread, self, TRY(call_template_parser(thread, "formatter_parser", self)));
}

Result<Ref<Tuple>> split_field_name(Thread& thread, Str& self) {
    Owned halves = TRY(call_template_parser(thread, "formatter_field_name_split", self));
    Owned first = TRY(like_template(thread, self, halves.as<Tuple>()[0]));
    return pack(thread, first, TRY(iterate_like_template(thread, self, halves.as<Tuple>()[1])));
}

constexpr MethodDef common_methods[] = {
    get_slice_method,
    method<"join(self, iterable, /)", join_strings>("Concatenates the strings, with this one between them."),
    method<"format(self, /, *args, **kwargs)", brace_format>("Replaces each field in braces by an argument."),
    method<"encode(self, /, encoding=<unset>, errors=<unset>)", apply_codec<encode_object>>(
        "Applies a codec's encoder."),
    method<"decode(self, /, encoding=<unset>, errors=<unset>)", apply_codec<decode_object>>(
        "Applies a codec's decoder."),
    method<"_formatter_parser(self, /)", parse_template>(
        "Iterates over the parts of a template, for string.Formatter."),
    method<"_formatter_field_name_split(self, /)", split_field_name>("Splits a field's name, for string.Formatter."),
};

constexpr MethodDef str_methods[] = {
    method<"translate(self, table, deletechars=<unset>, /)", translate_bytes>(
        "Drops deletechars, and replaces each other byte by its entry in the table, unless that is None."),
};

constexpr MethodDef unicode_methods[] = {
    method<"lower(self, /)", change_case<Casing::Lower>>("Converts to lower case."),
    method<"upper(self, /)", change_case<Casing::Upper>>("Converts to upper case."),
    method<"swapcase(self, /)", change_case<Casing::Swapped>>("Exchanges upper and lower case."),
    method<"capitalize(self, /)", change_case<Casing::Capitalized>>(
        "Makes the first character a capital, and the rest lower case."),
    method<"title(self, /)", change_case<Casing::Title>>("Makes each word a capital followed by lower case."),
};

constinit const TypeSpec common_changes{.methods = common_methods};
constinit const TypeSpec str_changes{.methods = str_methods};
constinit const TypeSpec unicode_changes{.methods = unicode_methods};

}  // namespace

Result<void> install_string_methods(Thread& thread) {
    Type& str = thread.type(Kind::Str);
    Type& unicode = unicode_type(thread);
    for (SharedMethod traits : shared_methods) {
        const MethodDef& original = definition_of(thread, str, traits.name);
        TRY(add_adapted(thread, unicode, original, traits, call_on_unicode));
        if (traits.text_count != 0)
            TRY(add_adapted(thread, str, original, traits, call_on_str));
    }
    TRY(amend_type(thread, unicode, common_changes));
    TRY(amend_type(thread, unicode, unicode_changes));
    TRY(amend_type(thread, str, common_changes));
    TRY(amend_type(thread, str, str_changes));
    return remove_names(thread, str,
                        "__iter__ casefold format_map isascii isdecimal isidentifier isnumeric isprintable maketrans "
                        "removeprefix removesuffix");
}

}  // namespace pycore::python2
