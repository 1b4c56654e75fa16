// Branches and loops, and the statements that jump out of them.
#include <algorithm>

#include "lowering.h"
#include "pycore/control_style.h"

namespace pycore::compiler {

using Inside = Construct::Kind;

Result<void> Lowering::enter(Construct construct) {
    // In CPython the body of a generator counts as one.
    size_t implicit = unit_scope_.is_generator || unit_scope_.is_coroutine ? 1 : 0;
    if (constructs_.size() + implicit >= rules().max_nested_blocks)
        return error(construct.span, "too many statically nested blocks");
    constructs_.push_back(construct);
    return {};
}

// With `keeps_top`, the value being returned lies above whatever the construct has on the stack.
Result<void> Lowering::unwind(const Construct& construct, Span& span, bool keeps_top) {
    auto bring_to_top = [&] {
        if (keeps_top)
            code_.emit(span, Op::Swap, 2);
    };
    code_.set_handler(construct.outer);
    switch (construct.kind) {
    case Inside::While:
    case Inside::TryBody:
    case Inside::AfterTryBody:
    case Inside::Clauses:
    case Inside::GroupClauses:
        return {};
    case Inside::For:
    case Inside::PendingValue:
    case Inside::InPlainFinally:
        bring_to_top();
        code_.emit(span, Op::Pop);
        return {};
    case Inside::BeforeFinally:
        if (keeps_top)
            TRY(enter({.kind = Inside::PendingValue, .outer = construct.outer, .span = span}));
        TRY(statements(construct.final_body));
        if (keeps_top)
            leave();
        span = no_line;
        return {};
    case Inside::InFinally:
        bring_to_top();
        code_.emit(span, Op::Pop);
        [[fallthrough]];
    case Inside::ClauseBody:
        bring_to_top();
        code_.emit(span, Op::PopHandled);
        return unbind_name(span, construct.name);
    case Inside::With:
    case Inside::AsyncWith:
        span = construct.span;
        bring_to_top();
        exit_normally(span, construct.kind == Inside::AsyncWith);
        span = no_line;
        return {};
    }
    return {};
}

// Leaves constructs up to the innermost loop, or all of them for `return`, and then goes where the statement says.
Result<void> Lowering::jump_out(const ast::Stmt& node, Span span, bool keeps_top) {
    auto* returning = node.as_if<ast::Return>();
    std::vector<Construct> all = constructs_;
    Handler handler = code_.handler();
    auto is_target = [&](const Construct& construct) { return !returning && construct.end != Label::None; };
    while (!constructs_.empty() && !is_target(constructs_.back())) {
        Construct innermost = constructs_.back();
        if (innermost.kind == Inside::GroupClauses)
            return error(span, "'break', 'continue' and 'return' cannot appear in an except* block");
        if (innermost.kind == Inside::AfterTryBody && node.is<ast::Continue>())
            return error(span, "'continue' not supported inside 'finally' clause");
        leave();
        TRY(unwind(innermost, span, keeps_top));
    }
    if (returning) {
        if (!keeps_top)
            literal(span, returning->value ? returning->value->as<ast::Constant>().value : None);
        code_.emit(span, Op::Return);
    } else if (constructs_.empty()) {
        return error(node.span, node.is<ast::Break>() ? "'break' outside loop" : "'continue' not properly in loop");
    } else if (node.is<ast::Break>()) {
        TRY(unwind(constructs_.back(), span, false));
        code_.jump(span, Op::Jump, constructs_.back().end);
    } else {
        code_.jump(span, Op::Jump, constructs_.back().next);
    }
    constructs_ = std::move(all);
    code_.set_handler(handler);
    return {};
}

Result<void> Lowering::return_statement(const ast::Return& node) {
    if (!unit_scope_.is_function_like())
        return error(node.span, "'return' outside function");
    if (node.value && unit_scope_.is_coroutine && unit_scope_.is_generator)
        return error(node.span, "'return' with value in async generator");
    bool keeps_top = node.value && !node.value->is<ast::Constant>();
    bool on_one_line = node.value && node.value->span.line == node.span.line;
    Span span = on_one_line && !keeps_top ? node.value->span : node.span;
    if (keeps_top)
        TRY(expression(*node.value));
    if (!constructs_.empty())
        code_.emit(span, Op::Nop);
    return jump_out(node, span, keeps_top);
}

Result<void> Lowering::branches(const ast::If& first) {
    Label end = code_.new_label();
    for (const ast::If* branch = &first; branch; branch = next_branch(*branch)) {
        Label otherwise = code_.new_label();
        start_line(branch->span);
        TRY(jump_if(*branch->test, false, otherwise));
        TRY(statements(branch->body));
        if (!branch->orelse.empty())
            code_.jump(no_line, Op::Jump, end);
        code_.bind(otherwise);
        if (!next_branch(*branch))
            TRY(statements(branch->orelse));
    }
    code_.bind(end);
    return {};
}

// The test is repeated at the bottom, which saves a jump on each pass.
Result<void> Lowering::while_loop(const ast::While& node) {
    Label top = code_.new_label();
    Label body = code_.new_label();
    Label otherwise = code_.new_label();
    Label end = code_.new_label();
    code_.bind(top);
    TRY(enter({.kind = Inside::While, .outer = code_.handler(), .span = node.span, .next = top, .end = end}));
    TRY(jump_if(*node.test, false, otherwise));
    code_.bind(body);
    TRY(statements(node.body));
    start_line(node.span);
    if (wants_textbook_control_flow(thread_))
        code_.jump(no_line, Op::Jump, top);
    else
        TRY(jump_if(*node.test, true, body));
    leave();
    code_.bind(otherwise);
    TRY(statements(node.orelse));
    code_.bind(end);
    return {};
}

Result<void> Lowering::for_loop(const ast::For& node) {
    Label top = code_.new_label();
    Label exhausted = code_.new_label();
    Label end = code_.new_label();
    TRY(enter({.kind = Inside::For, .outer = code_.handler(), .span = node.span, .next = top, .end = end}));
    TRY(searched(*node.iter));
    code_.emit(node.iter->span, Op::GetIter);
    code_.bind(top);
    code_.jump(node.iter->span, Op::ForIter, exhausted);
    if (node.target->span.line != node.iter->span.line)
        code_.emit(node.target->span, Op::Nop);
    TRY(store(*node.target));
    TRY(statements(node.body));
    code_.jump(no_line, Op::Jump, top);
    leave();
    code_.bind(exhausted);
    TRY(statements(node.orelse));
    code_.bind(end);
    return {};
}

// iterator -> iterator, item. Gives the label for end_async_loop().
Label Lowering::next_async_item(Span span) {
    Handler outer = code_.handler();
    Handler failed = code_.open_handler(code_.depth);
    code_.emit(span, Op::Copy, 1);
    delegate(span, CoreIntrinsic::AsyncNext);
    code_.set_handler(outer);
    return failed.label;
}

// iterator, exception ->
void Lowering::end_async_loop(Span span, Label handler) {
    Label exhausted = code_.new_label();
    code_.bind(handler);
    code_.emit(span, Op::Copy, 1);
    code_.intrinsic(span, CoreIntrinsic::EndsAsyncIteration);
    code_.jump(span, Op::JumpIfTrue, exhausted);
    code_.emit(span, Op::Reraise);
    code_.bind(exhausted);
    code_.pop_to(span, code_.depth - 2);
}

Result<void> Lowering::async_for_loop(const ast::AsyncFor& node) {
    if (!may_await())
        return error(node.span, "'async for' outside async function");
    Label top = code_.new_label();
    Label end = code_.new_label();
    TRY(expression(*node.iter));
    code_.intrinsic(node.iter->span, CoreIntrinsic::AsyncIterator);
    code_.bind(top);
    TRY(enter({.kind = Inside::For, .outer = code_.handler(), .span = node.span, .next = top, .end = end}));
    Label failed = next_async_item(node.span);
    TRY(store(*node.target));
    TRY(statements(node.body));
    code_.jump(no_line, Op::Jump, top);
    leave();
    end_async_loop(node.iter->span, failed);
    TRY(statements(node.orelse));
    code_.bind(end);
    return {};
}

}  // namespace pycore::compiler
