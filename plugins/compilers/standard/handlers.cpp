// `try` and `with`. While an exception is handled, the one handled before it waits on the stack, and a cleanup
// handler puts it back if the handling itself raises.
#include "lowering.h"

namespace pycore::compiler {

using Inside = Construct::Kind;

// exception -> previous, exception. Gives the cleanup handler, for add_cleanup().
Handler Lowering::start_handling(Span span, Label label) {
    code_.bind(label);
    code_.emit(span, Op::PushHandled);
    return code_.open_handler(code_.depth - 1);
}

// previous, exception ->
void Lowering::stop_handling_and_reraise(Handler outer) {
    code_.set_handler(outer);
    code_.emit(no_line, Op::Swap, 2);
    code_.emit(no_line, Op::PopHandled);
    code_.emit(no_line, Op::Reraise);
}

void Lowering::add_cleanup(Handler cleanup, Handler outer) {
    code_.bind(cleanup.label);
    stop_handling_and_reraise(outer);
}

// Gives the label where its exceptions arrive.
Result<Label> Lowering::try_body(Span span, Statements body) {
    Handler outer = code_.handler();
    code_.emit(span, Op::Nop);
    Handler handler = code_.open_handler(code_.depth);
    TRY(enter({.kind = Inside::TryBody, .outer = outer, .span = span}));
    TRY(statements(body));
    leave();
    code_.set_handler(outer);
    return handler.label;
}

// ..., exception -> ... Gives the handler that must unbind the clause's name, if `always_guarded` or it has one.
Result<Label> Lowering::clause_body(const ast::ExceptHandler& clause, Handler outer, bool always_guarded) {
    if (clause.name)
        TRY(store_name(clause.span, *clause.name));
    else
        code_.emit(clause.span, Op::Pop);
    Label failed = clause.name || always_guarded ? code_.open_handler(code_.depth).label : Label::None;
    TRY(enter({.kind = Inside::ClauseBody, .outer = outer, .span = clause.span, .name = clause.name}));
    TRY(statements(clause.body));
    leave();
    return failed;
}

Result<void> Lowering::guarded(const ast::Try& node) {
    if (rules().lasting_exceptions)
        return lasting_clauses(node);
    Handler outer = code_.handler();
    Label end = code_.new_label();
    Label caught = TRY(try_body(node.span, node.body));
    TRY(statements(node.orelse));
    code_.jump(no_line, Op::Jump, end);

    Handler cleanup = start_handling(no_line, caught);
    TRY(enter({.kind = Inside::Clauses, .outer = outer, .span = node.span}));
    for (const ast::ExceptHandler* clause : node.handlers) {
        if (!clause->type && clause != node.handlers.back())
            return error(clause->span, "default 'except:' must be last");
        Label next = code_.new_label();
        if (clause->type) {
            TRY(expression(*clause->type));
            code_.emit(clause->span, Op::MatchException);
            code_.jump(clause->span, Op::JumpIfFalse, next);
        }
        Label failed = TRY(clause_body(*clause, outer, false));
        code_.set_handler(outer);
        code_.emit(no_line, Op::PopHandled);
        TRY(unbind_name(no_line, clause->name));
        code_.jump(no_line, Op::Jump, end);
        code_.set_handler(cleanup);
        if (clause->name) {
            code_.bind(failed);
            TRY(unbind_name(no_line, clause->name));
            code_.jump(no_line, Op::Jump, cleanup.label);
        }
        code_.bind(next);
    }
    leave();
    stop_handling_and_reraise(outer);
    add_cleanup(cleanup, outer);
    code_.bind(end);
    return {};
}

// Between clauses the stack has: previous, original, a list of what the clauses raised, and the unmatched rest.
Result<void> Lowering::guarded(const ast::TryStar& node) {
    Handler outer = code_.handler();
    Label otherwise = code_.new_label();
    Label end = code_.new_label();
    Label caught = TRY(try_body(node.span, node.body));
    code_.jump(no_line, Op::Jump, otherwise);

    Handler cleanup = start_handling(no_line, caught);
    TRY(enter({.kind = Inside::GroupClauses, .outer = outer, .span = node.span}));
    code_.emit(node.handlers[0]->span, Op::BuildList, 0);
    code_.emit(node.handlers[0]->span, Op::Copy, 2);
    for (const ast::ExceptHandler* clause : node.handlers) {
        Span span = clause->span;
        Label unmatched = code_.new_label();
        Label next = code_.new_label();
        TRY(expression_or_none(span, clause->type));
        code_.intrinsic(span, CoreIntrinsic::SplitGroup);
        code_.emit(span, Op::Unpack, 2);
        code_.emit(span, Op::Copy, 1);
        code_.jump(span, Op::JumpIfNone, unmatched);
        Label failed = TRY(clause_body(*clause, outer, true));
        code_.set_handler(cleanup);
        TRY(unbind_name(no_line, clause->name));
        code_.jump(no_line, Op::Jump, next);

        code_.bind(failed);
        TRY(unbind_name(no_line, clause->name));
        code_.emit(no_line, Op::ListAppend, 2);
        code_.jump(no_line, Op::Jump, next);

        code_.bind(unmatched);
        code_.emit(span, Op::Pop);
        code_.bind(next);
    }
    leave();
    code_.emit(no_line, Op::ListAppend, 1);
    code_.intrinsic(no_line, CoreIntrinsic::MergeRaised);
    code_.emit(no_line, Op::Copy, 1);
    code_.jump(no_line, Op::JumpIfNotNone, cleanup.label);
    code_.emit(no_line, Op::Pop);
    code_.set_handler(outer);
    code_.emit(no_line, Op::PopHandled);
    code_.jump(no_line, Op::Jump, end);
    add_cleanup(cleanup, outer);

    code_.bind(otherwise);
    TRY(statements(node.orelse));
    code_.bind(end);
    return {};
}

// The `finally` body is lowered once for each way into it.
template <class Try>
Result<void> Lowering::try_statement(const Try& node) {
    if (node.finalbody.empty())
        return guarded(node);
    Handler outer = code_.handler();
    Label end = code_.new_label();
    code_.emit(node.span, Op::Nop);
    Handler failed = code_.open_handler(code_.depth);
    TRY(enter({.kind = Inside::BeforeFinally, .outer = outer, .span = node.span, .final_body = node.finalbody}));
    TRY(node.handlers.empty() ? statements(node.body) : guarded(node));
    leave();
    code_.set_handler(outer);
    if (!rules().may_continue_in_finally)
        TRY(enter({.kind = Inside::AfterTryBody, .outer = outer, .span = node.span}));
    TRY(statements(node.finalbody));
    if (!rules().may_continue_in_finally)
        leave();
    code_.jump(no_line, Op::Jump, end);

    if (rules().lasting_exceptions) {
        code_.bind(failed.label);
        TRY(enter({.kind = Inside::InPlainFinally, .outer = outer, .span = node.span}));
        TRY(statements(node.finalbody));
        leave();
        code_.emit(no_line, Op::Reraise);
        code_.bind(end);
        return {};
    }
    Handler cleanup = start_handling(no_line, failed.label);
    TRY(enter({.kind = Inside::InFinally, .outer = outer, .span = node.span}));
    TRY(statements(node.finalbody));
    leave();
    stop_handling_and_reraise(outer);
    add_cleanup(cleanup, outer);
    code_.bind(end);
    return {};
}
template Result<void> Lowering::try_statement(const ast::Try&);
template Result<void> Lowering::try_statement(const ast::TryStar&);

// __exit__ ->
void Lowering::exit_normally(Span span, bool is_async) {
    for (int argument = 0; argument < 3; ++argument)
        code_.constant(span, None);
    code_.emit(span, Op::Call, 3);
    if (is_async)
        delegate(span, CoreIntrinsic::ExitAwaitable);
    code_.emit(span, Op::Pop);
}

Result<void> Lowering::with_statement(ast::Seq<ast::WithItem*> items, Statements body, bool is_async) {
    if (items.empty())
        return statements(body);
    const ast::WithItem& item = *items.front();
    Span span = item.context_expr->span;
    Handler outer = code_.handler();
    uint32_t depth = code_.depth;
    TRY(expression(*item.context_expr));
    code_.emit(span, Op::Copy, 1);
    code_.intrinsic(span, is_async ? CoreIntrinsic::AsyncEnterMethod : CoreIntrinsic::EnterMethod);
    code_.emit(span, Op::Swap, 2);
    code_.intrinsic(span, is_async ? CoreIntrinsic::AsyncExitMethod : CoreIntrinsic::ExitMethod);
    code_.emit(span, Op::Swap, 2);
    code_.emit(span, Op::Call, 0);
    if (is_async)
        delegate(span, CoreIntrinsic::EnterAwaitable);

    Handler failed = code_.open_handler(depth + 1);
    TRY(enter({.kind = is_async ? Inside::AsyncWith : Inside::With, .outer = outer, .span = span}));
    if (item.optional_vars)
        TRY(store(*item.optional_vars));
    else
        code_.emit(span, Op::Pop);
    TRY(with_statement(items.subspan(1), body, is_async));
    leave();
    code_.set_handler(outer);
    exit_normally(span, is_async);
    Label end = code_.new_label();
    code_.jump(span, Op::Jump, end);

    if (rules().lasting_exceptions) {
        TRY(lasting_exit(span, failed.label));
        code_.bind(end);
        return {};
    }
    // __exit__, previous, exception
    Handler cleanup = start_handling(span, failed.label);
    code_.emit(span, Op::Copy, 3);
    code_.emit(span, Op::Copy, 2);
    code_.intrinsic(span, CoreIntrinsic::TypeOf);
    code_.emit(span, Op::Copy, 3);
    code_.emit(span, Op::Copy, 1);
    code_.intrinsic(span, CoreIntrinsic::TracebackOf);
    code_.emit(span, Op::Call, 3);
    if (is_async)
        delegate(span, CoreIntrinsic::ExitAwaitable);
    Label suppressed = code_.new_label();
    code_.jump(span, Op::JumpIfTrue, suppressed);
    code_.emit(span, Op::Reraise);
    add_cleanup(cleanup, outer);

    code_.bind(suppressed);
    code_.emit(span, Op::Pop);
    code_.emit(span, Op::PopHandled);
    code_.emit(span, Op::Pop);
    code_.bind(end);
    return {};
}

}  // namespace pycore::compiler
