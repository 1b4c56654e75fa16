// Displays and calls, which share the ways that `*` and `**` spread.
#include <algorithm>
#include <unordered_set>

#include "literals.h"
#include "lowering.h"

namespace pycore::compiler {
namespace {

// CPython makes a constant of a display with at least this many constant items.
constexpr size_t min_constant_display = 3;

bool all_constant(Expressions items) {
    return std::ranges::all_of(items, [](const ast::Expr* item) { return is_constant_expression(*item); });
}

bool is_plain_call(Expressions positional, Keywords keywords) {
    return positional.size() + 2 * keywords.size() <= max_pushed_items && !has_starred(positional) &&
           std::ranges::all_of(keywords, [](const ast::Keyword* keyword) { return keyword->arg != nullptr; });
}

}  // namespace

bool has_starred(Expressions items) { return std::ranges::any_of(items, &ast::Node::is<ast::Starred>); }

// `pushed` items are already on the stack, and come first.
Result<void> Lowering::display(Span span, Expressions items, Display kind, uint32_t pushed) {
    bool is_set = kind == Display::Set;
    bool is_constant = (kind == Display::Tuple || items.size() >= min_constant_display) && all_constant(items);
    if (is_set && is_constant) {
        code_.emit(span, Op::BuildSet, 0);
        TRY(frozen_set(span, items));
        code_.emit(span, Op::SetUpdate, 1);
        return {};
    }
    Builder::Mark start = code_.mark();
    size_t direct = 0;
    if (items.size() + pushed <= max_pushed_items)
        direct = std::ranges::find_if(items, &ast::Node::is<ast::Starred>) - items.begin();
    TRY(expressions(items.first(direct)));
    bool is_complete = direct == items.size();
    Op build = is_set ? Op::BuildSet : kind == Display::Tuple && is_complete ? Op::BuildTuple : Op::BuildList;
    code_.emit(span, build, static_cast<uint32_t>(direct) + pushed);
    for (const ast::Expr* item : items.subspan(direct)) {
        if (auto* starred = item->as_if<ast::Starred>()) {
            TRY(expression(*starred->value));
            code_.emit(span, is_set ? Op::SetUpdate : Op::ListExtend, 1);
        } else {
            TRY(expression(*item));
            code_.emit(span, is_set ? Op::SetAdd : Op::ListAppend, 1);
        }
    }
    if (kind == Display::Tuple && !is_complete)
        code_.intrinsic(span, CoreIntrinsic::ListToTuple);
    // A constant has one line event, whether or not a pass folds it.
    if (is_constant)
        code_.move_to_line(start, span);
    return {};
}

Result<void> Lowering::frozen_set(Span span, Expressions items) {
    TRY(display(span, items, Display::Tuple));
    code_.intrinsic(span, CoreIntrinsic::FreezeSet);
    return {};
}

// What `for` or `in` looks through. A constant set is frozen, which changes its order.
Result<void> Lowering::searched(const ast::Expr& container) {
    if (auto* set = container.as_if<ast::Set>(); set && all_constant(set->elts))
        return frozen_set(set->span, set->elts);
    return expression(container);
}

Result<void> Lowering::dict_display(const ast::Dict& node) {
    if (has_classic_shapes_ && std::ranges::count(node.keys, nullptr) == 0)
        return classic_dict(node);
    size_t count = node.keys.size();
    size_t direct = 2 * count <= max_pushed_items ? std::ranges::find(node.keys, nullptr) - node.keys.begin() : 0;
    // CPython keeps keys that are all constants in one tuple, so they have no line events.
    bool has_constant_keys = direct > 1 && all_constant(node.keys.first(direct));
    for (size_t position = 0; position < direct; ++position) {
        if (!rules().evaluates_as_written) {
            TRY(dict_pair(*node.keys[position], *node.values[position]));
            continue;
        }
        Builder::Mark start = code_.mark();
        TRY(expression(*node.keys[position]));
        if (has_constant_keys)
            code_.move_to_line(start, node.values[position]->span);
        TRY(expression(*node.values[position]));
    }
    code_.emit(node.span, Op::BuildDict, static_cast<uint32_t>(direct));
    for (size_t position = direct; position < count; ++position) {
        TRY(node.keys[position] ? dict_pair(*node.keys[position], *node.values[position])
                                : expression(*node.values[position]));
        code_.emit(node.span, node.keys[position] ? Op::DictAdd : Op::DictUpdate, 1);
    }
    return {};
}

Result<void> Lowering::check_keywords(Keywords keywords) const {
    std::unordered_set<const Str*> seen;
    for (const ast::Keyword* keyword : keywords) {
        if (!keyword->arg)
            continue;
        TRY(check_assignable(keyword->span, *keyword->arg));
        if (keywords.size() > 1 && !seen.insert(keyword->arg).second)
            return error(keyword->span, "keyword argument repeated: {}", *keyword->arg);
    }
    return {};
}

Result<void> Lowering::call(const ast::Call& node) {
    TRY(check_keywords(node.keywords));
    if (has_classic_shapes_)
        return classic_call(node);
    if (auto* method = node.func->as_if<ast::Attribute>(); method && is_plain_call(node.args, node.keywords)) {
        // A module's function takes no self.
        auto* owner = method->value->as_if<ast::Name>();
        const Symbol* global = owner ? scopes_.module().find(*owner->id) : nullptr;
        if (!global || !global->has(Imported))
            return method_call(node, *method);
    }
    TRY(warn_of_callee(thread_, scopes_.tree, *node.func));
    TRY(expression(*node.func));
    size_t named = std::ranges::find(node.keywords, nullptr, &ast::Keyword::arg) - node.keywords.begin();
    if (!rules().evaluates_as_written && named > 0 && !node.args.empty() && node.args.back()->is<ast::Starred>())
        return call_with_late_spread(node, named);
    return arguments_and_call(node.span, node.args, node.keywords);
}

Result<void> Lowering::method_call(const ast::Call& node, const ast::Attribute& method) {
    if (is_plain_super(method)) {
        TRY(super_attribute(method, Op::LoadSuperMethod));
    } else {
        TRY(expression(*method.value));
        code_.emit_with(span_from_name(method.span, method), Op::LoadMethod, mangle(*method.attr));
    }
    return plain_call(span_from_name(node.span, method), Op::CallMethod, node.args, node.keywords, 0);
}

Result<void> Lowering::plain_call(Span span, Op op, Expressions positional, Keywords keywords, uint32_t pushed) {
    TRY(expressions(positional));
    std::vector<Value> names;
    for (const ast::Keyword* keyword : keywords) {
        TRY(expression(*keyword->value));
        names.emplace_back(*keyword->arg);
    }
    Ref<Tuple> tuple = names.empty() ? Ref<Tuple>{} : TRY(Tuple::from(thread_, names));
    code_.emit_with(span, op, tuple, pushed + static_cast<uint32_t>(positional.size() + keywords.size()));
    return {};
}

// -> a dict of keywords that all have names
Result<void> Lowering::keyword_dict(Span span, Keywords keywords) {
    bool is_long = 2 * keywords.size() > max_pushed_items;
    if (is_long)
        code_.emit(span, Op::BuildDict, 0);
    for (const ast::Keyword* keyword : keywords) {
        code_.constant(keywords.size() == 1 ? span : keyword->value->span, *keyword->arg);
        TRY(expression(*keyword->value));
        if (is_long)
            code_.emit(no_line, Op::DictAdd, 1);
    }
    if (!is_long)
        code_.emit(span, Op::BuildDict, static_cast<uint32_t>(keywords.size()));
    return {};
}

// callee, `pushed` arguments -> result
Result<void> Lowering::arguments_and_call(Span span, Expressions positional, Keywords keywords, uint32_t pushed) {
    if (is_plain_call(positional, keywords))
        return plain_call(span, Op::Call, positional, keywords, pushed);
    if (pushed == 0 && positional.size() == 1 && positional[0]->is<ast::Starred>())
        TRY(expression(*positional[0]->as<ast::Starred>().value));
    else
        TRY(display(span, positional, Display::Tuple, pushed));

    for (Keywords rest = keywords; !rest.empty();) {
        bool is_first = rest.size() == keywords.size();
        size_t named = std::ranges::find(rest, nullptr, &ast::Keyword::arg) - rest.begin();
        if (named > 0 || is_first)
            TRY(keyword_dict(span, rest.first(named)));
        if (named == 0)
            TRY(expression(*rest[0]->value));
        if (named == 0 || !is_first)
            code_.emit(span, Op::DictMerge, 1);
        rest = rest.subspan(std::max<size_t>(named, 1));
    }
    code_.emit(span, Op::CallSpread, !keywords.empty());
    return {};
}

// Whether this reads from `super()` or `super(a, b)`, where `super` is most likely the built-in.
bool Lowering::is_plain_super(const ast::Attribute& node) {
    auto* maker = node.value->as_if<ast::Call>();
    auto* name = maker ? maker->func->as_if<ast::Name>() : nullptr;
    if (!name || name->id != &thread_.name<"super">() || !maker->keywords.empty() || node.attr->equals("__class__"))
        return false;
    if (has_classic_shapes_ || scope_->binding_of(*name->id) != Binding::ImplicitGlobal ||
        scopes_.module().find(*name->id))
        return false;
    if (!maker->args.empty())
        return maker->args.size() == 2 && !has_starred(maker->args);
    return code_.unit().header.argument_count > 0 && scope_->binding_of(thread_.name<"__class__">()) == Binding::Free;
}

Result<void> Lowering::super_attribute(const ast::Attribute& node, Op op) {
    const auto& maker = node.value->as<ast::Call>();
    TRY(expression(*maker.func));
    TRY(expressions(maker.args));
    if (maker.args.empty()) {
        TRY(load_name(maker.span, thread_.name<"__class__">()));
        code_.emit(maker.span, code_.unit().locals[0].kind & CellLocal ? Op::LoadCell : Op::LoadLocal, 0);
    }
    code_.emit_with(node.span, op, mangle(*node.attr), !maker.args.empty());
    if (node.span.line != node.span.end_line)
        code_.emit(span_from_name(node.span, node), Op::Nop);
    return {};
}

}  // namespace pycore::compiler
