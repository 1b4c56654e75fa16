// Builders for expressions.
#include "reader.h"

namespace pycore::pgen {
namespace {

using ast::FieldType;

Built tuple(Reader& reader) { return reader.make<ast::Tuple>(TRY(reader.expressions())); }
Built starred(Reader& reader) { return reader.make<ast::Starred>(TRY(reader.expression())); }

Built yield_expression(Reader& reader) {
    reader.accept(TokenKind::Name);
    if (Expr* source = TRY(reader.expression_after("from")))
        return reader.make<ast::YieldFrom>(source);
    return reader.make<ast::Yield>(reader.at_end() ? nullptr : TRY(reader.expression()));
}

Built named_expression(Reader& reader) {
    bool is_bare_name = reader.at_rule("name");
    Expr* variable = TRY(reader.expression());
    if (!is_bare_name || !variable->is<ast::Name>())
        return reader.raise(variable->span, "only a name can come before :=");
    TRY(reader.context.require_version(8, "Assignment expressions are"));
    TRY(reader.as_target(variable));
    return reader.make<ast::NamedExpr>(variable, TRY(reader.expression()));
}

Built conditional(Reader& reader) {
    Expr* body = TRY(reader.expression());
    Expr* test = TRY(reader.expression());
    return reader.make<ast::IfExp>(test, body, TRY(reader.expression()));
}

Built lambda(Reader& reader) {
    reader.accept(TokenKind::Name);
    ast::Arguments* parameters = TRY(read_parameters(reader));
    return reader.make<ast::Lambda>(parameters, TRY(reader.expression()));
}

template <ast::BoolOperator Op>
Built boolean_chain(Reader& reader) {
    Seq<Expr*> values = TRY(reader.expressions());
    return values.size() < 2 ? Built{reader.mismatch("two operands")} : reader.make<ast::BoolOp>(Op, values);
}

Built unary(Reader& reader) {
    using enum ast::UnaryOperator;
    ast::UnaryOperator op = reader.accept("+") ? UAdd : reader.accept("-") ? USub : Invert;
    return reader.make<ast::UnaryOp>(op, TRY(reader.expression()));
}

Result<ast::Comparison> comparison_operator(Reader& reader) {
    using enum ast::Comparison;
    if (const Token* sign = reader.accept(TokenKind::NotEqual)) {
        TRY(reader.context.check_not_equal(*sign));
        return NotEq;
    }
    if (reader.accept("is"))
        return reader.accept("not") ? IsNot : Is;
    constexpr std::pair<std::string_view, ast::Comparison> signs[] = {{"==", Eq},  {"<", Lt},  {"<=", LtE},   {">", Gt},
                                                                      {">=", GtE}, {"in", In}, {"not", NotIn}};
    for (auto [spelling, op] : signs) {
        if (reader.accept(spelling))
            return op;
    }
    return reader.mismatch("a comparison operator");
}

Built comparison(Reader& reader) {
    Expr* left = TRY(reader.expression());
    SeqBuilder<ast::Comparison> operators{reader.tree()};
    SeqBuilder<Expr*> operands{reader.tree()};
    do {
        operators.add(TRY(comparison_operator(reader)));
        operands.add(TRY(reader.expression()));
    } while (!reader.at_end());
    return reader.make<ast::Compare>(left, operators.finish(), operands.finish());
}

Built binary_chain(Reader& reader) {
    Expr* left = TRY(reader.expression());
    while (!reader.at_end()) {
        std::optional<ast::Operator> op = binary_operator(reader.context.text_of(reader.last_read()[1]));
        if (!op)
            return reader.mismatch("a binary operator");
        if (op == ast::Operator::MatMult)
            TRY(reader.context.require_version(5, "The '@' operator is"));
        Expr* right = TRY(reader.expression());
        left = reader.tree().make<ast::BinOp>(reader.span_from(reader.span()), left, *op, right);
    }
    return left;
}

Built awaited(Reader& reader) {
    TRY(reader.context.require_version(5, "Await expressions are"));
    return reader.make<ast::Await>(TRY(reader.expression()));
}

Built primary(Reader& reader) {
    ast::Tree& tree = reader.tree();
    Expr* value = TRY(reader.expression());
    while (!reader.at_end()) {
        if (reader.at_rule()) {
            CallArguments arguments = TRY(read_arguments(reader, true));
            value =
                tree.make<ast::Call>(reader.span_from(reader.span()), value, arguments.positional, arguments.keywords);
        } else if (reader.accept("[")) {
            Expr* index = TRY(reader.expression());
            if (index->is<ast::Starred>())
                index = tree.make<ast::Tuple>(index->span, tree.seq({index}));
            reader.accept("]");
            value = tree.make<ast::Subscript>(reader.span_from(reader.span()), value, index);
        } else {
            Str* attribute = TRY(reader.name());
            value = tree.make<ast::Attribute>(reader.span_from(reader.span()), value, attribute);
        }
    }
    return value;
}

Raised needs_brackets(Reader& reader, const Expr& expression) {
    return reader.raise(expression.span,
                        std::string{"this "} + parsing::description_of(expression) + " needs parentheses");
}

Built slice(Reader& reader) {
    auto bound = [&] { return reader.at_rule() ? reader.expression() : nullptr; };
    bool is_assignment = reader.at_rule("named_expression");
    Expr* lower = TRY(bound());
    if (is_assignment)
        return needs_brackets(reader, *lower);
    reader.accept(":");
    Expr* upper = TRY(bound());
    reader.accept(":");
    return reader.make<ast::Slice>(lower, upper, TRY(bound()));
}

Built singleton(Reader& reader) {
    return reader.make<ast::Constant>(reader.accept("True") ? True : reader.accept("False") ? False : None);
}

Built comprehension(Reader& reader) {
    bool is_async = reader.accept("async");
    if (is_async)
        TRY(reader.context.require_version(6, "Async comprehensions are"));
    Expr* variables = TRY(reader.target());
    Expr* iterable = TRY(reader.expression());
    return reader.tree().make<ast::Comprehension>({}, variables, iterable, TRY(reader.expressions()),
                                                  int32_t{is_async});
}

Result<Seq<ast::Comprehension*>> clauses_after(Reader& reader, const Expr& element) {
    if (element.is<ast::Starred>())
        return reader.raise(element.span, "a comprehension cannot unpack its element");
    SeqBuilder<ast::Comprehension*> clauses{reader.tree()};
    while (reader.at_rule("comprehension"))
        clauses.add(TRY(reader.part<ast::Comprehension>(FieldType::Comprehension)));
    return clauses.finish();
}

template <class Display, class Comprehension>
Built display(Reader& reader) {
    SeqBuilder<Expr*> elements{reader.tree()};
    while (reader.has_more()) {
        elements.add(TRY(reader.expression()));
        if (reader.at_rule("comprehension"))
            return reader.make<Comprehension>(elements[0], TRY(clauses_after(reader, *elements[0])));
        if (const Token* stray = reader.accept("as"))
            return reader.raise(stray->span, "'as' can be used in brackets only for the items of a 'with'");
    }
    return reader.make<Display>(elements.finish());
}

Built parenthesized(Reader& reader) {
    bool has_comma = reader.contains(",");
    ast::Node* built = TRY(display<ast::Tuple, ast::GeneratorExp>(reader));
    auto* tuple = built->as_if<ast::Tuple>();
    if (!tuple || has_comma || tuple->elts.size() != 1)
        return built;
    if (tuple->elts[0]->is<ast::Starred>())
        return reader.raise(tuple->elts[0]->span, "a starred expression cannot stand alone in parentheses");
    return tuple->elts[0];
}

Built brace_display(Reader& reader) {
    if (!reader.contains(":") && !reader.contains("**") && reader.has_more())
        return display<ast::Set, ast::SetComp>(reader);
    SeqBuilder<Expr*> keys{reader.tree()}, values{reader.tree()};
    while (reader.has_more()) {
        bool is_assignment = reader.at_rule("named_expression");
        Expr* key = reader.accept("**") ? nullptr : TRY(reader.expression());
        if (key && !reader.accept(":"))
            return reader.raise(key->span, "a dict display needs a value for each key");
        if (is_assignment)
            return needs_brackets(reader, *key);
        keys.add(key);
        values.add(TRY(reader.expression()));
        if (!reader.at_rule("comprehension"))
            continue;
        if (!key)
            return reader.raise(values[0]->span, "a comprehension cannot unpack its element");
        return reader.make<ast::DictComp>(key, values[0], TRY(clauses_after(reader, *key)));
    }
    return reader.make<ast::Dict>(keys.finish(), values.finish());
}

Result<void> add_field(Reader& reader, SeqBuilder<Expr*>& parts) {
    parsing::ReplacementField field{.open = TRY(reader.expect(TokenKind::LeftBrace)),
                                    .value = TRY(reader.expression())};
    field.equal = reader.accept("=");
    if (reader.accept("!")) {
        field.conversion = TRY(reader.expect(TokenKind::Name));
        TRY(reader.context.check_conversion_position(*field.conversion));
    }
    if (reader.at_rule())
        field.format_spec = TRY(reader.expression());
    field.close = TRY(reader.expect(TokenKind::RightBrace));
    return reader.context.add_field(parts, field);
}

Result<Seq<Expr*>> fstring_parts(Reader& reader, bool is_raw) {
    SeqBuilder<Expr*> parts{reader.tree()};
    while (reader.at_rule() || reader.at(TokenKind::FStringMiddle)) {
        if (const Token* text = reader.accept(TokenKind::FStringMiddle)) {
            TRY(reader.context.add_fstring_text(parts, *text, is_raw));
        } else {
            Reader field{reader.context, *TRY(reader.next_rule())};
            TRY(add_field(field, parts));
        }
    }
    return parts.finish();
}

Built fstring(Reader& reader) {
    Seq<Expr*> parts = TRY(fstring_parts(reader, reader.context.is_raw(*TRY(reader.expect(TokenKind::FStringStart)))));
    TRY(reader.expect(TokenKind::FStringEnd));
    return reader.make<ast::JoinedStr>(parts);
}

Built format_spec(Reader& reader) {
    reader.accept(":");
    return reader.context.format_spec(TRY(fstring_parts(reader, false)), reader.span());
}

Built strings(Reader& reader) {
    SeqBuilder<Expr*> parts{reader.tree()};
    do {
        const Token* plain = reader.accept(TokenKind::String);
        parts.add(TRY(plain ? reader.context.string(*plain) : reader.expression()));
        if (!plain && !parts.back()->is<ast::JoinedStr>())
            return reader.mismatch("a string");
    } while (!reader.at_end());
    return reader.context.concatenate(parts.finish(), reader.span());
}

constexpr Builder builders[] = {
    {"expressions", tuple},
    {"star_expressions", tuple},
    {"subject", tuple},
    {"targets", tuple},
    {"slices", tuple},
    {"starred", starred},
    {"starred_target", starred},
    {"unpacked", starred},
    {"yield_expression", yield_expression},
    {"named_expression", named_expression},
    {"expression", conditional},
    {"lambda", lambda},
    {"disjunction", boolean_chain<ast::BoolOperator::Or>},
    {"conjunction", boolean_chain<ast::BoolOperator::And>},
    {"inversion",
     [](Reader& reader) -> Built {
         return reader.make<ast::UnaryOp>(ast::UnaryOperator::Not, TRY(reader.expression()));
     }},
    {"comparison", comparison},
    {"bitwise_or", binary_chain},
    {"bitwise_xor", binary_chain},
    {"bitwise_and", binary_chain},
    {"shift", binary_chain},
    {"sum", binary_chain},
    {"term", binary_chain},
    {"power", binary_chain},
    {"factor", unary},
    {"awaited", awaited},
    {"primary", primary},
    {"double_unpacked",
     [](Reader& reader) -> Built { return reader.make<ast::Keyword>(nullptr, TRY(reader.expression())); }},
    {"slice", slice},
    {"name", [](Reader& reader) -> Built { return reader.make<ast::Name>(TRY(reader.name())); }},
    {"number", [](Reader& reader) -> Built { return reader.context.number(*TRY(reader.expect(TokenKind::Number))); }},
    {"singleton", singleton},
    {"ellipsis", [](Reader& reader) -> Built { return reader.make<ast::Constant>(Value::ellipsis()); }},
    {"parenthesized", parenthesized},
    {"list_display", display<ast::List, ast::ListComp>},
    {"brace_display", brace_display},
    {"comprehension", comprehension},
    {"strings", strings},
    {"fstring", fstring},
    {"format_spec", format_spec},
    {"arguments"},
    {"field"},
};

}  // namespace

std::span<const Builder> expression_builders() { return builders; }

std::optional<ast::Operator> binary_operator(std::string_view spelling) {
    constexpr std::string_view spellings[] = {"+", "-", "*", "@", "/", "%", "**", "<<", ">>", "|", "^", "&", "//"};
    for (size_t number = 0; number < std::size(spellings); ++number) {
        if (spellings[number] == spelling)
            return static_cast<ast::Operator>(number);
    }
    return std::nullopt;
}

Result<CallArguments> read_arguments(Reader& parent, bool may_be_generator) {
    Reader reader{parent.context, *TRY(parent.next_rule())};
    may_be_generator &= !reader.contains(",");
    SeqBuilder<Expr*> positional{reader.tree()};
    SeqBuilder<ast::Keyword*> keywords{reader.tree()};
    bool has_unpacked_keywords = false;
    bool is_out_of_order = false;
    while (reader.has_more()) {
        if (reader.at_rule("double_unpacked")) {
            keywords.add(TRY(reader.part<ast::Keyword>(FieldType::Keyword)));
            has_unpacked_keywords = true;
            continue;
        }
        Span comma = reader.last_read()->span;
        bool is_bare_name = reader.at_rule("name");
        Expr* argument = TRY(reader.expression());
        if (Expr* value = TRY(reader.expression_after("="))) {
            if (!is_bare_name || !argument->is<ast::Name>())
                return reader.raise(argument->span, "only a name can come before = in a call");
            keywords.add(reader.tree().make<ast::Keyword>(reader.span_from(argument->span),
                                                          argument->as<ast::Name>().id, value));
            continue;
        }
        if (reader.at_rule("comprehension")) {
            argument = reader.make<ast::GeneratorExp>(argument, TRY(clauses_after(reader, *argument)));
            if (!may_be_generator)
                return reader.raise(argument->as<ast::GeneratorExp>().elt->span,
                                    "this generator expression needs parentheses");
        }
        if (argument->is<ast::Starred>() && has_unpacked_keywords && !is_out_of_order)
            return reader.raise(comma, "* cannot follow ** in a call");
        is_out_of_order |= !argument->is<ast::Starred>() && !keywords.empty();
        positional.add(argument);
    }
    if (is_out_of_order)
        return reader.raise(reader.last_read()->span, "a positional argument cannot follow a keyword argument");
    return CallArguments{positional.finish(), keywords.finish()};
}

}  // namespace pycore::pgen
