// Builders for the `match` statement and its patterns.
#include "pycore/number.h"
#include "reader.h"

namespace pycore::pgen {
namespace {

using ast::FieldType;

Built match_statement(Reader& reader) {
    Expr* subject = TRY(reader.expression());
    if (subject->is<ast::Starred>())
        return reader.raise(subject->span, "a starred subject needs a comma");
    TRY(reader.context.require_version(10, "Pattern matching is"));
    return reader.make<ast::Match>(subject, TRY(reader.parts<ast::MatchCase>(FieldType::MatchCase)));
}

Result<Pattern*> whole_pattern(Reader& reader, Pattern* pattern) {
    if (pattern->is<ast::MatchStar>())
        return reader.raise(pattern->span, "a starred pattern must be part of a sequence");
    return pattern;
}

Built case_clause(Reader& reader) {
    Pattern* pattern = TRY(whole_pattern(reader, TRY(reader.pattern())));
    Expr* guard = TRY(reader.expression_after("if"));
    return reader.tree().make<ast::MatchCase>({}, pattern, guard, TRY(reader.block()));
}

Built sequence(Reader& reader) {
    return reader.make<ast::MatchSequence>(TRY(reader.parts<Pattern>(FieldType::Pattern)));
}

Built round_pattern(Reader& reader) {
    if (reader.contains(",") || !reader.has_more())
        return sequence(reader);
    return whole_pattern(reader, TRY(reader.pattern()));
}

Str* unless_wildcard(Str* name) { return name->equals("_") ? nullptr : name; }

Result<Str*> captured_name(Reader& reader) {
    if (Str* name = unless_wildcard(TRY(reader.name())))
        return name;
    return reader.raise(reader.last_read()->span, "_ cannot capture a value here");
}

Built as_pattern(Reader& reader) {
    Pattern* inner = TRY(reader.pattern());
    return reader.make<ast::MatchAs>(inner, TRY(captured_name(reader)));
}

Built literal_pattern(Reader& reader) {
    bool is_singleton = reader.at_rule("singleton");
    Expr* value = TRY(reader.expression());
    if (is_singleton && value->is<ast::Constant>())
        return reader.make<ast::MatchSingleton>(value->as<ast::Constant>().value);
    return reader.make<ast::MatchValue>(value);
}

bool is_imaginary(const Expr& number) {
    return number.is<ast::Constant>() && number.as<ast::Constant>().value.is<Complex>();
}

Built signed_number(Reader& reader) {
    bool is_negative = reader.accept("-");
    Expr* magnitude = TRY(reader.expression());
    Expr* real = is_negative ? reader.tree().make<ast::UnaryOp>(reader.span_from(reader.span()),
                                                                ast::UnaryOperator::USub, magnitude)
                             : magnitude;
    if (reader.at_end())
        return real;
    ast::Operator op = reader.accept("+") ? ast::Operator::Add : ast::Operator::Sub;
    Expr* imaginary = TRY(reader.expression());
    if (is_imaginary(*magnitude) || !is_imaginary(*imaginary))
        return reader.raise(reader.span(), "a complex literal is a real number, a sign and an imaginary number");
    return reader.make<ast::BinOp>(real, op, imaginary);
}

Built dotted(Reader& reader) {
    Expr* value = TRY(reader.expression());
    while (Str* attribute = TRY(reader.name_after(".")))
        value = reader.tree().make<ast::Attribute>(reader.span_from(reader.span()), value, attribute);
    return value;
}

Built class_pattern(Reader& reader, Expr* cls) {
    SeqBuilder<Pattern*> positional{reader.tree()}, keyword_patterns{reader.tree()};
    SeqBuilder<Str*> attributes{reader.tree()};
    while (reader.has_more()) {
        const Token& first = reader.last_read()[1];
        Pattern* argument = TRY(reader.pattern());
        if (reader.at(TokenKind::Equal)) {
            if (reader.last_read() != &first || !argument->is<ast::MatchAs>())
                return reader.raise(argument->span, "only a name can come before = in a pattern");
            attributes.add(TRY(reader.context.identifier(first)));
            keyword_patterns.add(TRY(reader.pattern()));
        } else if (attributes.empty()) {
            positional.add(argument);
        } else {
            return reader.raise(argument->span, "a positional pattern cannot follow a keyword pattern");
        }
    }
    return reader.make<ast::MatchClass>(cls, positional.finish(), attributes.finish(), keyword_patterns.finish());
}

Built named_pattern(Reader& reader) {
    bool starts_with_wildcard = reader.context.text_of(*reader.last_read()) == "_";
    Expr* value = TRY(reader.expression());
    if (auto* name = value->as_if<ast::Name>(); name && reader.at_end())
        return reader.make<ast::MatchAs>(nullptr, unless_wildcard(name->id));
    if (starts_with_wildcard)
        return reader.raise(value->span, "nothing can follow the wildcard _");
    return reader.at_end() ? reader.make<ast::MatchValue>(value) : class_pattern(reader, value);
}

Built mapping_pattern(Reader& reader) {
    SeqBuilder<Expr*> keys{reader.tree()};
    SeqBuilder<Pattern*> values{reader.tree()};
    Str* rest = nullptr;
    while (reader.has_more()) {
        if (rest)
            return reader.raise(reader.last_read()[1].span, "** must come last in a mapping pattern");
        if (reader.accept("**")) {
            rest = TRY(captured_name(reader));
            continue;
        }
        keys.add(TRY(reader.expression()));
        if (keys.back()->is<ast::Name>())
            return reader.raise(keys.back()->span, "a key in a pattern must be a literal or a dotted name");
        values.add(TRY(reader.pattern()));
    }
    return reader.make<ast::MatchMapping>(keys.finish(), values.finish(), rest);
}

constexpr Builder builders[] = {
    {"match_statement", match_statement},
    {"case", case_clause},
    {"patterns", sequence},
    {"square_pattern", sequence},
    {"round_pattern", round_pattern},
    {"star_pattern",
     [](Reader& reader) -> Built { return reader.make<ast::MatchStar>(unless_wildcard(TRY(reader.name()))); }},
    {"pattern", as_pattern},
    {"or_pattern",
     [](Reader& reader) -> Built { return reader.make<ast::MatchOr>(TRY(reader.parts<Pattern>(FieldType::Pattern))); }},
    {"literal_pattern", literal_pattern},
    {"signed_number", signed_number},
    {"named_pattern", named_pattern},
    {"dotted", dotted},
    {"mapping_pattern", mapping_pattern},
};

}  // namespace

std::span<const Builder> pattern_builders() { return builders; }

}  // namespace pycore::pgen
