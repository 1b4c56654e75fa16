// Simple statements.
#include <algorithm>

#include "literals.h"
#include "lowering.h"

namespace pycore::compiler {

using ast::NodeKind;

namespace {

template <class Definition>
FunctionSyntax parts_of(const Definition& node) {
    return {node, *node.args, node.body, node.decorator_list, node.returns, node.type_params};
}

bool starts_after(Span span, Span other) {
    return span.line > other.end_line || (span.line == other.end_line && span.column > other.end_column);
}

}  // namespace

Result<void> Lowering::statements(Statements body) {
    for (const ast::Stmt* node : body)
        TRY(statement(*node));
    return {};
}

Result<void> Lowering::statement(const ast::Stmt& node) {
    TRY(thread_.check_stack(" during compilation"));
    uint32_t depth = code_.depth;
    start_line(node.span);
    TRY(dispatch(node));
    // A statement that jumps away leaves the count wherever its path took it.
    code_.depth = depth;
    return {};
}

Result<void> Lowering::dispatch(const ast::Stmt& node) {
    switch (node.node_kind) {
    case NodeKind::FunctionDef:
        return function_definition(parts_of(node.as<ast::FunctionDef>()));
    case NodeKind::AsyncFunctionDef:
        return function_definition(parts_of(node.as<ast::AsyncFunctionDef>()));
    case NodeKind::ClassDef:
        return class_definition(node.as<ast::ClassDef>());
    case NodeKind::TypeAlias:
        return type_alias(node.as<ast::TypeAlias>());
    case NodeKind::Return:
        return return_statement(node.as<ast::Return>());
    case NodeKind::Delete:
        for (const ast::Expr* target : node.as<ast::Delete>().targets)
            TRY(remove(*target));
        return {};
    case NodeKind::Assign:
        return assignment(node.as<ast::Assign>());
    case NodeKind::AugAssign:
        return augmented_assignment(node.as<ast::AugAssign>());
    case NodeKind::AnnAssign:
        return annotated_assignment(node.as<ast::AnnAssign>());
    case NodeKind::For:
        return for_loop(node.as<ast::For>());
    case NodeKind::AsyncFor:
        return async_for_loop(node.as<ast::AsyncFor>());
    case NodeKind::While:
        return while_loop(node.as<ast::While>());
    case NodeKind::If:
        return branches(node.as<ast::If>());
    case NodeKind::With:
        return with_statement(node.as<ast::With>().items, node.as<ast::With>().body, false);
    case NodeKind::AsyncWith:
        if (!may_await())
            return error(node.span, "'async with' outside async function");
        return with_statement(node.as<ast::AsyncWith>().items, node.as<ast::AsyncWith>().body, true);
    case NodeKind::Match:
        return match(node.as<ast::Match>());
    case NodeKind::Raise:
        return raise(node.as<ast::Raise>());
    case NodeKind::Try:
        return try_statement(node.as<ast::Try>());
    case NodeKind::TryStar:
        return try_statement(node.as<ast::TryStar>());
    case NodeKind::Assert:
        return assertion(node.as<ast::Assert>());
    case NodeKind::Import:
        return import_modules(node.as<ast::Import>());
    case NodeKind::ImportFrom:
        return import_names(node.as<ast::ImportFrom>());
    case NodeKind::ExprStmt:
        return expression_statement(node.as<ast::ExprStmt>());
    case NodeKind::Break:
    case NodeKind::Continue:
        code_.emit(node.span, Op::Nop);
        return jump_out(node, node.span, false);
    case NodeKind::Pass:
        code_.emit(node.span, Op::Nop);
        return {};
    default:  // `global` and `nonlocal` have no code.
        return {};
    }
}

Result<void> Lowering::expression_statement(const ast::ExprStmt& node) {
    auto* sequence = node.value->as_if<ast::IntrinsicCall>();
    if (sequence && (sequence->name->equals(each_call) || sequence->name->equals(each_call_with)))
        return call_each(*sequence);
    bool prints = !parent_ && scopes_.tree.root->is<ast::Interactive>();
    if (!prints && node.value->is<ast::Constant>()) {
        code_.emit(node.span, Op::Nop);
        return {};
    }
    TRY(expression(*node.value));
    if (prints)
        code_.intrinsic(node.span, CoreIntrinsic::PrintExpression);
    code_.emit(no_line, Op::Pop);
    return {};
}

Result<void> Lowering::assignment(const ast::Assign& node) {
    TRY(expression(*node.value));
    for (size_t position = 0; position < node.targets.size(); ++position) {
        if (position + 1 < node.targets.size())
            code_.emit(node.span, Op::Copy, 1);
        TRY(store(*node.targets[position]));
    }
    return {};
}

Result<void> Lowering::augmented_assignment(const ast::AugAssign& node) {
    Span span = node.target->span;
    auto operate = [&]() -> Result<void> {
        TRY(expression(*node.value));
        code_.emit(node.span, Op::InPlace, operator_number(node.op));
        return {};
    };
    if (auto* name = node.target->as_if<ast::Name>()) {
        TRY(load_name(span, *name->id));
        TRY(operate());
        return store_name(span, *name->id);
    }
    if (auto* member = node.target->as_if<ast::Attribute>()) {
        TRY(expression(*member->value));
        code_.emit(span, Op::Copy, 1);
        span = span_from_name(span, *member);
        code_.emit_with(span, Op::LoadAttr, mangle(*member->attr));
        TRY(operate());
        code_.emit(span, Op::Swap, 2);
        code_.emit_with(span, Op::StoreAttr, mangle(*member->attr));
        return {};
    }
    auto* item = node.target->as_if<ast::Subscript>();
    if (!item)
        return thread_.raise(Exc::SystemError, "invalid node type for augmented assignment");
    if (simple_slice(*item))
        return update_slice(node);
    TRY(expression(*item->value));
    TRY(expression(*item->slice));
    code_.emit(span, Op::Copy, 2);
    code_.emit(span, Op::Copy, 2);
    code_.emit(span, Op::GetItem);
    TRY(operate());
    code_.emit(span, Op::Swap, 3);
    code_.emit(span, Op::Swap, 2);
    code_.emit(span, Op::SetItem);
    return {};
}

Result<void> Lowering::evaluate_and_discard(const ast::Expr* node) {
    if (node) {
        TRY(expression(*node));
        code_.emit(node->span, Op::Pop);
    }
    return {};
}

Result<void> Lowering::annotated_assignment(const ast::AnnAssign& node) {
    if (auto* name = node.target->as_if<ast::Name>(); name && !node.value)
        TRY(check_assignable(node.span, *name->id));
    if (node.value) {
        TRY(expression(*node.value));
        TRY(store(*node.target));
    } else if (auto* member = node.target->as_if<ast::Attribute>()) {
        TRY(check_assignable(node.span, *member->attr));
        TRY(evaluate_and_discard(member->value));
    } else if (auto* item = node.target->as_if<ast::Subscript>()) {
        TRY(evaluate_and_discard(item->value));
        TRY(evaluate_and_discard(item->slice));
    }
    if (unit_scope_.is_function_like())
        return {};
    if (!node.simple)
        return evaluate_and_discard(defers_annotations() ? nullptr : node.annotation);
    TRY(annotation(*node.annotation));
    code_.emit_with(node.span, Op::LoadName, thread_.name<"__annotations__">());
    code_.constant(node.span, mangle(*node.target->as<ast::Name>().id));
    code_.emit(node.span, Op::SetItem);
    return {};
}

Result<void> Lowering::store(const ast::Expr& target) {
    TRY(thread_.check_stack(" during compilation"));
    switch (target.node_kind) {
    case NodeKind::Name:
        return store_name(target.span, *target.as<ast::Name>().id);
    case NodeKind::Attribute: {
        auto& member = target.as<ast::Attribute>();
        if (auto* owner = member.value->as_if<ast::Name>(); owner && owner->id->equals("self")) {
            Lowering* enclosing = parent_;
            while (enclosing && enclosing->unit_scope_.kind != ScopeKind::Class)
                enclosing = enclosing->parent_;
            if (enclosing)
                enclosing->static_attributes_.push_back(member.attr);
        }
        TRY(expression(*member.value));
        Span span = span_from_name(member.span, member);
        code_.emit_with(span, Op::StoreAttr, mangle(*member.attr));
        return check_assignable(span, *member.attr);
    }
    case NodeKind::Subscript:
        if (simple_slice(target.as<ast::Subscript>())) {
            TRY(slice_operands(target.as<ast::Subscript>()));
            TRY(named_intrinsic(target.span, rules().store_slice, 4));
            code_.emit(target.span, Op::Pop);
            return {};
        }
        TRY(expression(*target.as<ast::Subscript>().value));
        TRY(expression(*target.as<ast::Subscript>().slice));
        code_.emit(target.span, Op::SetItem);
        return {};
    case NodeKind::Tuple:
        return unpack(target.span, target.as<ast::Tuple>().elts);
    case NodeKind::List:
        return unpack(target.span, target.as<ast::List>().elts);
    default:
        return error(target.span, "starred assignment target must be in a list or tuple");
    }
}

Result<void> Lowering::unpack(Span span, Expressions targets) {
    auto is_starred = [](const ast::Expr* target) { return target->is<ast::Starred>(); };
    auto star = std::ranges::find_if(targets, is_starred);
    auto before = static_cast<uint32_t>(star - targets.begin());
    if (star == targets.end())
        code_.emit(span, Op::Unpack, before);
    else if (before > max_before_star)
        return error(span, "too many expressions in star-unpacking assignment");
    else if (std::any_of(star + 1, targets.end(), is_starred))
        return error(span, "multiple starred expressions in assignment");
    else
        code_.emit(span, Op::UnpackStar, before, static_cast<uint32_t>(targets.size()) - before - 1);
    for (const ast::Expr* target : targets)
        TRY(store(is_starred(target) ? *target->as<ast::Starred>().value : *target));
    return {};
}

Result<void> Lowering::remove(const ast::Expr& target) {
    TRY(thread_.check_stack(" during compilation"));
    if (auto* name = target.as_if<ast::Name>())
        return delete_name(target.span, *name->id);
    if (auto* member = target.as_if<ast::Attribute>()) {
        TRY(expression(*member->value));
        code_.emit_with(span_from_name(target.span, *member), Op::DeleteAttr, mangle(*member->attr));
    } else if (auto* item = target.as_if<ast::Subscript>(); item && simple_slice(*item)) {
        TRY(slice_operands(*item));
        TRY(named_intrinsic(target.span, rules().delete_slice, 3));
        code_.emit(target.span, Op::Pop);
    } else if (item) {
        TRY(expression(*item->value));
        TRY(expression(*item->slice));
        code_.emit(target.span, Op::DeleteItem);
    } else if (target.is<ast::Starred>()) {
        return error(target.span, "can't use starred expression here");
    } else {
        for (const ast::Expr* part :
             target.is<ast::List>() ? target.as<ast::List>().elts : target.as<ast::Tuple>().elts)
            TRY(remove(*part));
    }
    return {};
}

Result<void> Lowering::assertion(const ast::Assert& node) {
    if (auto* tuple = node.test->as_if<ast::Tuple>(); tuple && !tuple->elts.empty())
        TRY(warn_syntax(thread_, *scopes_.tree.filename, node.span,
                        "assertion is always true, perhaps remove parentheses?"));
    if (optimize_ > 0)
        return {};
    Label end = code_.new_label();
    TRY(jump_if(*node.test, true, end));
    code_.intrinsic(node.span, CoreIntrinsic::AssertionError);
    if (node.msg) {
        TRY(expression(*node.msg));
        code_.emit(node.span, Op::Call, 1);
    }
    code_.emit(node.test->span, Op::Raise, 1);
    code_.bind(end);
    return {};
}

Result<void> Lowering::raise(const ast::Raise& node) {
    if (rules().lasting_exceptions)
        return lasting_raise(node);
    uint32_t count = 0;
    for (const ast::Expr* operand : {node.exc, node.cause}) {
        if (operand) {
            TRY(expression(*operand));
            ++count;
        }
    }
    code_.emit(node.span, Op::Raise, count);
    return {};
}

Value Lowering::import_level(int32_t written) const {
    return Value::small_int(written == 0 && !scopes_.is_in_force(rules().absolute_import_flag) ? -1 : written);
}

Result<void> Lowering::import_modules(const ast::Import& node) {
    for (const ast::Alias* alias : node.names) {
        code_.constant(node.span, import_level(0));
        code_.constant(node.span, None);
        code_.constant(node.span, mangle(*alias->name));
        code_.intrinsic(node.span, CoreIntrinsic::ImportName);
        std::string path = alias->name->utf8();
        size_t dot = path.find('.');
        Str* bound = alias->asname ? alias->asname : scopes_.tree.identifier(thread_, path.substr(0, dot));
        // `import a.b.c` binds a, but `import a.b.c as d` binds c.
        while (alias->asname && dot != std::string::npos) {
            size_t start = dot + 1;
            dot = path.find('.', start);
            code_.constant(node.span, intern(thread_, path.substr(start, dot - start)));
            code_.intrinsic(node.span, CoreIntrinsic::ImportFrom);
        }
        TRY(store_name(node.span, *bound));
    }
    return {};
}

Result<void> Lowering::import_names(const ast::ImportFrom& node) {
    if (is_future_import(node) && (!scopes_.last_future || starts_after(node.span, scopes_.last_future->span)))
        return error(node.span, "from __future__ imports must occur at the beginning of the file");
    std::vector<Value> names;
    for (const ast::Alias* alias : node.names)
        names.emplace_back(*alias->name);
    code_.constant(node.span, import_level(node.level));
    code_.constant(node.span, TRY(Tuple::from(thread_, names)));
    code_.constant(node.span, node.module ? mangle(*node.module) : *thread_.builtins.empty_str);
    code_.intrinsic(node.span, CoreIntrinsic::ImportName);
    if (node.names[0]->name->equals("*")) {
        code_.intrinsic(node.span, CoreIntrinsic::ImportStar);
    } else {
        for (const ast::Alias* alias : node.names) {
            code_.emit(node.span, Op::Copy, 1);
            code_.constant(node.span, mangle(*alias->name));
            code_.intrinsic(node.span, CoreIntrinsic::ImportFrom);
            TRY(store_name(node.span, alias->asname ? *alias->asname : *alias->name));
        }
    }
    code_.emit(node.span, Op::Pop);
    return {};
}

}  // namespace pycore::compiler
