#include "lowering.h"

namespace pycore::compiler {
namespace {

void emit_empty_container(Builder& code, const ast::Expr& node) {
    code.emit(node.span, node.is<ast::ListComp>()  ? Op::BuildList
                         : node.is<ast::SetComp>() ? Op::BuildSet
                                                   : Op::BuildDict);
}

// In `for y in [f(x)]`, which only gives a name to a value, that value. Otherwise null.
const ast::Expr* only_item(const ast::Comprehension& clause) {
    Expressions items;
    if (auto* list = clause.iter->as_if<ast::List>())
        items = list->elts;
    else if (auto* tuple = clause.iter->as_if<ast::Tuple>())
        items = tuple->elts;
    return !clause.is_async && items.size() == 1 && !has_starred(items) ? items[0] : nullptr;
}

Span element_span(const ComprehensionSyntax& syntax) {
    Span span = syntax.element->span;
    if (syntax.value) {
        span.end_line = syntax.value->span.end_line;
        span.end_column = syntax.value->span.end_column;
    }
    return span;
}

}  // namespace

Result<void> Lowering::iterator_of(const ast::Comprehension& clause) {
    TRY(searched(*clause.iter));
    if (clause.is_async)
        code_.intrinsic(clause.iter->span, CoreIntrinsic::AsyncIterator);
    else
        code_.emit(clause.iter->span, Op::GetIter);
    return {};
}

// `container_depth` is the stack's depth when the container is on top.
Result<void> Lowering::comprehension_element(const ComprehensionSyntax& syntax, uint32_t container_depth) {
    Span span = element_span(syntax);
    uint32_t distance = code_.depth - container_depth + 1;
    TRY(syntax.value ? dict_pair(*syntax.element, *syntax.value) : expression(*syntax.element));
    if (syntax.node.is<ast::GeneratorExp>()) {
        yield_top(span);
        code_.emit(span, Op::Pop);
    } else if (syntax.value) {
        code_.emit(span, Op::DictAdd, distance);
    } else {
        code_.emit(span, syntax.node.is<ast::ListComp>() ? Op::ListAppend : Op::SetAdd, distance);
    }
    return {};
}

// The first clause finds its iterator on the stack.
Result<void> Lowering::comprehension_loop(const ComprehensionSyntax& syntax, size_t position,
                                          uint32_t container_depth) {
    if (position == syntax.clauses.size())
        return comprehension_element(syntax, container_depth);
    TRY(thread_.check_stack(" during compilation"));
    const ast::Comprehension& clause = *syntax.clauses[position];
    const ast::Expr* item = position > 0 ? only_item(clause) : nullptr;
    Label top = code_.new_label();
    Label skip = code_.new_label();
    Label exhausted = Label::None;
    if (item) {
        TRY(expression(*item));
    } else {
        if (position > 0)
            TRY(iterator_of(clause));
        code_.bind(top);
        if (clause.is_async) {
            exhausted = next_async_item(syntax.node.span);
        } else {
            exhausted = code_.new_label();
            code_.jump(clause.iter->span, Op::ForIter, exhausted);
        }
    }
    TRY(store(*clause.target));
    for (const ast::Expr* condition : clause.ifs)
        TRY(jump_if(*condition, false, skip));
    TRY(comprehension_loop(syntax, position + 1, container_depth));
    code_.bind(skip);
    if (item)
        return {};
    code_.jump(element_span(syntax), Op::Jump, top);
    if (clause.is_async)
        end_async_loop(syntax.node.span, exhausted);
    else
        code_.bind(exhausted);
    return {};
}

// Its variables are unbound afterwards, however it ends, as if it had had a frame of its own.
Result<void> Lowering::inlined_comprehension(const ComprehensionSyntax& syntax, Scope& scope) {
    Span span = syntax.node.span;
    // CPython makes the container after the iterator, which only line events can show.
    bool container_first = syntax.clauses[0]->iter->span.line == span.line;
    if (container_first)
        emit_empty_container(code_, syntax.node);
    TRY(iterator_of(*syntax.clauses[0]));
    if (!container_first) {
        emit_empty_container(code_, syntax.node);
        code_.emit(span, Op::Swap, 2);
    }
    std::vector<uint32_t> slots = open_hidden_locals(span, scope);
    auto unbind_all = [&](Span where) {
        for (uint32_t slot : slots)
            code_.emit(where, Op::ClearLocal, slot);
    };
    Handler outer = code_.handler();
    Handler failed = code_.open_handler(outer.depth);
    Scope* enclosing = std::exchange(scope_, &scope);
    TRY(comprehension_loop(syntax, 0, code_.depth - 1));
    scope_ = enclosing;
    code_.set_handler(outer);
    Label end = code_.new_label();
    unbind_all(span);
    code_.jump(span, Op::Jump, end);

    code_.bind(failed.label);
    unbind_all(no_line);
    code_.emit(no_line, Op::Reraise);
    code_.bind(end);
    idle_hidden_slots_.insert(idle_hidden_slots_.end(), slots.begin(), slots.end());
    return {};
}

Result<void> Lowering::comprehension(const ComprehensionSyntax& syntax) {
    Span span = syntax.node.span;
    if (syntax.node.is<ast::ListComp>() && rules().list_comprehensions_leak) {
        emit_empty_container(code_, syntax.node);
        TRY(iterator_of(*syntax.clauses[0]));
        return comprehension_loop(syntax, 0, code_.depth - 1);
    }
    Scope& scope = scopes_.of(syntax.node);
    bool is_awaited = scope.is_coroutine && !scope.is_generator;
    if (is_awaited && !may_await())
        return error(span, "asynchronous comprehension outside of an asynchronous function");
    if (scope.is_inlined)
        return inlined_comprehension(syntax, scope);

    Lowering body = nested(scope, *scope.name, span.line);
    bool gives_container = !syntax.node.is<ast::GeneratorExp>();
    if (gives_container)
        emit_empty_container(body.code_, syntax.node);
    uint32_t container_depth = body.code_.depth;
    body.code_.emit(span, Op::LoadLocal, 0);
    TRY(body.comprehension_loop(syntax, 0, container_depth));
    if (gives_container)
        body.code_.emit(span, Op::Return);
    else
        body.return_none();
    TRY(make_function(span, body));
    TRY(iterator_of(*syntax.clauses[0]));
    code_.emit(span, Op::Call, 1);
    if (is_awaited)
        delegate(span, CoreIntrinsic::Awaitable);
    return {};
}

}  // namespace pycore::compiler
