// _string: str.format()'s parser, for string.Formatter.
#include "../shared/fields.h"
#include "pycore/api.h"
#include "pycore/iterating.h"

namespace pycore::builtins {
namespace {

template <UnarySlot Next, FixedString Name>
struct Reader : Object {
    static const TypeSpec spec;
    explicit Reader(Cursor cursor) : text{*cursor.text}, rest{cursor} {}

    Ref<Str> text;
    Cursor rest;
};
template <UnarySlot Next, FixedString Name>
constinit const TypeSpec Reader<Next, Name>::spec{
    .name = Name.text, .layout = &layout_of<Reader>, .slots = iterator_slots<Next>};

Result<Owned> next_markup(Thread& thread, Value self);
Result<Owned> next_accessor(Thread& thread, Value self);
using MarkupReader = Reader<next_markup, "formatteriterator">;
using AccessorReader = Reader<next_accessor, "fieldnameiterator">;

Result<Owned> next_markup(Thread& thread, Value self) {
    Cursor& rest = self.as<MarkupReader>().rest;
    if (rest.is_empty())
        return Owned{};
    Markup markup;
    TRY(take_markup(thread, rest, markup));
    Ref<Str> literal = TRY(markup.literal.to_str(thread));
    if (!markup.has_field)
        return pack(thread, literal, None, None, None);
    Ref<Str> name = TRY(markup.name.to_str(thread));
    Ref<Str> spec = TRY(markup.spec.to_str(thread));
    return pack(thread, literal, name, spec,
                markup.conversion ? Str::from_code_point(thread, markup.conversion) : nullptr);
}

Result<Owned> next_accessor(Thread& thread, Value self) {
    Cursor& rest = self.as<AccessorReader>().rest;
    if (rest.is_empty())
        return Owned{};
    Accessor accessor = TRY(take_accessor(thread, rest));
    return pack(thread, accessor.is_attribute, accessor.key);
}

Result<Cursor> cursor_over(Thread& thread, Value text) {
    if (!text.is<Str>())
        return thread.raise(Exc::TypeError, "expected str, got {}", TypeName{text});
    return Cursor{text.as<Str>()};
}

Result<Owned> parse_format(Thread& thread, Value format) {
    Cursor whole = TRY(cursor_over(thread, format));
    return make<MarkupReader>(thread, whole);
}

Result<Ref<Tuple>> split_field_name(Thread& thread, Value name) {
    Cursor rest = TRY(cursor_over(thread, name));
    Cursor argument = take_argument_name(rest);
    Index position = TRY(argument.as_number(thread));
    Owned first = position >= 0 ? make_int(thread, position) : Owned{TRY(argument.to_str(thread))};
    return pack(thread, first, make<AccessorReader>(thread, rest));
}

constexpr MethodDef functions[] = {
    method<"formatter_parser(format, /)", parse_format>(
        "Iterates over (literal, field name, specification, conversion)."),
    method<"formatter_field_name_split(name, /)", split_field_name>(
        "Gives a field's argument, and an iterator over its accessors."),
};

constexpr ModuleSpec string_module{.name = "_string", .doc = "The parser of format strings.", .functions = functions};

}  // namespace

PYCORE_MODULE(string_module)

}  // namespace pycore::builtins
