// Functions, classes and type aliases. One with type parameters is made by a header: a function that binds them,
// and is called at once.
#include <algorithm>

#include "literals.h"
#include "lowering.h"

namespace pycore::compiler {

using Role = Scopes::Role;

namespace {

int32_t first_line_of(const ast::Node& node, Expressions decorators) {
    return decorators.empty() ? node.span.line : decorators[0]->span.line;
}

}  // namespace

Result<uint32_t> Lowering::defaults(Span span, const ast::Arguments& arguments) {
    uint32_t parts = 0;
    if (!arguments.defaults.empty()) {
        TRY(expressions(arguments.defaults));
        code_.emit(span, Op::BuildTuple, static_cast<uint32_t>(arguments.defaults.size()));
        parts |= ir::Defaults;
    }
    uint32_t count = 0;
    for (size_t position = 0; position < arguments.kw_defaults.size(); ++position) {
        if (const ast::Expr* value = arguments.kw_defaults[position]) {
            code_.constant(value->span, mangle(*arguments.kwonlyargs[position]->arg));
            TRY(expression(*value));
            ++count;
        }
    }
    if (count == 0)
        return parts;
    code_.emit(span, Op::BuildDict, count);
    return parts | ir::KeywordDefaults;
}

Result<void> Lowering::describe_parameters(const ast::Arguments& arguments) {
    for (const ast::Arg* parameter : parameters_of(arguments))
        TRY(check_assignable(parameter->span, *parameter->arg));
    CodeParts& header = code_.unit().header;
    header.positional_only_count = static_cast<uint32_t>(arguments.posonlyargs.size());
    header.argument_count = static_cast<uint32_t>(arguments.posonlyargs.size() + arguments.args.size());
    header.keyword_only_count = static_cast<uint32_t>(arguments.kwonlyargs.size());
    header.code_flags |= (arguments.vararg ? TakesRest : 0) | (arguments.kwarg ? TakesKeywords : 0);
    code_.unit().docstring = None;
    return rules().parameters_unpack ? unpack_parameters(arguments) : Result<void>{};
}

// `*Ts` stands for the one item that iterating over Ts gives.
Result<void> Lowering::maybe_starred(const ast::Expr& node) {
    auto* starred = node.as_if<ast::Starred>();
    TRY(expression(starred ? *starred->value : node));
    if (starred)
        code_.emit(node.span, Op::Unpack, 1);
    return {};
}

Result<void> Lowering::annotation(const ast::Expr& node) {
    if (!defers_annotations())
        return maybe_starred(node);
    literal(node.span, TRY(unparse(thread_, node)));
    return {};
}

Result<uint32_t> Lowering::annotations(const FunctionSyntax& function) {
    const ast::Arguments& arguments = function.arguments;
    uint32_t depth = code_.depth;
    auto add = [&](Str& name, const ast::Expr* value) -> Result<void> {
        if (!value)
            return {};
        code_.constant(function.node.span, mangle(name));
        return annotation(*value);
    };
    ast::Arg* rest[] = {arguments.vararg, arguments.kwarg};
    for (ast::Seq<ast::Arg*> group : {arguments.args, arguments.posonlyargs, ast::Seq<ast::Arg*>{rest, 1},
                                      arguments.kwonlyargs, ast::Seq<ast::Arg*>{rest + 1, 1}}) {
        for (const ast::Arg* parameter : group) {
            if (parameter)
                TRY(add(*parameter->arg, parameter->annotation));
        }
    }
    TRY(add(thread_.name<"return">(), function.returns));
    if (code_.depth == depth)
        return 0U;
    code_.emit(function.node.span, Op::BuildTuple, code_.depth - depth);
    return ir::Annotations;
}

// The defaults that `parts` names -> function
Result<void> Lowering::function_object(const FunctionSyntax& function, uint32_t parts, int32_t first_line) {
    if (!rules().parameters_unpack)
        parts |= TRY(annotations(function));
    Scope& scope = scopes_.of(function.node);
    Lowering body = nested(scope, *scope.name, first_line);
    body.is_async_function_ = function.node.is<ast::AsyncFunctionDef>();
    TRY(body.describe_parameters(function.arguments));
    const ast::Constant* docstring = docstring_of(function.body);
    if (docstring && optimize_ < 2)
        body.code_.unit().docstring = TRY(clean_docstring(*docstring));
    TRY(body.statements(function.body.subspan(docstring ? 1 : 0)));
    body.return_none();
    return make_function(function.node.span, body, parts);
}

Lowering Lowering::generic_header(const ast::Node& node, int32_t first_line) {
    Scope& scope = scopes_.of(node, Role::TypeParameters);
    Str& name = *scopes_.tree.identifier(thread_, "<generic parameters of " + scope.name->utf8() + ">");
    return nested(scope, name, first_line);
}

// The header's arguments -> what it has left on its stack
Result<void> Lowering::run_generic_header(Span span, Lowering& header) {
    auto argument_count = static_cast<uint32_t>(header.unit_scope_.parameters.size());
    header.code_.emit(no_line, Op::Return);
    TRY(make_function(span, header));
    for (uint32_t distance = argument_count + 1; distance > 1; --distance)
        code_.emit(span, Op::Swap, distance);
    code_.emit(span, Op::Call, argument_count);
    return {};
}

Result<void> Lowering::apply_decorators(Span span, Expressions decorators, Str& name) {
    for (size_t position = decorators.size(); position-- > 0;)
        code_.emit(decorators[position]->span, Op::Call, 1);
    return store_name(span, name);
}

Result<void> Lowering::function_definition(const FunctionSyntax& function) {
    Span span = function.node.span;
    int32_t first_line = first_line_of(function.node, function.decorators);
    TRY(expressions(function.decorators));
    uint32_t parts = TRY(defaults(span, function.arguments));
    if (function.type_parameters.empty()) {
        TRY(function_object(function, parts, first_line));
    } else {
        Lowering header = generic_header(function.node, first_line);
        TRY(header.type_parameters(function.type_parameters));
        for (uint32_t slot = 0; slot < header.unit_scope_.parameters.size(); ++slot)
            header.code_.emit(span, Op::LoadLocal, slot);
        TRY(header.function_object(function, parts, first_line));
        header.code_.emit(span, Op::Swap, 2);
        header.code_.intrinsic(span, CoreIntrinsic::WithTypeParameters);
        TRY(run_generic_header(span, header));
    }
    return apply_decorators(span, function.decorators, *scopes_.of(function.node).name);
}

Result<void> Lowering::lambda(const ast::Lambda& node) {
    uint32_t parts = TRY(defaults(node.span, *node.args));
    Scope& scope = scopes_.of(node);
    Lowering body = nested(scope, *scope.name, node.span.line);
    TRY(body.describe_parameters(*node.args));
    TRY(body.expression(*node.body));
    if (scope.is_generator && !rules().generators_return_values) {
        body.code_.emit(no_line, Op::Pop);
        body.code_.constant(no_line, None);
    }
    body.code_.emit(scope.is_generator ? no_line : node.body->span, Op::Return);
    return make_function(node.span, body, parts);
}

Result<void> Lowering::class_body(const ast::ClassDef& node) {
    const CodeParts& header = code_.unit().header;
    Span span{header.first_line, 0, header.first_line, 0};
    code_.emit_with(span, Op::LoadName, thread_.name<"__name__">());
    TRY(store_name(span, thread_.name<"__module__">()));
    if (rules().classes_describe_themselves) {
        code_.constant(span, header.qualified_name);
        TRY(store_name(span, thread_.name<"__qualname__">()));
        code_.constant(span, Value::small_int(header.first_line));
        TRY(store_name(span, thread_.name<"__firstlineno__">()));
    }
    if (!node.type_params.empty()) {
        TRY(load_name(span, thread_.name<".type_params">()));
        TRY(store_name(span, thread_.name<"__type_params__">()));
    }
    if (unit_scope_.needs_class_dict) {
        code_.intrinsic(span, CoreIntrinsic::Namespace);
        code_.emit(span, Op::StoreCell, class_dict_slot_);
    }
    TRY(body_with_docstring(span, node.body));

    std::ranges::sort(static_attributes_, precedes);
    std::vector<Value> attributes;
    for (const Str* name : static_attributes_) {
        if (attributes.empty() || attributes.back() != *name)
            attributes.emplace_back(*name);
    }
    code_.constant(no_line, TRY(Tuple::from(thread_, attributes)));
    TRY(store_name(no_line, thread_.name<"__static_attributes__">()));
    if (unit_scope_.needs_class_dict) {
        code_.emit(no_line, Op::LoadClosure, class_dict_slot_);
        TRY(store_name(no_line, thread_.name<"__classdictcell__">()));
    }
    if (unit_scope_.needs_class_cell) {
        code_.emit(no_line, Op::LoadClosure, class_cell_slot_);
        code_.emit(no_line, Op::Copy, 1);
        TRY(store_name(no_line, thread_.name<"__classcell__">()));
        code_.emit(no_line, Op::Return);
    } else {
        return_none();
    }
    return {};
}

Result<void> Lowering::class_object(const ast::ClassDef& node, int32_t first_line) {
    Lowering body = nested(scopes_.of(node), *node.name, first_line);
    TRY(body.class_body(node));
    code_.intrinsic(node.span, CoreIntrinsic::BuildClass);
    TRY(make_function(node.span, body));
    code_.constant(node.span, *node.name);
    std::vector<ast::Expr*> bases{node.bases.begin(), node.bases.end()};
    if (!node.type_params.empty()) {
        Str& generic_base = thread_.name<".generic_base">();
        TRY(load_name(node.span, thread_.name<".type_params">()));
        code_.intrinsic(node.span, CoreIntrinsic::GenericBase);
        TRY(store_name(node.span, generic_base));
        bases.push_back(scopes_.tree.make<ast::Name>(node.span, &generic_base, ast::Context::Load));
    }
    TRY(check_keywords(node.keywords));
    return arguments_and_call(node.span, bases, node.keywords, 2);
}

Result<void> Lowering::class_definition(const ast::ClassDef& node) {
    int32_t first_line = first_line_of(node, node.decorator_list);
    TRY(expressions(node.decorator_list));
    if (node.type_params.empty()) {
        TRY(class_object(node, first_line));
    } else {
        Lowering header = generic_header(node, first_line);
        TRY(header.type_parameters(node.type_params));
        TRY(header.store_name(node.span, thread_.name<".type_params">()));
        TRY(header.class_object(node, first_line));
        TRY(run_generic_header(node.span, header));
    }
    return apply_decorators(node.span, node.decorator_list, *node.name);
}

// -> a function that evaluates the expression
Result<void> Lowering::deferred_value(const ast::Expr& value, Scope& scope, Span span, bool may_be_starred) {
    Lowering body = nested(scope, *scope.name, span.line);
    body.code_.unit().docstring = None;
    TRY(may_be_starred ? body.maybe_starred(value) : body.expression(value));
    body.code_.emit(span, Op::Return);
    return make_function(span, body);
}

// -> a tuple of the parameters, which are also bound to their names
Result<void> Lowering::type_parameters(ast::Seq<ast::TypeParam*> parameters) {
    bool needs_default = false;
    for (const ast::TypeParam* parameter : parameters) {
        Span span = parameter->span;
        Str& name = name_of(*parameter);
        code_.constant(span, name);
        auto* variable = parameter->as_if<ast::TypeVar>();
        if (const ast::Expr* bound = variable ? variable->bound : nullptr) {
            TRY(deferred_value(*bound, scopes_.of(*bound, Role::Deferred), bound->span));
            code_.intrinsic(span,
                            bound->is<ast::Tuple>() ? CoreIntrinsic::ConstrainedTypeVar : CoreIntrinsic::BoundTypeVar);
        } else {
            code_.intrinsic(span, variable                          ? CoreIntrinsic::TypeVar
                                  : parameter->is<ast::ParamSpec>() ? CoreIntrinsic::ParamSpec
                                                                    : CoreIntrinsic::TypeVarTuple);
        }
        if (const ast::Expr* fallback = default_of(*parameter)) {
            TRY(deferred_value(*fallback, scopes_.of(*fallback, Role::Deferred), fallback->span,
                               parameter->is<ast::TypeVarTuple>()));
            code_.intrinsic(span, CoreIntrinsic::WithTypeDefault);
            needs_default = true;
        } else if (needs_default) {
            return error(span, "non-default type parameter '{}' follows default type parameter", name);
        }
        code_.emit(span, Op::Copy, 1);
        TRY(store_name(span, name));
    }
    code_.emit(parameters[0]->span, Op::BuildTuple, static_cast<uint32_t>(parameters.size()));
    return {};
}

Result<void> Lowering::alias_object(const ast::TypeAlias& node) {
    Scope& scope = scopes_.of(node);
    code_.constant(node.span, *scope.name);
    if (node.type_params.empty())
        code_.constant(node.span, None);
    else
        TRY(type_parameters(node.type_params));
    TRY(deferred_value(*node.value, scope, node.span));
    code_.intrinsic(node.span, CoreIntrinsic::TypeAlias);
    return {};
}

Result<void> Lowering::type_alias(const ast::TypeAlias& node) {
    if (node.type_params.empty()) {
        TRY(alias_object(node));
    } else {
        Lowering header = generic_header(node, node.span.line);
        TRY(header.alias_object(node));
        TRY(run_generic_header(node.span, header));
    }
    return store_name(node.span, *scopes_.of(node).name);
}

}  // namespace pycore::compiler
