#include <algorithm>

#include "csv.h"

namespace pycore::csv {
namespace {

Result<void> read_character(Thread& thread, const char* name, Value given, bool allows_none, CodePoint& character) {
    if (!given)
        return {};
    if (given.is_none() && allows_none) {
        character = Dialect::unset;
        return {};
    }
    if (!given.is<Str>())
        return thread.raise(Exc::TypeError, "\"{}\" must be string{}, not {}", name, allows_none ? " or None" : "",
                            TypeName{given});
    if (given.as<Str>().length() != 1)
        return thread.raise(Exc::TypeError, "\"{}\" must be a 1-character string", name);
    character = given.as<Str>()[0];
    return {};
}

Result<void> read_switch(Thread& thread, Value given, bool& setting) {
    if (given)
        setting = TRY(is_true(thread, given));
    return {};
}

Result<void> check_characters(Thread& thread, const Dialect& dialect) {
    const std::pair<const char*, CodePoint> specials[] = {
        {"delimiter", dialect.delimiter}, {"escapechar", dialect.escape}, {"quotechar", dialect.quote}};
    for (const auto& special : specials) {
        auto [name, character] = special;
        if (character == Dialect::unset)
            continue;
        if (is_newline(character) || (character == ' ' && dialect.skips_initial_space && &special != specials))
            return thread.raise(Exc::ValueError, "bad {} value", name);
        const Str& terminator = *dialect.line_terminator;
        if (terminator.find(*Str::from_code_point(thread, character), 0, terminator.length()) >= 0)
            return thread.raise(Exc::ValueError, "bad {} or lineterminator value", name);
        for (const auto* earlier = specials; earlier != &special; ++earlier) {
            if (earlier->second == character)
                return thread.raise(Exc::ValueError, "bad {} or {} value", earlier->first, name);
        }
    }
    return {};
}

Result<Owned> create(Thread& thread, Type& type, Value given_base, Owned delimiter, Owned doubles_quotes, Owned escape,
                     Owned terminator, Owned quote, Owned quoting, Owned skips_space, Owned is_strict) {
    const std::pair<const char*, Owned*> settings[] = {{"delimiter", &delimiter},
                                                       {"doublequote", &doubles_quotes},
                                                       {"escapechar", &escape},
                                                       {"lineterminator", &terminator},
                                                       {"quotechar", &quote},
                                                       {"quoting", &quoting},
                                                       {"skipinitialspace", &skips_space},
                                                       {"strict", &is_strict}};
    Owned base = given_base.is<Str>() ? TRY(dialect_named(thread, given_base)) : Owned{given_base};
    if (base.is<Dialect>() &&
        std::none_of(settings, std::end(settings), [](auto setting) { return bool{*setting.second}; }))
        return base;
    for (auto [name, value] : settings) {
        if (base && !*value)
            *value = TRY(find_attr(thread, base, name));
    }

    Ref<Dialect> self = make_as<Dialect>(thread, type);
    TRY(read_character(thread, "delimiter", delimiter, false, self->delimiter));
    TRY(read_switch(thread, doubles_quotes, self->doubles_quotes));
    TRY(read_character(thread, "escapechar", escape, true, self->escape));
    if (terminator && !terminator.is<Str>())
        return thread.raise(Exc::TypeError, terminator.is_none() ? "lineterminator must be set"
                                                                 : "\"lineterminator\" must be a string");
    self->line_terminator = terminator ? terminator.as<Str>() : thread.name<"\r\n">();
    TRY(read_character(thread, "quotechar", quote, true, self->quote));
    if (quoting && !is_exact_int(quoting))
        return thread.raise(Exc::TypeError, "\"quoting\" must be an integer");
    self->quoting = quoting ? TRY(convert<int>(thread, quoting, {})) : quote.is_none() ? QuoteNone : QuoteMinimal;
    TRY(read_switch(thread, skips_space, self->skips_initial_space));
    TRY(read_switch(thread, is_strict, self->is_strict));
    if (self->quoting < QuoteMinimal || self->quoting > QuoteNotNull)
        return thread.raise(Exc::TypeError, "bad \"quoting\" value");
    if (self->quote == Dialect::unset && self->quoting != QuoteNone)
        return thread.raise(Exc::TypeError, "quotechar must be set if quoting enabled");
    TRY(check_characters(thread, *self));
    return self;
}

Result<Owned> create_from(Thread& thread, Type& type, Value base, Value delimiter, Value doubles_quotes, Value escape,
                          Value terminator, Value quote, Value quoting, Value skips_space, Value is_strict) {
    return create(thread, type, base, delimiter, doubles_quotes, escape, terminator, quote, quoting, skips_space,
                  is_strict);
}

Result<void> refuse_pickling(Thread& thread, Dialect& self, Args) {
    return thread.raise(Exc::TypeError, "cannot pickle '{}' instances", *type_of(thread, self).name);
}

template <CodePoint Dialect::* Member>
Ref<Str> character(Thread& thread, Dialect& self) {
    return self.*Member == Dialect::unset ? nullptr : Str::from_code_point(thread, self.*Member);
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, dialect=<unset>, delimiter=<unset>, doublequote=<unset>, escapechar=<unset>, "
           "lineterminator=<unset>, quotechar=<unset>, quoting=<unset>, skipinitialspace=<unset>, strict=<unset>)",
           create_from>("Checks and combines settings."),
    method<"__reduce__(self, /, *args)", refuse_pickling>("Refuses to be pickled."),
    method<"__reduce_ex__(self, /, *args)", refuse_pickling>("Refuses to be pickled."),
};

constexpr PropertyDef properties[] = {
    property<character<&Dialect::delimiter>>("delimiter"),
    property<character<&Dialect::quote>>("quotechar"),
    property<character<&Dialect::escape>>("escapechar"),
    field<&Dialect::line_terminator>("lineterminator"),
    field<&Dialect::quoting>("quoting"),
    field<&Dialect::doubles_quotes>("doublequote"),
    field<&Dialect::skips_initial_space>("skipinitialspace"),
    field<&Dialect::is_strict>("strict"),
};

}  // namespace

constinit const TypeSpec Dialect::spec{.name = "_csv.Dialect",
                                       .doc = "The conventions of a CSV file.",
                                       .layout = &layout_of<Dialect>,
                                       .flags = Subclassable,
                                       .methods = methods,
                                       .properties = properties};

Result<Ref<Dialect>> Dialect::from(Thread& thread, Args args) {
    if (args.count > 1)
        return thread.raise(Exc::TypeError, "expected at most 2 arguments, got {}", args.count + 1);
    return TRY(call_with(thread, thread.type<Dialect>(), args)).cast<Dialect>();
}

}  // namespace pycore::csv
