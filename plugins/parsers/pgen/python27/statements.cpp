#include "builders.h"
#include "pycore/language_rules.h"

namespace pycore::pgen::python27 {
namespace {

using ast::Context, ast::FieldType;

Result<Seq<Stmt*>> block_after(Reader& reader, std::string_view keyword) {
    return reader.accept(keyword) ? reader.block() : Seq<Stmt*>{};
}

Result<Str*> bound_name(Reader& reader) {
    Str* name = TRY(reader.name());
    return bindable(reader.context, name, reader.last_read()->span);
}

Result<Expr*> target(Reader& reader) { return as_target(reader.context, TRY(reader.expression())); }

// The items of a list that is written without brackets, or the one expression that stands there.
Result<Seq<Expr*>> listed_expressions(Reader& parent, std::string_view list_rule) {
    if (parent.at_rule(list_rule))
        return Reader{parent.context, *TRY(parent.next_rule())}.expressions();
    return parent.tree().seq({TRY(parent.expression())});
}

Built module(Reader& reader) { return reader.tree().make<ast::Module>({}, TRY(reader.statements())); }
Built interactive(Reader& reader) { return reader.tree().make<ast::Interactive>({}, TRY(reader.statements())); }
Built evaluated(Reader& reader) { return reader.tree().make<ast::Expression>({}, TRY(reader.expression())); }

Built augmented_assignment(Reader& reader, Expr* written, std::string_view spelling) {
    Expr* updated = TRY(as_target(reader.context, written));
    if (!parsing::is_single_target(*updated))
        return reject_node(reader.context, updated->span, "illegal expression for augmented assignment");
    std::optional<ast::Operator> op = binary_operator(spelling.substr(0, spelling.size() - 1));
    if (!op)
        return reader.mismatch("an operator");
    return reader.make<ast::AugAssign>(updated, *op, TRY(reader.expression()));
}

Built expression_statement(Reader& reader) {
    bool is_bare_yield = false;
    Expr* value = TRY(reader.expression());
    if (reader.at_end())
        return reader.make<ast::ExprStmt>(value);
    if (!reader.at(TokenKind::Equal)) {
        const Token* token = reader.accept_any_token();
        return augmented_assignment(reader, value, token ? reader.context.text_of(*token) : "");
    }
    SeqBuilder<Expr*> targets{reader.tree()};
    while (reader.accept("=")) {
        if (is_bare_yield)
            return reject_node(reader.context, value->span, "assignment to yield expression not possible");
        targets.add(TRY(as_target(reader.context, value)));
        is_bare_yield = reader.at_rule("yield_expr");
        value = TRY(reader.expression());
    }
    return reader.make<ast::Assign>(targets.finish(), value);
}

Built print(Reader& reader) {
    reader.accept("print");
    SeqBuilder<Expr*> calls{reader.tree()};
    bool has_file = calls.add_if_any(TRY(reader.expression_after(">>")));
    bool ends_line = true;
    while (reader.has_more()) {
        calls.add(intrinsic_call(reader, has_file ? "PrintItemTo" : "PrintItem", {TRY(reader.expression())}));
        ends_line = !reader.accept(",");
    }
    if (ends_line)
        calls.add(intrinsic_call(reader, has_file ? "PrintNewlineTo" : "PrintNewline", {}));
    return reader.make<ast::ExprStmt>(intrinsic_call(reader.tree(), reader.thread(), reader.span(),
                                                     has_file ? each_call_with : each_call, calls.finish()));
}

// `exec(code, globals)` means `exec code in globals`.
Built exec(Reader& reader) {
    Seq<Expr*> operands = TRY(reader.expressions());
    auto* written_as_call = operands.size() == 1 ? operands[0]->as_if<ast::Tuple>() : nullptr;
    if (written_as_call && (written_as_call->elts.size() == 2 || written_as_call->elts.size() == 3))
        operands = written_as_call->elts;
    if (operands.empty())
        return reader.mismatch("an expression");
    auto operand = [&](size_t position) {
        return position < operands.size() ? operands[position] : reader.make<ast::Constant>(None);
    };
    Expr* call =
        intrinsic_call(reader, operands.size() == 1 ? "ExecInPlace" : "Exec", {operands[0], operand(1), operand(2)});
    return reader.make<ast::ExprStmt>(intrinsic_call(reader, each_call, {call}));
}

Built assertion(Reader& reader) {
    Expr* test = TRY(reader.expression());
    return reader.make<ast::Assert>(test, TRY(reader.expression_after(",")));
}

Built raise(Reader& reader) {
    reader.accept("raise");
    return reader.make<ast::Raise>(reader.make<ast::Tuple>(TRY(reader.expressions()), Context::Load));
}

Built return_statement(Reader& reader) {
    reader.accept("return");
    return reader.make<ast::Return>(reader.at_end() ? nullptr : TRY(reader.expression()));
}

Built yield_statement(Reader& reader) { return reader.make<ast::ExprStmt>(TRY(reader.expression())); }

Built deletion(Reader& reader) {
    reader.accept("del");
    Seq<Expr*> targets = TRY(listed_expressions(reader, "exprlist"));
    for (Expr*& each : targets)
        each = TRY(as_target(reader.context, each, Context::Del));
    return reader.make<ast::Delete>(targets);
}

Built global(Reader& reader) {
    SeqBuilder<Str*> names{reader.tree()};
    while (reader.has_more())
        names.add(TRY(reader.name()));
    return reader.make<ast::Global>(names.finish());
}

template <class Statement>
Built keyword_alone(Reader& reader) {
    return reader.make<Statement>();
}

Result<Str*> dotted_name(Reader& parent) {
    Reader reader{parent.context, *TRY(parent.next_rule())};
    std::string path = TRY(reader.name())->utf8();
    while (reader.accept("."))
        path += "." + TRY(reader.name())->utf8();
    return reader.tree().identifier(reader.thread(), path);
}

Built alias(Reader& reader) {
    Str* name = TRY(reader.at_rule() ? dotted_name(reader) : reader.name());
    Str* renamed = TRY(reader.name_after("as"));
    TRY(bindable(reader.context, renamed ? renamed : name, reader.span()));
    return reader.make<ast::Alias>(name, renamed);
}

Built import_modules(Reader& reader) {
    return reader.make<ast::Import>(TRY(reader.parts<ast::Alias>(FieldType::Alias)));
}

Built import_names(Reader& reader) {
    reader.accept("from");
    int32_t level = 0;
    while (reader.accept("."))
        ++level;
    Str* module = reader.at_rule() ? TRY(dotted_name(reader)) : nullptr;
    reader.accept("import");
    if (reader.accept("*"))
        return reader.make<ast::ImportFrom>(
            module, reader.tree().seq({reader.make<ast::Alias>(&reader.thread().name<"*">())}), level);
    Seq<ast::Alias*> names = TRY(reader.parts<ast::Alias>(FieldType::Alias));
    if (reader.last_read()->kind == TokenKind::Comma)
        return reject_node(reader.context, reader.span(), "trailing comma not allowed without surrounding parentheses");
    return reader.make<ast::ImportFrom>(module, names, level);
}

Built branches(Reader& reader) {
    ast::If* first = nullptr;
    ast::If* last = nullptr;
    do {
        Expr* test = TRY(reader.expression());
        Span span = first ? between(test->span, reader.span()) : reader.span();
        auto* branch = reader.tree().make<ast::If>(span, test, TRY(reader.block()));
        if (last)
            last->orelse = reader.tree().seq<Stmt*>({branch});
        first = first ? first : branch;
        last = branch;
    } while (reader.accept("elif"));
    last->orelse = TRY(block_after(reader, "else"));
    return first;
}

Built while_loop(Reader& reader) {
    Expr* test = TRY(reader.expression());
    Seq<Stmt*> body = TRY(reader.block());
    return reader.make<ast::While>(test, body, TRY(block_after(reader, "else")));
}

Built for_loop(Reader& reader) {
    Expr* variable = TRY(target(reader));
    Expr* iterable = TRY(reader.expression());
    Seq<Stmt*> body = TRY(reader.block());
    return reader.make<ast::For>(variable, iterable, body, TRY(block_after(reader, "else")));
}

// A target that is more than a name is assigned by a first statement of the clause's body.
Result<ast::ExceptHandler*> except_clause(Reader& reader, Span start) {
    ast::Tree& tree = reader.tree();
    Expr* classes = reader.at_rule() ? TRY(reader.expression()) : nullptr;
    Expr* variable = reader.accept(",") || reader.accept("as") ? TRY(target(reader)) : nullptr;
    SeqBuilder<Stmt*> body{tree};
    auto* name = variable ? variable->as_if<ast::Name>() : nullptr;
    if (variable && !name)
        body.add(tree.make<ast::Assign>(variable->span, tree.seq({variable}),
                                        intrinsic_call(tree, reader.thread(), variable->span, "CaughtValue", {})));
    for (Stmt* statement : TRY(reader.block()))
        body.add(statement);
    return tree.make<ast::ExceptHandler>(reader.span_from(start), classes, name ? name->id : nullptr, body.finish());
}

Built try_statement(Reader& reader) {
    Seq<Stmt*> body = TRY(reader.block());
    SeqBuilder<ast::ExceptHandler*> clauses{reader.tree()};
    while (const Token* keyword = reader.accept("except"))
        clauses.add(TRY(except_clause(reader, keyword->span)));
    Seq<Stmt*> otherwise = TRY(block_after(reader, "else"));
    return reader.make<ast::Try>(body, clauses.finish(), otherwise, TRY(block_after(reader, "finally")));
}

Built with_item(Reader& reader) {
    Expr* manager = TRY(reader.expression());
    return reader.tree().make<ast::WithItem>({}, manager, reader.accept("as") ? TRY(target(reader)) : nullptr);
}

Built with_statement(Reader& reader) {
    SeqBuilder<ast::WithItem*> items{reader.tree()};
    do
        items.add(TRY(reader.part<ast::WithItem>(FieldType::WithItem)));
    while (reader.accept(","));
    return reader.make<ast::With>(items.finish(), TRY(reader.block()));
}

Built class_definition(Reader& reader) {
    Str* name = TRY(bound_name(reader));
    Seq<Expr*> bases =
        reader.accept("(") && reader.at_rule() ? TRY(listed_expressions(reader, "testlist")) : Seq<Expr*>{};
    return reader.make<ast::ClassDef>(name, bases, Seq<ast::Keyword*>{}, TRY(reader.block()));
}

Built function_definition(Reader& reader) {
    Str* name = TRY(bound_name(reader));
    reader.accept("(");
    ast::Arguments* parameters = TRY(read_parameter_list(reader));
    return reader.make<ast::FunctionDef>(name, parameters, TRY(reader.block()));
}

Built parameter(Reader& reader) {
    if (reader.accept("("))
        return reader.expression();
    return reader.make<ast::Name>(TRY(bound_name(reader)), Context::Load);
}

Built parameter_list(Reader& reader) {
    if (!reader.contains(","))
        return reader.expression();
    return reader.make<ast::Tuple>(TRY(reader.expressions()), Context::Load);
}

Built decorator(Reader& reader) {
    reader.accept("@");
    Reader path{reader.context, *TRY(reader.next_rule())};
    Span start = path.span();
    Expr* value = path.make<ast::Name>(TRY(path.name()), Context::Load);
    while (path.accept("."))
        value = path.make<ast::Attribute>(value, TRY(path.name()), Context::Load);
    return reader.accept("(") ? TRY(read_call(reader, value, start)) : value;
}

Built decorated(Reader& reader) {
    SeqBuilder<Expr*> decorators{reader.tree()};
    while (reader.at_rule("decorator"))
        decorators.add(TRY(reader.expression()));
    Stmt* definition = TRY(reader.part<Stmt>(FieldType::Stmt));
    if (auto* function = definition->as_if<ast::FunctionDef>())
        function->decorator_list = decorators.finish();
    else if (auto* type = definition->as_if<ast::ClassDef>())
        type->decorator_list = decorators.finish();
    definition->span = reader.span();
    return definition;
}

constexpr Builder builders[] = {
    {"file_input", module},
    {"single_input", interactive},
    {"eval_input", evaluated},
    {"expr_stmt", expression_statement},
    {"print_stmt", print},
    {"exec_stmt", exec},
    {"assert_stmt", assertion},
    {"raise_stmt", raise},
    {"return_stmt", return_statement},
    {"yield_stmt", yield_statement},
    {"del_stmt", deletion},
    {"global_stmt", global},
    {"pass_stmt", keyword_alone<ast::Pass>},
    {"break_stmt", keyword_alone<ast::Break>},
    {"continue_stmt", keyword_alone<ast::Continue>},
    {"import_name", import_modules},
    {"import_from", import_names},
    {"dotted_as_name", alias},
    {"import_as_name", alias},
    {"if_stmt", branches},
    {"while_stmt", while_loop},
    {"for_stmt", for_loop},
    {"try_stmt", try_statement},
    {"with_stmt", with_statement},
    {"with_item", with_item},
    {"classdef", class_definition},
    {"funcdef", function_definition},
    {"fpdef", parameter},
    {"fplist", parameter_list},
    {"decorated", decorated},
    {"decorator", decorator},
    {"dotted_name"},
    {"suite"},
    {"varargslist"},
};

}  // namespace

// A tuple of parameters is one parameter, named after its position, that has the tuple as its annotation.
Result<ast::Arguments*> read_parameter_list(Reader& parent) {
    ast::Tree& tree = parent.tree();
    auto* arguments = tree.make<ast::Arguments>({});
    if (!parent.at_rule("varargslist"))
        return arguments;
    Reader reader{parent.context, *TRY(parent.next_rule())};
    SeqBuilder<ast::Arg*> positional{tree};
    SeqBuilder<Expr*> defaults{tree};
    while (reader.has_more()) {
        if (ast::Arg** rest = reader.accept("*")    ? &arguments->vararg
                              : reader.accept("**") ? &arguments->kwarg
                                                    : nullptr) {
            Str* name = TRY(bound_name(reader));
            *rest = tree.make<ast::Arg>(reader.last_read()->span, name);
            continue;
        }
        Expr* written = TRY(reader.expression());
        auto* name = written->as_if<ast::Name>();
        bool is_bracketed = name && reader.last_read()->kind == TokenKind::RightParen;
        if (!defaults.add_if_any(TRY(reader.expression_after("="))) && !defaults.empty())
            return reject_node(reader.context, reader.span(), "non-default argument follows default argument");
        if (is_bracketed && !defaults.empty())
            return reject_node(reader.context, reader.span(), "parenthesized arg with default");
        Str* id = name ? name->id : tree.identifier(reader.thread(), "." + std::to_string(positional.size()));
        positional.add(tree.make<ast::Arg>(written->span, id, name ? nullptr : written));
    }
    arguments->args = positional.finish();
    arguments->defaults = defaults.finish();
    return arguments;
}

std::span<const Builder> statement_builders() { return builders; }

}  // namespace pycore::pgen::python27
