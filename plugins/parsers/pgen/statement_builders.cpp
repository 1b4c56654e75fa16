// Builders for the start rules and for statements.
#include "reader.h"

namespace pycore::pgen {
namespace {

using ast::FieldType;

Built module(Reader& reader) {
    Seq<Stmt*> body = TRY(reader.statements());
    return reader.tree().make<ast::Module>({}, body, TRY(reader.context.type_ignores()));
}

Built interactive(Reader& reader) {
    if (const Token* newline = reader.accept(TokenKind::Newline))
        return reader.tree().make<ast::Interactive>(
            {}, reader.tree().seq<Stmt*>({reader.tree().make<ast::Pass>(newline->span)}));
    return reader.tree().make<ast::Interactive>({}, TRY(reader.statements()));
}

Built function_type(Reader& reader) {
    SeqBuilder<Expr*> types{reader.tree()};
    for (int last_stars = 0; reader.has_more() && !reader.accept("->");) {
        int stars = reader.accept("**") ? 2 : reader.accept("*") ? 1 : 0;
        types.add(TRY(reader.expression()));
        if (last_stars > 0 && stars <= last_stars)
            return reader.raise(types.back()->span, "argument types are out of order");
        last_stars = stars;
    }
    return reader.tree().make<ast::FunctionType>({}, types.finish(), TRY(reader.expression()));
}

Built expression_statement(Reader& reader) {
    bool is_bare_name = reader.at_rule("name");
    Expr* first = TRY(reader.expression());
    if (reader.at_end())
        return reader.make<ast::ExprStmt>(first);
    if (reader.at(TokenKind::Equal)) {
        SeqBuilder<Expr*> targets{reader.tree()};
        Expr* value = first;
        for (; reader.accept("="); value = TRY(reader.expression()))
            targets.add(TRY(reader.as_target(value)));
        return reader.make<ast::Assign>(targets.finish(), value, TRY(reader.type_comment()));
    }
    if (!parsing::is_single_target(*first))
        return reader.raise(first->span, "only a name, an attribute or a subscript can be annotated or updated");
    TRY(reader.as_target(first));
    if (Expr* annotation = TRY(reader.expression_after(":"))) {
        TRY(reader.context.require_version(6, "Variable annotation syntax is"));
        return reader.make<ast::AnnAssign>(first, annotation, TRY(reader.expression_after("=")), int32_t{is_bare_name});
    }
    std::string_view sign = reader.context.text_of(reader.last_read()[1]);
    std::optional<ast::Operator> op = binary_operator(sign.substr(0, sign.size() - 1));
    if (!op)
        return reader.mismatch("an assignment operator");
    return reader.make<ast::AugAssign>(first, *op, TRY(reader.expression()));
}

Result<Seq<ast::TypeParam*>> type_parameters(Reader& reader) {
    if (!reader.at_rule("type_parameters"))
        return Seq<ast::TypeParam*>{};
    TRY(reader.context.require_version(12, "Type parameter lists are"));
    return Reader{reader.context, *TRY(reader.next_rule())}.parts<ast::TypeParam>(FieldType::TypeParam);
}

Built type_parameter(Reader& reader) {
    bool is_tuple = reader.accept("*");
    bool is_specification = reader.accept("**");
    Str* name = TRY(reader.name());
    Expr* bound = is_tuple || is_specification ? nullptr : TRY(reader.expression_after(":"));
    Expr* default_value = TRY(reader.expression_after("="));
    if (default_value)
        TRY(reader.context.require_version(13, "Type parameter defaults are"));
    if (is_tuple)
        return reader.make<ast::TypeVarTuple>(name, default_value);
    if (is_specification)
        return reader.make<ast::ParamSpec>(name, default_value);
    return reader.make<ast::TypeVar>(name, bound, default_value);
}

Built type_alias(Reader& reader) {
    Expr* name = TRY(reader.target());
    if (!name->is<ast::Name>())
        return reader.mismatch("a name");
    Seq<ast::TypeParam*> parameters = TRY(type_parameters(reader));
    TRY(reader.context.require_version(12, "Type statement is"));
    return reader.make<ast::TypeAlias>(name, parameters, TRY(reader.expression()));
}

// An expression, if one follows the statement's keyword.
Result<Expr*> optional_operand(Reader& reader) {
    reader.accept(TokenKind::Name);
    return reader.at_end() ? nullptr : reader.expression();
}

Built raise_statement(Reader& reader) {
    Expr* exception = TRY(optional_operand(reader));
    return reader.make<ast::Raise>(exception, TRY(reader.expression_after("from")));
}

Built assert_statement(Reader& reader) {
    Expr* test = TRY(reader.expression());
    return reader.make<ast::Assert>(test, TRY(reader.expression_after(",")));
}

Built del_statement(Reader& reader) {
    Seq<Expr*> targets = TRY(reader.expressions());
    for (Expr* target : targets)
        TRY(reader.as_target(target, ast::Context::Del));
    return reader.make<ast::Delete>(targets);
}

template <class Declaration>
Built declaration(Reader& reader) {
    SeqBuilder<Str*> names{reader.tree()};
    do
        names.add(TRY(reader.name()));
    while (reader.has_more());
    return reader.make<Declaration>(names.finish());
}

Result<Str*> dotted_name(Reader& reader) {
    Str* first = TRY(reader.name());
    if (!reader.at(TokenKind::Dot))
        return first;
    std::string joined = first->utf8();
    while (Str* part = TRY(reader.name_after(".")))
        joined += '.' + part->utf8();
    return reader.tree().identifier(reader.thread(), joined);
}

Built alias(Reader& reader) {
    Str* name = TRY(dotted_name(reader));
    return reader.make<ast::Alias>(name, TRY(reader.name_after("as")));
}

Built from_statement(Reader& reader) {
    reader.accept(TokenKind::Name);
    int32_t level = 0;
    while (int dots = reader.accept(".") ? 1 : reader.accept("...") ? 3 : 0)
        level += dots;
    Str* module = reader.accept("import") ? nullptr : TRY(dotted_name(reader));
    reader.accept("import");
    if (const Token* star = reader.accept("*")) {
        auto* everything = reader.tree().make<ast::Alias>(star->span, &reader.thread().name<"*">());
        return reader.make<ast::ImportFrom>(module, reader.tree().seq({everything}), level);
    }
    return reader.make<ast::ImportFrom>(module, TRY(reader.parts<ast::Alias>(FieldType::Alias)), level);
}

Result<Seq<Stmt*>> clause(Reader& reader, std::string_view keyword) {
    return reader.accept(keyword) ? reader.block() : Seq<Stmt*>{};
}

Built if_statement(Reader& reader) {
    Seq<Stmt*> first;
    Seq<Stmt*>* place = &first;
    for (const Token* keyword = reader.last_read(); keyword; keyword = reader.accept("elif")) {
        Expr* test = TRY(reader.expression());
        auto* branch = reader.tree().make<ast::If>(between(keyword->span, reader.span()), test, TRY(reader.block()));
        *place = reader.tree().seq<Stmt*>({branch});
        place = &branch->orelse;
    }
    *place = TRY(clause(reader, "else"));
    return first[0];
}

Built while_statement(Reader& reader) {
    Expr* test = TRY(reader.expression());
    Seq<Stmt*> body = TRY(reader.block());
    return reader.make<ast::While>(test, body, TRY(clause(reader, "else")));
}

Result<Value> colon_and_comment(Reader& reader) {
    reader.accept(":");
    return reader.type_comment();
}

Built for_statement(Reader& reader) {
    Expr* variables = TRY(reader.target());
    Expr* iterable = TRY(reader.expression());
    Value comment = TRY(colon_and_comment(reader));
    Seq<Stmt*> body = TRY(reader.block());
    return reader.make<ast::For>(variables, iterable, body, TRY(clause(reader, "else")), comment);
}

Built try_statement(Reader& reader) {
    Seq<Stmt*> body = TRY(reader.block());
    SeqBuilder<ast::ExceptHandler*> handlers{reader.tree()};
    bool has_stars = false;
    while (reader.at_rule()) {
        Reader handler{reader.context, *TRY(reader.next_rule())};
        handler.accept(TokenKind::Name);
        bool has_star = handler.accept("*");
        if (std::exchange(has_stars, has_star) != has_star && !handlers.empty())
            return reader.raise(handler.span(), "'except' and 'except*' cannot follow the same 'try'");
        Expr* type = handler.at_rule() ? TRY(handler.expression()) : nullptr;
        Str* variable = TRY(handler.name_after("as"));
        handlers.add(handler.make<ast::ExceptHandler>(type, variable, TRY(handler.block())));
        TRY(handler.finish());
    }
    Seq<Stmt*> otherwise = TRY(clause(reader, "else"));
    Seq<Stmt*> cleanup = TRY(clause(reader, "finally"));
    if (!has_stars)
        return reader.make<ast::Try>(body, handlers.finish(), otherwise, cleanup);
    TRY(reader.context.require_version(11, "Except* expressions are"));
    return reader.make<ast::TryStar>(body, handlers.finish(), otherwise, cleanup);
}

Result<Seq<ast::WithItem*>> with_items(Reader& reader) {
    SeqBuilder<ast::WithItem*> items{reader.tree()};
    do {
        Expr* manager = TRY(reader.expression());
        items.add(reader.tree().make<ast::WithItem>({}, manager, reader.accept("as") ? TRY(reader.target()) : nullptr));
    } while (reader.accept(",") && reader.has_more());
    return items.finish();
}

// Whether brackets straight after `with` hold its items, rather than being one expression.
bool holds_items(const Concrete& brackets) {
    bool has_item = false;
    for (const Concrete& part : brackets.children) {
        bool is_target = part.first[-1].kind == TokenKind::Name;  // It follows `as`.
        if (!part.rule || is_target)
            continue;
        for (const char* other : {"starred", "named_expression", "yield_expression", "comprehension"}) {
            if (part.rule->name == other)
                return false;
        }
        has_item = true;
    }
    return has_item;
}

Built with_statement(Reader& reader) {
    reader.accept(TokenKind::Name);
    Reader ahead = reader;
    const Concrete* brackets = ahead.at_rule("parenthesized") ? TRY(ahead.next_rule()) : nullptr;
    Seq<ast::WithItem*> items;
    if (brackets && ahead.at(TokenKind::Colon) && holds_items(*brackets)) {
        Reader inside{reader.context, *TRY(reader.next_rule())};
        items = TRY(with_items(inside));
        TRY(inside.finish());
    } else {
        items = TRY(with_items(reader));
    }
    Value comment = TRY(colon_and_comment(reader));
    return reader.make<ast::With>(items, TRY(reader.block()), comment);
}

// Each asynchronous statement has the fields of its plain form.
Built async_statement(Reader& reader) {
    Stmt* plain = TRY(reader.part<Stmt>(FieldType::Stmt));
    TRY(reader.context.require_version(5, "Async statements are"));
    if (auto* loop = plain->as_if<ast::For>())
        return reader.make<ast::AsyncFor>(loop->target, loop->iter, loop->body, loop->orelse, loop->type_comment);
    if (auto* with = plain->as_if<ast::With>())
        return reader.make<ast::AsyncWith>(with->items, with->body, with->type_comment);
    auto* function = plain->as_if<ast::FunctionDef>();
    if (!function)
        return reader.mismatch("def, for or with");
    return reader.make<ast::AsyncFunctionDef>(function->name, function->args, function->body, function->decorator_list,
                                              function->returns, function->type_comment, function->type_params);
}

Built decorated(Reader& reader) {
    SeqBuilder<Expr*> decorators{reader.tree()};
    while (reader.has_more() && reader.accept("@"))
        decorators.add(TRY(reader.expression()));
    Stmt* definition = TRY(reader.part<Stmt>(FieldType::Stmt));
    for (const ast::FieldInfo& field : ast::describe(definition->node_kind).fields) {
        if (std::string_view{field.name} == "decorator_list") {
            field.in<Seq<Expr*>>(*definition) = decorators.finish();
            return definition;
        }
    }
    return reader.mismatch("a definition");
}

Built class_definition(Reader& reader) {
    Str* name = TRY(reader.name());
    Seq<ast::TypeParam*> parameters = TRY(type_parameters(reader));
    CallArguments bases = reader.at_rule("arguments") ? TRY(read_arguments(reader, false)) : CallArguments{};
    return reader.make<ast::ClassDef>(name, bases.positional, bases.keywords, TRY(reader.block()), Seq<Expr*>{},
                                      parameters);
}

Built function_definition(Reader& reader) {
    Str* name = TRY(reader.name());
    Seq<ast::TypeParam*> type_params = TRY(type_parameters(reader));
    reader.accept("(");
    ast::Arguments* parameters = TRY(read_parameters(reader));
    reader.accept(")");
    Expr* returns = TRY(reader.expression_after("->"));
    Value comment = TRY(colon_and_comment(reader));
    Reader body{reader.context, *TRY(reader.next_rule())};
    if (body.has_more() && body.at(TokenKind::TypeComment)) {
        if (comment)
            return reader.raise(body.last_read()[1].span, "a function can have only one type comment");
        comment = TRY(body.type_comment());
    }
    return reader.make<ast::FunctionDef>(name, parameters, TRY(body.statements()), Seq<Expr*>{}, returns, comment,
                                         type_params);
}

Built parameter(Reader& reader) {
    Str* name = TRY(reader.name());
    return reader.make<ast::Arg>(name, TRY(reader.expression_after(":")));
}

template <class Statement>
Built keyword_only(Reader& reader) {
    return reader.make<Statement>();
}

constexpr Builder builders[] = {
    {"file_input", module},
    {"single_input", interactive},
    {"eval_input",
     [](Reader& reader) -> Built { return reader.tree().make<ast::Expression>({}, TRY(reader.expression())); }},
    {"func_type_input", function_type},
    {"expression_statement", expression_statement},
    {"type_alias", type_alias},
    {"return_statement",
     [](Reader& reader) -> Built { return reader.make<ast::Return>(TRY(optional_operand(reader))); }},
    {"raise_statement", raise_statement},
    {"assert_statement", assert_statement},
    {"del_statement", del_statement},
    {"pass_statement", keyword_only<ast::Pass>},
    {"break_statement", keyword_only<ast::Break>},
    {"continue_statement", keyword_only<ast::Continue>},
    {"global_statement", declaration<ast::Global>},
    {"nonlocal_statement", declaration<ast::Nonlocal>},
    {"import_statement",
     [](Reader& reader) -> Built { return reader.make<ast::Import>(TRY(reader.parts<ast::Alias>(FieldType::Alias))); }},
    {"from_statement", from_statement},
    {"module_alias", alias},
    {"alias", alias},
    {"if_statement", if_statement},
    {"while_statement", while_statement},
    {"for_statement", for_statement},
    {"try_statement", try_statement},
    {"with_statement", with_statement},
    {"async_statement", async_statement},
    {"async_function", async_statement},
    {"decorated", decorated},
    {"class_definition", class_definition},
    {"function_definition", function_definition},
    {"parameter", parameter},
    {"lambda_parameter", parameter},
    {"type_parameter", type_parameter},
    {"block"},
    {"body"},
    {"handler"},
    {"parameters"},
    {"lambda_parameters"},
    {"type_parameters"},
};

}  // namespace

std::span<const Builder> statement_builders() { return builders; }

Result<ast::Arguments*> read_parameters(Reader& parent) {
    auto* result = parent.tree().make<ast::Arguments>({});
    if (!parent.at_rule())
        return result;
    Reader reader{parent.context, *TRY(parent.next_rule())};
    auto refuse = [&](std::string_view message) { return reader.raise(reader.last_read()->span, message); };
    SeqBuilder<ast::Arg*> positional{reader.tree()}, keyword_only{reader.tree()};
    SeqBuilder<Expr*> defaults{reader.tree()}, keyword_defaults{reader.tree()};
    size_t positional_only = 0;
    const Token* star = nullptr;
    while (reader.has_more()) {
        if (result->kwarg)
            return reader.raise(reader.last_read()[1].span, "no parameter can follow **");
        if (reader.accept("/")) {
            if (positional.empty() || positional_only > 0 || star)
                return refuse("/ must come once, after a parameter and before *");
            TRY(reader.context.require_version(8, "Positional-only parameters are"));
            positional_only = positional.size();
            continue;
        }
        const Token* own_star = reader.accept("*");
        if (own_star && std::exchange(star, own_star))
            return refuse("* may appear only once");
        if (own_star && !reader.at_rule())
            continue;
        bool is_double_star = reader.accept("**");
        if (reader.at(TokenKind::TypeComment))
            return refuse("a type comment must follow a named parameter");
        ast::Arg* parameter = TRY(reader.part<ast::Arg>(FieldType::Arg));
        if (!own_star && parameter->annotation && parameter->annotation->is<ast::Starred>())
            return reader.raise(parameter->annotation->span, "only *args can have a starred annotation");
        if (own_star || is_double_star) {
            (own_star ? result->vararg : result->kwarg) = parameter;
        } else if (Expr* default_value = TRY(reader.expression_after("=")); star) {
            keyword_only.add(parameter);
            keyword_defaults.add(default_value);
        } else {
            positional.add(parameter);
            if (!defaults.add_if_any(default_value) && !defaults.empty())
                return reader.raise(parameter->span, "a parameter that follows one with a default needs one too");
        }
        reader.accept(",");
        parameter->type_comment = TRY(reader.type_comment());
    }
    if (star && !result->vararg && keyword_only.empty())
        return reader.raise(star->span, "a named parameter must follow a bare *");
    Seq<ast::Arg*> all_positional = positional.finish();
    result->posonlyargs = all_positional.first(positional_only);
    result->args = all_positional.subspan(positional_only);
    result->defaults = defaults.finish();
    result->kwonlyargs = keyword_only.finish();
    result->kw_defaults = keyword_defaults.finish();
    return result;
}

}  // namespace pycore::pgen
