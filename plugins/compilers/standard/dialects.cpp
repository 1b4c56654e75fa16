// The forms that only some dialects' LanguageRules ask for.
#include "lowering.h"
#include "pycore/ast_operators.h"
#include "pycore/control_style.h"

namespace pycore::compiler {

using Inside = Construct::Kind;

Result<void> Lowering::named_intrinsic(Span span, std::string_view name, uint32_t operand_count) {
    int number = find_intrinsic(thread_, name);
    if (number < 0)
        return error(span, "no plugin supplies the intrinsic '{}'", name);
    if (uint32_t wanted = intrinsics(thread_)[number].operand_count; wanted != operand_count)
        return error(span, "the intrinsic '{}' takes {} operands, not {}", name, wanted, operand_count);
    code_.emit(span, Op::Intrinsic, number, operand_count);
    return {};
}

Result<void> Lowering::call_each(const ast::IntrinsicCall& sequence) {
    uint32_t depth = code_.depth;
    uint32_t shared = sequence.name->equals(each_call_with) && !sequence.operands.empty() ? 1 : 0;
    TRY(expressions(sequence.operands.first(shared)));
    for (const ast::Expr* each : sequence.operands.subspan(shared)) {
        auto* call = each->as_if<ast::IntrinsicCall>();
        if (!call)
            return error(each->span, "'{}' takes only calls of intrinsics", *sequence.name);
        auto count = static_cast<uint32_t>(call->operands.size());
        TRY(expressions(call->operands));
        if (shared && (count > 0 || each != sequence.operands.back()))
            code_.emit(call->span, Op::Copy, count + 1);
        TRY(named_intrinsic(call->span, call->name->utf8(), count + shared));
        code_.emit(call->span, Op::Pop);
    }
    code_.pop_to(sequence.span, depth);
    return {};
}

uint32_t Lowering::operator_number(ast::Operator op) const {
    bool is_classic = op == ast::Operator::Div && !scopes_.is_in_force(rules().true_division_flag);
    return static_cast<uint32_t>(is_classic ? BinaryOp::ClassicDivide : ast::operation_of(op));
}

// The slice, if the dialect stores and deletes it by intrinsics. Otherwise null.
const ast::Slice* Lowering::simple_slice(const ast::Subscript& node) const {
    auto* bounds = node.slice->as_if<ast::Slice>();
    return bounds && !bounds->step && rules().store_slice ? bounds : nullptr;
}

// -> container, start, stop
Result<void> Lowering::slice_operands(const ast::Subscript& node) {
    const auto& bounds = node.slice->as<ast::Slice>();
    TRY(expression(*node.value));
    TRY(expression_or_none(bounds.span, bounds.lower));
    return expression_or_none(bounds.span, bounds.upper);
}

Result<void> Lowering::update_slice(const ast::AugAssign& node) {
    Span span = node.span;
    TRY(slice_operands(node.target->as<ast::Subscript>()));
    for (int operand = 0; operand < 3; ++operand)
        code_.emit(span, Op::Copy, 3);
    code_.emit(span, Op::GetSlice);
    TRY(expression(*node.value));
    code_.emit(span, Op::InPlace, operator_number(node.op));
    for (uint32_t distance = 4; distance > 1; --distance)
        code_.emit(span, Op::Swap, distance);
    TRY(named_intrinsic(span, rules().store_slice, 4));
    code_.emit(span, Op::Pop);
    return {};
}

Result<void> Lowering::unpack_parameters(const ast::Arguments& arguments) {
    for (const ast::Arg* parameter : arguments.args) {
        if (parameter->annotation) {
            start_line({code_.unit().header.first_line});
            TRY(load_name(parameter->span, *parameter->arg));
            TRY(store(*parameter->annotation));
        }
    }
    return {};
}

// -> key, value
Result<void> Lowering::dict_pair(const ast::Expr& key, const ast::Expr& value) {
    bool order_shows = has_classic_shapes_ || !(key.is<ast::Constant>() || value.is<ast::Constant>());
    bool key_first = rules().evaluates_as_written || !order_shows;
    TRY(expression(key_first ? key : value));
    TRY(expression(key_first ? value : key));
    if (!key_first)
        code_.emit(key.span, Op::Swap, 2);
    return {};
}

Result<void> Lowering::classic_dict(const ast::Dict& node) {
    code_.emit(node.span, Op::BuildDict, 0, static_cast<uint32_t>(node.keys.size()));
    for (size_t position = 0; position < node.keys.size(); ++position) {
        TRY(dict_pair(*node.keys[position], *node.values[position]));
        code_.emit(node.span, Op::DictAdd, 1);
    }
    return {};
}

Result<void> Lowering::classic_call(const ast::Call& node) {
    auto* spread = node.args.empty() ? nullptr : node.args.back()->as_if<ast::Starred>();
    const ast::Keyword* mapping = !node.keywords.empty() && !node.keywords.back()->arg ? node.keywords.back() : nullptr;
    Expressions positional = node.args.first(node.args.size() - (spread != nullptr));
    Keywords named = node.keywords.first(node.keywords.size() - (mapping != nullptr));
    TRY(expression(*node.func));
    if (has_starred(positional) || std::ranges::count(named, nullptr, &ast::Keyword::arg) > 0)
        return arguments_and_call(node.span, node.args, node.keywords);
    uint32_t depth = code_.depth;
    TRY(expressions(positional));
    for (const ast::Keyword* keyword : named) {
        code_.constant(keyword->span, *keyword->arg);
        TRY(expression(*keyword->value));
    }
    if (spread)
        TRY(expression(*spread->value));
    if (mapping)
        TRY(expression(*mapping->value));
    uint32_t shape = static_cast<uint32_t>(named.size()) * OneKeyword | (spread ? SpreadsPositional : 0) |
                     (mapping ? SpreadsKeywords : 0);
    code_.emit(node.span, Op::Call, code_.depth - depth, shape);
    return {};
}

// callee -> result, for `f(a, k=b, *c, **d)` in that order. The first `named` keywords have names.
Result<void> Lowering::call_with_late_spread(const ast::Call& node, size_t named) {
    Span span = node.span;
    TRY(display(span, node.args.first(node.args.size() - 1), Display::List));
    TRY(keyword_dict(span, node.keywords.first(named)));
    TRY(expression(*node.args.back()->as<ast::Starred>().value));
    code_.emit(span, Op::ListExtend, 2);
    for (const ast::Keyword* mapping : node.keywords.subspan(named)) {
        TRY(expression(*mapping->value));
        code_.emit(span, Op::DictMerge, 1);
    }
    code_.emit(span, Op::CallSpread, 1);
    return {};
}

Result<void> Lowering::lasting_raise(const ast::Raise& node) {
    ast::Expr* written = node.exc;
    auto* tuple = written ? written->as_if<ast::Tuple>() : nullptr;
    Expressions operands = tuple ? tuple->elts : Expressions{&written, written ? 1U : 0U};
    auto count = static_cast<uint32_t>(operands.size());
    if (count > 3 || node.cause)
        return error(node.span, "'raise' takes at most a class, a value and a traceback");
    TRY(expressions(operands));
    TRY(named_intrinsic(node.span, rules().lasting_exceptions->to_raise[count], count));
    if (count == 0 || count == 3)
        code_.emit(node.span, Op::Reraise);
    else
        code_.emit(node.span, Op::Raise, 1);
    return {};
}

// Nothing is put back when a clause ends, so only the exception is on the stack, and only until a clause accepts it.
Result<void> Lowering::lasting_clauses(const ast::Try& node) {
    const LastingExceptions& names = *rules().lasting_exceptions;
    Label end = code_.new_label();
    Label caught = TRY(try_body(node.span, node.body));
    TRY(statements(node.orelse));
    code_.jump(no_line, Op::Jump, end);

    code_.bind(caught);
    code_.emit(no_line, Op::Copy, 1);
    TRY(named_intrinsic(no_line, names.enter_handler, 1));
    code_.emit(no_line, Op::Pop);
    for (const ast::ExceptHandler* clause : node.handlers) {
        if (!clause->type && clause != node.handlers.back())
            return error({code_.line_reached}, "default 'except:' must be last");
        start_line(clause->span);
        Label next = code_.new_label();
        if (clause->type) {
            TRY(expression(*clause->type));
            code_.emit(clause->span, Op::MatchException);
            code_.jump(clause->span, Op::JumpIfFalse, next);
        }
        TRY(named_intrinsic(clause->span, names.accept, 1));
        if (clause->name)
            TRY(store_name(clause->span, *clause->name));
        else
            code_.emit(clause->span, Op::Pop);
        TRY(statements(clause->body));
        code_.jump(no_line, Op::Jump, end);
        code_.bind(next);
    }
    if (node.handlers.back()->type)
        code_.emit(no_line, Op::Reraise);
    code_.bind(end);
    return {};
}

// __exit__, exception ->
// __exit__ may raise and catch the exception itself, which takes its traceback, so it is raised again from the
// arguments.
Result<void> Lowering::lasting_exit(Span span, Label failed) {
    const LastingExceptions& names = *rules().lasting_exceptions;
    Label suppressed = code_.new_label();
    code_.bind(failed);
    code_.emit(span, Op::Copy, 1);
    TRY(named_intrinsic(span, names.enter_handler, 1));
    code_.emit(span, Op::Swap, 2);
    TRY(named_intrinsic(span, names.accept, 1));
    code_.emit(span, Op::Pop);
    code_.emit(span, Op::Swap, 2);
    code_.emit(span, Op::Copy, 2);
    code_.emit(span, Op::CallSpread, 0);
    code_.jump(span, Op::JumpIfTrue, suppressed);
    code_.emit(span, Op::Unpack, 3);
    code_.emit(span, Op::Swap, 3);
    TRY(named_intrinsic(span, names.to_raise[3], 3));
    code_.emit(span, Op::Reraise);
    code_.bind(suppressed);
    code_.emit(span, Op::Pop);
    return {};
}

}  // namespace pycore::compiler
