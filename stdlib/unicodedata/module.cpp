#include <strings.h>

#include "database.h"
#include "pycore/api.h"
#include "pycore/codecs.h"
#include "pycore/text_view.h"

namespace pycore::unicodedata {
namespace {

// The module's functions are these methods, with the module as their `self`.
struct OldDatabase : Object {
    static const TypeSpec spec;
};

Version version_of(Value self) { return self.is<OldDatabase>() ? Version::Old : Version::Current; }

template <auto Member>
auto read_property(Thread&, Value self, CodePoint character) {
    return properties_of(version_of(self), character).*Member;
}

template <auto Member, FixedString Complaint>
Result<Owned> read_number(Thread& thread, Value self, CodePoint character, Value fallback) {
    if (auto number = read_property<Member>(thread, self, character))
        return to_python(thread, *number);
    if (!fallback)
        return thread.raise(Exc::ValueError, Complaint.view());
    return fallback;
}

Result<Owned> name(Thread& thread, Value self, CodePoint character, Value fallback) {
    std::string found = character_name(character);
    if (!found.empty() && std::string_view{properties_of(version_of(self), character).category} != "Cn")
        return Str::from(thread, found);
    if (!fallback)
        return thread.raise(Exc::ValueError, "no such name");
    return fallback;
}

Result<Ref<Str>> lookup(Thread& thread, Value self, Value given) {
    constexpr size_t longest_name = 256;
    std::string wanted =
        given.is<Str>() ? TRY(to_utf8(thread, given.as<Str>())) : std::string{TRY(Buffer::of(thread, given)).view()};
    if (wanted.size() > longest_name)
        return thread.raise(Exc::KeyError, "name too long");
    std::u32string found = characters_named(wanted);
    // Version 3.2.0 has neither aliases nor named sequences.
    if (found.empty() ||
        (version_of(self) == Version::Old && strcasecmp(character_name(found[0]).c_str(), wanted.c_str()) != 0))
        return thread.raise(Exc::KeyError, "undefined character name '{}'", wanted);
    return make_str(thread, {found.data(), static_cast<Index>(found.size()), sizeof(CodePoint)});
}

Result<Ref<Str>> to_normal_form(Thread& thread, Value self, const Str& form, const Str& text) {
    bool is_composed = form.equals("NFC") || form.equals("NFKC");
    if (!is_composed && !form.equals("NFD") && !form.equals("NFKD") && text.length() > 0)
        return thread.raise(Exc::ValueError, "invalid normalization form");
    return normalize(thread, version_of(self), {.is_composed = is_composed, .is_compatible = form.length() == 4}, text);
}

Result<bool> is_normalized(Thread& thread, Value self, const Str& form, const Str& text) {
    return TRY(to_normal_form(thread, self, form, text))->equals(text);
}

const char* version_name(Thread&, Value self) { return name_of(version_of(self)); }

constexpr MethodDef methods[] = {
    method<"category(self, chr, /)", read_property<&Properties::category>>("Gives the general category."),
    method<"bidirectional(self, chr, /)", read_property<&Properties::bidirectional>>("Gives the bidirectional class."),
    method<"combining(self, chr, /)", read_property<&Properties::combining>>("Gives the canonical combining class."),
    method<"mirrored(self, chr, /)", read_property<&Properties::mirrored>>("Gives 1 if right-to-left text mirrors it."),
    method<"east_asian_width(self, chr, /)", read_property<&Properties::east_asian_width>>("Gives the width class."),
    method<"decomposition(self, chr, /)", read_property<&Properties::decomposition>>(
        "Gives the decomposition mapping."),
    method<"decimal(self, chr, default=<unset>, /)", read_number<&Properties::decimal, "not a decimal">>(
        "Gives the value of a decimal digit."),
    method<"digit(self, chr, default=<unset>, /)", read_number<&Properties::digit, "not a digit">>(
        "Gives the value of a digit."),
    method<"numeric(self, chr, default=<unset>, /)", read_number<&Properties::numeric, "not a numeric character">>(
        "Gives the value of a numeral, as a float."),
    method<"name(self, chr, default=<unset>, /)", name>("Gives the name of a character."),
    method<"lookup(self, name, /)", lookup>("Gives the character or sequence with this name."),
    method<"normalize(self, form, unistr, /)", to_normal_form>("Converts to the form NFC, NFD, NFKC or NFKD."),
    method<"is_normalized(self, form, unistr, /)", is_normalized>("Whether the string is in this normal form."),
};

constexpr PropertyDef properties[] = {property<version_name>("unidata_version")};

constinit const TypeSpec OldDatabase::spec{.name = "unicodedata.UCD",
                                           .doc = "An earlier version of the database.",
                                           .layout = &layout_of<OldDatabase>,
                                           .methods = methods,
                                           .properties = properties};

Result<void> initialize(Thread& thread, Module& module) {
    for (const MethodDef& def : methods)
        TRY(module.add(thread, def.name(), NativeFunction::create(thread, def, module, thread.name<"unicodedata">())));
    TRY(module.add_type(thread, thread.type<OldDatabase>()));
    TRY(module.add(thread, "ucd_3_2_0", make<OldDatabase>(thread)));
    return module.add(thread, "unidata_version", Str::from(thread, name_of(Version::Current)));
}

constexpr ModuleSpec module{.name = "unicodedata", .doc = "The Unicode character database.", .initialize = initialize};

}  // namespace
}  // namespace pycore::unicodedata

PYCORE_MODULE(pycore::unicodedata::module)
