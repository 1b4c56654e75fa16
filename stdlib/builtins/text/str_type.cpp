#include "../formatting/formatting.h"
#include "pycore/codecs.h"
#include "pycore/constructors.h"
#include "shared_methods.h"

namespace pycore::builtins {
namespace {

Result<Ref<Str>> decode_object(Thread& thread, Value object, const Argument& encoding, const Argument& errors) {
    CodecChoice codec;
    TRY(codec.read(thread, encoding, errors));
    if (!object)
        return *thread.builtins.empty_str;
    if (object.is<Str>())
        return thread.raise(Exc::TypeError, "decoding str is not supported");
    Result<Buffer> bytes = Buffer::of(thread, object);
    if (bytes.failed()) {
        thread.take_exception();
        return thread.raise(Exc::TypeError, "decoding to str: need a bytes-like object, {} found", TypeName{object});
    }
    return decode(thread, bytes.value().view(), codec.encoding, codec.errors);
}

Result<Ref<Str>> str_new(Thread& thread, Type& type, Value object, const Argument& encoding, const Argument& errors) {
    Ref<Str> text = TRY(object && !encoding.value && !errors.value ? to_str(thread, object)
                                                                   : decode_object(thread, object, encoding, errors));
    if (&type == &thread.type<Str>())
        return text;
    return str_as(thread, type, *text);
}

Result<Owned> construct(Thread& thread, Type&, Args args) {
    if (args.count > 3)
        TRY(expect_positional(thread, "str", args, 0, 3));
    if (args.count != 1 || args.names)
        return Owned{};
    return to_str(thread, args[0]);
}

Result<Owned> compare_strs(Thread&, Value self, Value other, CompareOp op) {
    if (!other.is<Str>())
        return NotImplemented;
    if (op == CompareOp::Equal || op == CompareOp::NotEqual)
        return Value::boolean(self.as<Str>().equals(other.as<Str>()) == (op == CompareOp::Equal));
    return Value::boolean(holds(op, self.as<Str>().compare(other.as<Str>()), 0));
}

Result<Owned> concat_strs(Thread& thread, Value self, Value other) {
    if (!other.is<Str>())
        return thread.raise(Exc::TypeError, "can only concatenate str (not \"{}\") to str", TypeName{other});
    return concat(thread, self.as<Str>(), other.as<Str>());
}

Result<Ref<Str>> join_strs(Thread& thread, const Str& self, Value iterable) {
    return join(thread, self, items_of(TRY(parts_to_join(thread, iterable))));
}

Result<Ref<Bytes>> encode_str(Thread& thread, const Str& self, const Argument& encoding, const Argument& errors) {
    CodecChoice codec;
    TRY(codec.read(thread, encoding, errors));
    return encode(thread, self, codec.encoding, codec.errors);
}

// What a character becomes: a code point, None or a str.
Result<Owned> translation_of(Thread& thread, Value table, CodePoint character) {
    Value key = Value::small_int(character);
    Result<Owned> found =
        table.is_exact<Dict>() ? Result<Owned>{table.as<Dict>().get(thread, key)} : get_item(thread, table, key);
    if (found.failed() ? thread.catch_exception(Exc::LookupError) : !found.value())
        return key;
    Owned mapped = TRY(std::move(found));
    if (is_int(mapped)) {
        if (int64_t number; int_fits(mapped, number) && number >= 0 && number <= unicode::max_code_point)
            return Value::small_int(number);
        return thread.raise(Exc::ValueError, "character mapping must be in range(0x110000)");
    }
    if (!mapped.is_none() && !mapped.is<Str>())
        return thread.raise(Exc::TypeError, "character mapping must return integer, None or str");
    return mapped;
}

// Appends the run of ASCII text from `position` that is known to stay ASCII, and gives its end.
Result<Index> translate_known(StrBuilder& translated, const Str& text, Index position, const uint8_t* ascii_of) {
    constexpr Index batch = 256;
    for (Index count = batch; count == batch; position += count) {
        char run[batch];
        const uint8_t* units = text.data() + position;
        Index limit = std::min(batch, text.length() - position);
#pragma clang loop unroll_count(4)
        for (count = 0; count < limit && ascii_of[units[count]] < 0x80; ++count)
            run[count] = static_cast<char>(ascii_of[units[count]]);
        if (count > 0)
            TRY(translated.append(std::string_view{run, static_cast<size_t>(count)}));
    }
    return position;
}

Result<Ref<Str>> translate(Thread& thread, const Str& self, Value table) {
    // The table is asked only once about each ASCII character that does not become a str.
    std::array<Value, 128> known;
    std::array<uint8_t, 128> ascii_of;
    ascii_of.fill(0x80);
    StrBuilder translated{thread};
    for (Index position = 0; position < self.length(); ++position) {
        if (self.is_ascii()) {
            position = TRY(translate_known(translated, self, position, ascii_of.data()));
            if (position == self.length())
                break;
        }
        CodePoint character = self[position];
        Owned mapped = character < known.size() ? known[character] : Value{};
        if (!mapped) {
            mapped = TRY(translation_of(thread, table, character));
            if (character < known.size() && !mapped.is_object())
                known[character] = mapped;
            if (character < known.size() && mapped.is_small_int() && mapped.as_small_int() < 0x80)
                ascii_of[character] = static_cast<uint8_t>(mapped.as_small_int());
        }
        if (mapped.is_small_int())
            TRY(translated.append(static_cast<CodePoint>(mapped.as_small_int())));
        else if (!mapped.is_none())
            TRY(translated.append(mapped.as<Str>()));
    }
    return translated.finish();
}

Result<Ref<Dict>> table_from_dict(Thread& thread, Value source) {
    if (!source.is_exact<Dict>())
        return thread.raise(Exc::TypeError, "if you give only one argument to maketrans it must be a dict");
    Ref<Dict> table = make<Dict>(thread);
    for (size_t at = 0; const DictEntry* entry = source.as<Dict>().next(at);) {
        Owned key = entry->key;
        if (const auto* character = key.as_if<Str>()) {
            if (character->length() != 1)
                return thread.raise(Exc::ValueError, "string keys in translate table must be of length 1");
            key = Value::small_int((*character)[0]);
        } else if (!is_int(key)) {
            return thread.raise(Exc::TypeError, "keys in translate table must be strings or integers");
        }
        TRY(table->set(thread, key, entry->value));
    }
    return table;
}

Result<Ref<Dict>> make_table(Thread& thread, Value source, const Argument& targets, const Argument& dropped) {
    if (!targets.value)
        return table_from_dict(thread, source);
    const Str& to = *TRY(convert<Str&>(thread, targets.value, targets.parameter));
    const Str& unwanted =
        dropped.value ? *TRY(convert<Str&>(thread, dropped.value, dropped.parameter)) : *thread.builtins.empty_str;
    const auto* from = source.as_if<Str>();
    if (!from)
        return thread.raise(Exc::TypeError, "first maketrans argument must be a string if there is a second argument");
    if (from->length() != to.length())
        return thread.raise(Exc::ValueError, "the first two maketrans arguments must have equal length");
    Ref<Dict> table = make<Dict>(thread);
    for (Index position = 0; position < to.length(); ++position)
        TRY(table->set(thread, Value::small_int((*from)[position]), Value::small_int(to[position])));
    for (Index position = 0; position < unwanted.length(); ++position)
        TRY(table->set(thread, Value::small_int(unwanted[position]), None));
    return table;
}

bool is_identifier(Thread&, const Str& self) { return unicode::is_identifier(self); }
bool is_printable(Thread&, const Str& self) { return self.length() == 0 || all_have(self, unicode::Printable); }
size_t size_in_memory(Thread&, const Str& self) { return self.byte_size(); }

constexpr auto methods =
    shared_methods +
    std::array{
        method<"__new__(cls, /, object=<unset>, encoding=<unset>, errors=<unset>)", str_new>("Makes a string."),
        method<"__format__(self, format_spec, /)", format_text>("Formats the string as the specification says."),
        method<"__getnewargs__(self, /)", string_new_arguments>("Gives the arguments that would make a copy."),
        method<"__sizeof__(self, /)", size_in_memory>("Gives the size in memory, in bytes."),
        method<"format(self, /, *args, **kwargs)", str_format>("Replaces each field in braces by an argument."),
        method<"format_map(self, mapping, /)", str_format_map>("Replaces each field in braces from the mapping."),
        method<"join(self, iterable, /)", join_strs>("Concatenates the strings, with this one between them."),
        method<"replace(self, old, new, /, count=-1)", replace>("Replaces old by new, at most count times if given."),
        method<"ljust(self, width, fillchar=' ', /)", pad<Side::Right>>("Pads on the right to the width."),
        method<"rjust(self, width, fillchar=' ', /)", pad<Side::Left>>("Pads on the left to the width."),
        method<"center(self, width, fillchar=' ', /)", pad<Side::Both>>("Pads on both sides to the width."),
        method<"encode(self, /, encoding='utf-8', errors='strict')", encode_str>("Converts to bytes."),
        method<"casefold(self, /)", change_case<Casing::Folded>>("Removes all distinctions of case."),
        method<"translate(self, table, /)", translate>(
            "Replaces each character by what the table has for its ordinal."),
        static_method<"maketrans(x, y=<unset>, z=<unset>, /)", make_table>(
            "Makes a table for translate(): from a dict, or mapping x to y and dropping z."),
        method<"isdecimal(self, /)", is_made_of<unicode::Decimal>>("Whether it is one or more decimal digits."),
        method<"isnumeric(self, /)", is_made_of<unicode::Numeric>>("Whether it is one or more numerals."),
        method<"isidentifier(self, /)", is_identifier>("Whether it is a valid name or a keyword."),
        method<"isprintable(self, /)", is_printable>("Whether repr() would escape no character for being unprintable."),
    };

void fill_slots(Slots& slots) {
    slots.repr = [](Thread& thread, Value self) { return quote(thread, self, "", ""); };
    slots.str = [](Thread& thread, Value self) { return self.as<Str>().substring(thread, 0, self.as<Str>().length()); };
    slots.hash = [](Thread&, Value self) -> Result<Hash> { return self.as<Str>().hash(); };
    slots.compare = compare_strs;
    slots.concat = concat_strs;
    slots.set_both(BinaryOp::Modulo, str_percent);
    slots.construct = construct;
    fill_shared_slots(slots);
}

constinit const TypeSpec spec{
    .name = "str",
    .doc = "str(object='') -> str\nstr(bytes_or_buffer[, encoding[, errors]]) -> str\n\n"
           "An immutable sequence of Unicode code points: the text of an object, or bytes decoded.",
    .flags = Subclassable | MatchesSelf,
    .methods = methods,
    .slots = fill_slots,
};

}  // namespace

Result<void> install_str(Thread& thread) { return install_type(thread, Kind::Str, spec); }

}  // namespace pycore::builtins
