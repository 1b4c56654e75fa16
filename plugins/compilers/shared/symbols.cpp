// The walk that opens scopes and records what each does with its names.
#include "scopes.h"

namespace pycore::compiler {
namespace {

using ast::NodeKind;
using Role = Scopes::Role;

class Collector {
public:
    explicit Collector(Scopes& scopes) : scopes_{scopes}, thread_{scopes.thread} {}

    Result<void> run() {
        enter(*scopes_.tree.root, Role::Body, ScopeKind::Module, thread_.name<"top">()).line = 0;
        return visit_children(*scopes_.tree.root);
    }

private:
    Scope& enter(const ast::Node& node, Role role, ScopeKind kind, Str& name) {
        Scope& scope = scopes_.add(node, role);
        scope.kind = kind;
        scope.name = &name;
        scope.line = node.span.line;
        scope.parent = current_;
        if (current_) {
            scope.is_nested = current_->is_nested || current_->is_function_like();
            scope.class_name = current_->class_name;
            scope.only_mangled = current_->only_mangled;
            if (kind != ScopeKind::Annotation)
                current_->children.push_back(&scope);
        }
        current_ = &scope;
        return scope;
    }
    void leave() { current_ = current_->parent; }

    Result<Scope*> enter_type_scope(const ast::Node& node, Role role, ScopeKind kind, Str& name) {
        bool sees_class = current_->kind == ScopeKind::Class || current_->sees_class;
        enter(node, role, kind, name).sees_class = sees_class;
        if (sees_class)
            TRY(record(thread_.name<"__classdict__">(), Used, node.span));
        return current_;
    }

    uint32_t flags_in(const Scope& scope, Str& name) const {
        const Symbol* symbol = scope.find(scopes_.mangle(*current_, name));
        return symbol ? symbol->flags : 0;
    }

    Result<void> record(Str& name, uint32_t flags, Span span) { return record_in(*current_, name, flags, span); }

    Result<void> record_in(Scope& scope, Str& name, uint32_t flags, Span span) {
        Symbol& symbol = scopes_.symbol_in(scope, scopes_.mangle(*current_, name));
        if (symbol.has(flags & IsParameter))
            return scopes_.error(span, "duplicate argument '{}' in function definition", name);
        if (symbol.has(flags & IsTypeParameter))
            return scopes_.error(span, "duplicate type parameter '{}'", name);
        symbol.flags |= flags;
        if (&scope == iterating_scope_) {
            if (symbol.has(DeclaredGlobal | DeclaredNonlocal))
                return scopes_.error(span, "comprehension inner loop cannot rebind assignment expression target '{}'",
                                     name);
            symbol.flags |= IterationVariable;
        }
        if (flags & (DeclaredGlobal | DeclaredNonlocal) && symbol.declaration.line < 0)
            symbol.declaration = span;
        if (flags & IsParameter)
            scope.parameters.push_back(symbol.name);
        if (flags & DeclaredGlobal)
            scopes_.symbol_in(scopes_.module(), *symbol.name).flags |= DeclaredGlobal;
        return {};
    }

    Result<void> assign(Str* name, Span span) { return name ? record(*name, Assigned, span) : Result<void>{}; }

    Result<void> visit_children(const ast::Node& node) {
        return ast::for_each_child(node, [this](const ast::Node* child) { return visit(child); });
    }

    template <class T>
    Result<void> visit(ast::Seq<T> nodes) {
        for (const ast::Node* node : nodes)
            TRY(visit(node));
        return {};
    }

    Result<void> visit(const ast::Node* node) {
        if (!node)
            return {};
        TRY(thread_.check_stack(" during compilation"));
        switch (node->node_kind) {
        case NodeKind::Constant:
            return {};
        case NodeKind::Name:
            return visit_name(node->as<ast::Name>());
        case NodeKind::FunctionDef:
            return visit_function(node->as<ast::FunctionDef>());
        case NodeKind::AsyncFunctionDef:
            return visit_function(node->as<ast::AsyncFunctionDef>());
        case NodeKind::Lambda:
            return visit_lambda(node->as<ast::Lambda>());
        case NodeKind::ClassDef:
            return visit_class(node->as<ast::ClassDef>());
        case NodeKind::TypeAlias:
            return visit_type_alias(node->as<ast::TypeAlias>());
        case NodeKind::AnnAssign:
            return visit_annotated(node->as<ast::AnnAssign>());
        case NodeKind::If:
            return visit_branches(node->as<ast::If>());
        case NodeKind::BinOp:
            return visit_operands(node->as<ast::BinOp>());
        case NodeKind::Global:
            return declare(node->as<ast::Global>().names, DeclaredGlobal, node->span);
        case NodeKind::Nonlocal:
            return declare(node->as<ast::Nonlocal>().names, DeclaredNonlocal, node->span);
        case NodeKind::Alias:
            return visit_alias(node->as<ast::Alias>());
        case NodeKind::NamedExpr:
            return visit_named(node->as<ast::NamedExpr>());
        case NodeKind::IntrinsicCall:
            note_exec(node->as<ast::IntrinsicCall>());
            return visit_children(*node);
        case NodeKind::Return:
            current_->returns_value |= node->as<ast::Return>().value != nullptr;
            TRY(visit_children(*node));
            return check_generator(node->span);
        case NodeKind::ListComp:
            if (scopes_.rules.list_comprehensions_leak)
                return visit_children(*node);
            return visit_comprehension(*node, "<listcomp>", "list comprehension", node->as<ast::ListComp>().generators,
                                       node->as<ast::ListComp>().elt);
        case NodeKind::SetComp:
            return visit_comprehension(*node, "<setcomp>", "set comprehension", node->as<ast::SetComp>().generators,
                                       node->as<ast::SetComp>().elt);
        case NodeKind::DictComp:
            return visit_comprehension(*node, "<dictcomp>", "dict comprehension", node->as<ast::DictComp>().generators,
                                       node->as<ast::DictComp>().key, node->as<ast::DictComp>().value);
        case NodeKind::GeneratorExp:
            return visit_comprehension(*node, "<genexpr>", "generator expression",
                                       node->as<ast::GeneratorExp>().generators, node->as<ast::GeneratorExp>().elt);
        case NodeKind::Yield:
        case NodeKind::YieldFrom:
            return visit_yield(*node);
        case NodeKind::Await:
            TRY(refuse_in_annotation("await expression", node->span));
            [[fallthrough]];
        case NodeKind::AsyncFor:
        case NodeKind::AsyncWith:
            current_->is_coroutine = true;
            return visit_children(*node);
        case NodeKind::ExceptHandler:
            TRY(visit(node->as<ast::ExceptHandler>().type));
            TRY(assign(node->as<ast::ExceptHandler>().name, node->span));
            return visit(node->as<ast::ExceptHandler>().body);
        case NodeKind::MatchStar:
            return assign(node->as<ast::MatchStar>().name, node->span);
        case NodeKind::MatchAs:
            TRY(visit_children(*node));
            return assign(node->as<ast::MatchAs>().name, node->span);
        case NodeKind::MatchMapping:
            TRY(visit_children(*node));
            return assign(node->as<ast::MatchMapping>().rest, node->span);
        default:
            return visit_children(*node);
        }
    }

    Result<void> visit_name(const ast::Name& name) {
        if (name.ctx != ast::Context::Load)
            return assign(name.id, name.span);
        TRY(record(*name.id, Used, name.span));
        if (name.id == &thread_.name<"super">() && current_->is_function_like() &&
            scopes_.rules.classes_describe_themselves)
            return record(thread_.name<"__class__">(), Used, name.span);
        return {};
    }

    // These two kinds of chain can be too long to walk by recursion.
    Result<void> visit_branches(const ast::If& first) {
        for (const ast::If* branch = &first;; branch = next_branch(*branch)) {
            TRY(visit(branch->test));
            TRY(visit(branch->body));
            if (!next_branch(*branch))
                return visit(branch->orelse);
        }
    }

    Result<void> visit_operands(const ast::BinOp& last) {
        std::vector<const ast::Expr*> pending;
        const ast::Expr* left = &last;
        for (; left->is<ast::BinOp>(); left = left->as<ast::BinOp>().left)
            pending.push_back(left->as<ast::BinOp>().right);
        TRY(visit(left));
        for (; !pending.empty(); pending.pop_back())
            TRY(visit(pending.back()));
        return {};
    }

    Result<void> declare(ast::Seq<Str*> names, SymbolFlag flag, Span span) {
        const char* keyword = flag == DeclaredGlobal ? "global" : "nonlocal";
        for (Str* name : names) {
            uint32_t flags = flags_in(*current_, *name);
            if (!scopes_.rules.late_global_is_error) {
                if (flags & (Assigned | Used))
                    TRY(warn_syntax(thread_, *scopes_.tree.filename, span,
                                    "name '" + name->utf8() +
                                        (flags & Assigned ? "' is assigned to before" : "' is used prior to") +
                                        " global declaration"));
                flags = 0;
            }
            if (flags & IsParameter)
                return scopes_.error(span, "name '{}' is parameter and {}", *name, keyword);
            if (flags & Used)
                return scopes_.error(span, "name '{}' is used prior to {} declaration", *name, keyword);
            if (flags & Annotated)
                return scopes_.error(span, "annotated name '{}' can't be {}", *name, keyword);
            if (flags & Assigned)
                return scopes_.error(span, "name '{}' is assigned to before {} declaration", *name, keyword);
            TRY(record(*name, flag, span));
        }
        return {};
    }

    Result<void> visit_alias(const ast::Alias& alias) {
        std::string name = (alias.asname ? alias.asname : alias.name)->utf8();
        if (name != "*")
            return record(*scopes_.tree.identifier(thread_, name.substr(0, name.find('.'))), Imported, alias.span);
        if (current_->kind == ScopeKind::Module)
            return {};
        constexpr const char* complaint = "import * only allowed at module level";
        if (!scopes_.rules.open_scopes)
            return scopes_.error(alias.span, complaint);
        open(current_->imports_star, alias.span);
        return warn_syntax(thread_, *scopes_.tree.filename, {current_->line}, complaint);
    }

    void open(bool& cause, Span span) {
        if (current_->opening.line < 0)
            current_->opening = span;
        current_->is_open = cause = true;
    }

    void note_exec(const ast::IntrinsicCall& call) {
        const OpenScopes* names = scopes_.rules.open_scopes;
        if (names && call.name->equals(names->exec_in_place))
            open(current_->execs_in_place, call.span);
        else if (names && call.name->equals(names->exec))
            open(current_->is_open, call.span);
    }

    Result<void> check_generator(Span span) const {
        if (!scopes_.rules.generators_return_values && current_->is_generator && current_->returns_value)
            return scopes_.error(span, "'return' with argument inside generator");
        return {};
    }

    Result<void> visit_annotation(const ast::Expr* annotation) {
        if (scopes_.rules.parameters_unpack)
            return {};
        if (!annotation || !(scopes_.flags & CompileOptions::future_annotations))
            return visit(annotation);
        enter(*annotation, Role::Deferred, ScopeKind::Annotation, thread_.name<"_annotation">());
        TRY(visit(annotation));
        leave();
        return {};
    }

    Result<void> visit_annotated(const ast::AnnAssign& statement) {
        current_->has_annotations = true;
        if (auto* name = statement.target->as_if<ast::Name>()) {
            uint32_t flags = flags_in(*current_, *name->id);
            if (flags & (DeclaredGlobal | DeclaredNonlocal) && current_->kind != ScopeKind::Module && statement.simple)
                return scopes_.error(statement.span, "annotated name '{}' can't be {}", *name->id,
                                     flags & DeclaredGlobal ? "global" : "nonlocal");
            if (statement.simple || statement.value)
                TRY(record(*name->id, statement.simple ? Annotated | Assigned : Assigned, name->span));
        } else {
            TRY(visit(statement.target));
        }
        TRY(visit_annotation(statement.annotation));
        return visit(statement.value);
    }

    Result<void> visit_deferred(const ast::Expr* value, Str& name, const char* description) {
        if (!value)
            return {};
        TRY(enter_type_scope(*value, Role::Deferred, ScopeKind::TypeVariable, name))->description = description;
        TRY(visit(value));
        leave();
        return {};
    }

    Result<void> visit_type_parameters(ast::Seq<ast::TypeParam*> parameters) {
        for (const ast::TypeParam* parameter : parameters) {
            Str& name = name_of(*parameter);
            TRY(record(name, Assigned | IsTypeParameter, parameter->span));
            auto* variable = parameter->as_if<ast::TypeVar>();
            if (variable && variable->bound)
                TRY(visit_deferred(variable->bound, name,
                                   variable->bound->is<ast::Tuple>() ? "a TypeVar constraint" : "a TypeVar bound"));
            TRY(visit_deferred(default_of(*parameter), name,
                               variable                          ? "a TypeVar default"
                               : parameter->is<ast::ParamSpec>() ? "a ParamSpec default"
                                                                 : "a TypeVarTuple default"));
        }
        return {};
    }

    Result<void> visit_parameters(const ast::Arguments& arguments) {
        for (const ast::Arg* parameter : parameters_of(arguments))
            TRY(record(*parameter->arg, IsParameter, parameter->span));
        for (const ast::Arg* parameter : arguments.args) {
            if (parameter->annotation && scopes_.rules.parameters_unpack)
                TRY(visit_unpacked(*parameter->annotation));
        }
        return {};
    }

    // These names are parameters too, but no argument is passed straight to them.
    Result<void> visit_unpacked(const ast::Node& target) {
        auto* name = target.as_if<ast::Name>();
        if (!name)
            return ast::for_each_child(target, [this](const ast::Node* part) { return visit_unpacked(*part); });
        TRY(record(*name->id, IsParameter, name->span));
        current_->parameters.pop_back();
        return {};
    }

    template <class Definition>
    Result<void> visit_function(const Definition& function) {
        const ast::Arguments& arguments = *function.args;
        TRY(assign(function.name, function.span));
        TRY(visit(arguments.defaults));
        TRY(visit(arguments.kw_defaults));
        TRY(visit(function.decorator_list));
        if (!function.type_params.empty()) {
            TRY(enter_type_scope(function, Role::TypeParameters, ScopeKind::TypeParameters, *function.name));
            if (!arguments.defaults.empty())
                TRY(record(thread_.name<".defaults">(), IsParameter, function.span));
            if (has_keyword_defaults(arguments))
                TRY(record(thread_.name<".kwdefaults">(), IsParameter, function.span));
            TRY(visit_type_parameters(function.type_params));
        }
        for (const ast::Arg* parameter : parameters_of(arguments))
            TRY(visit_annotation(parameter->annotation));
        TRY(visit_annotation(function.returns));

        enter(function, Role::Body, ScopeKind::Function, *function.name);
        current_->is_coroutine = std::is_same_v<Definition, ast::AsyncFunctionDef>;
        TRY(visit_parameters(arguments));
        TRY(visit(function.body));
        leave();
        if (!function.type_params.empty())
            leave();
        return {};
    }

    Result<void> visit_lambda(const ast::Lambda& lambda) {
        TRY(visit(lambda.args->defaults));
        TRY(visit(lambda.args->kw_defaults));
        enter(lambda, Role::Body, ScopeKind::Function, thread_.name<"<lambda>">());
        TRY(visit_parameters(*lambda.args));
        TRY(visit(lambda.body));
        leave();
        return {};
    }

    Result<void> visit_class(const ast::ClassDef& definition) {
        bool is_generic = !definition.type_params.empty();
        Span span = definition.span;
        TRY(assign(definition.name, span));
        TRY(visit(definition.decorator_list));
        if (is_generic) {
            TRY(enter_type_scope(definition, Role::TypeParameters, ScopeKind::TypeParameters, *definition.name));
            current_->class_name = definition.name;
            current_->only_mangled = definition.type_params;
            TRY(record(thread_.name<".type_params">(), Assigned | Used, span));
            TRY(record(thread_.name<".generic_base">(), Assigned | Used, span));
            TRY(visit_type_parameters(definition.type_params));
        }
        TRY(visit(definition.bases));
        TRY(visit(definition.keywords));

        enter(definition, Role::Body, ScopeKind::Class, *definition.name);
        current_->class_name = definition.name;
        current_->only_mangled = {};
        if (is_generic) {
            TRY(record(thread_.name<"__type_params__">(), Assigned, span));
            TRY(record(thread_.name<".type_params">(), Used, span));
        }
        TRY(visit(definition.body));
        leave();
        if (is_generic)
            leave();
        return {};
    }

    Result<void> visit_type_alias(const ast::TypeAlias& alias) {
        Str& name = *alias.name->as<ast::Name>().id;
        TRY(visit(alias.name));
        if (!alias.type_params.empty()) {
            TRY(enter_type_scope(alias, Role::TypeParameters, ScopeKind::TypeParameters, name));
            TRY(visit_type_parameters(alias.type_params));
        }
        TRY(enter_type_scope(alias, Role::Body, ScopeKind::TypeAlias, name));
        TRY(visit(alias.value));
        leave();
        if (!alias.type_params.empty())
            leave();
        return {};
    }

    Result<void> visit_iterable(const ast::Expr* iterable) {
        ++iterable_depth_;
        TRY(visit(iterable));
        --iterable_depth_;
        return {};
    }

    Result<void> visit_comprehension(const ast::Node& node, const char* name, const char* description,
                                     ast::Seq<ast::Comprehension*> clauses, const ast::Expr* element,
                                     const ast::Expr* value = nullptr) {
        bool is_generator = node.is<ast::GeneratorExp>();
        TRY(visit_iterable(clauses[0]->iter));
        Scope& scope = enter(node, Role::Body, ScopeKind::Function, *scopes_.tree.identifier(thread_, name));
        scope.description = description;
        scope.is_comprehension = true;
        scope.is_inlined = !is_generator && !scope.parent->sees_class && !scopes_.rules.list_comprehensions_leak;
        if (!scope.is_inlined)
            TRY(record(thread_.name<".0">(), IsParameter, node.span));
        for (const ast::Comprehension* clause : clauses) {
            Scope* outer = std::exchange(iterating_scope_, &scope);
            TRY(visit(clause->target));
            iterating_scope_ = outer;
            if (clause != clauses[0])
                TRY(visit_iterable(clause->iter));
            TRY(visit(clause->ifs));
            scope.is_coroutine |= clause->is_async != 0;
        }
        TRY(visit(value));
        TRY(visit(element));
        scope.is_generator |= is_generator;
        leave();
        current_->is_coroutine |= scope.is_coroutine && !is_generator;
        return {};
    }

    Result<void> refuse_in_annotation(const char* what, Span span) {
        switch (current_->kind) {
        case ScopeKind::Annotation:
            return scopes_.error(span, "{} cannot be used within an annotation", what);
        case ScopeKind::TypeVariable:
            return scopes_.error(span, "{} cannot be used within {}", what, current_->description);
        case ScopeKind::TypeAlias:
            return scopes_.error(span, "{} cannot be used within a type alias", what);
        case ScopeKind::TypeParameters:
            return scopes_.error(span, "{} cannot be used within the definition of a generic", what);
        default:
            return {};
        }
    }

    Result<void> visit_yield(const ast::Node& node) {
        TRY(refuse_in_annotation("yield expression", node.span));
        TRY(visit_children(node));
        if (current_->is_comprehension && !scopes_.rules.list_comprehensions_leak)
            return scopes_.error(node.span, "'yield' inside {}", current_->description);
        current_->is_generator = true;
        return check_generator(node.span);
    }

    // In a comprehension, := binds in the nearest scope that is not one.
    Result<void> bind_outside_comprehension(const ast::Name& target) {
        Str& name = *target.id;
        Scope* owner = current_;
        for (; owner->is_comprehension || owner->kind == ScopeKind::Annotation; owner = owner->parent) {
            uint32_t flags = flags_in(*owner, name);
            if (flags & IterationVariable && flags & Assigned)
                return scopes_.error(target.span,
                                     "assignment expression cannot rebind comprehension iteration variable '{}'", name);
        }
        if (owner->kind == ScopeKind::Module)
            return record(name, DeclaredGlobal, target.span);
        if (owner->kind == ScopeKind::Function) {
            TRY(record(name, flags_in(*owner, name) & DeclaredGlobal ? DeclaredGlobal : DeclaredNonlocal, target.span));
            return record_in(*owner, name, Assigned, target.span);
        }
        const char* place = owner->kind == ScopeKind::Class            ? "in a class body"
                            : owner->kind == ScopeKind::TypeParameters ? "within the definition of a generic"
                            : owner->kind == ScopeKind::TypeAlias      ? "in a type alias"
                                                                       : "in a TypeVar bound";
        return scopes_.error(target.span, "assignment expression within a comprehension cannot be used {}", place);
    }

    Result<void> visit_named(const ast::NamedExpr& named) {
        TRY(refuse_in_annotation("named expression", named.span));
        if (iterable_depth_ > 0)
            return scopes_.error(named.span,
                                 "assignment expression cannot be used in a comprehension iterable expression");
        if (current_->is_comprehension)
            TRY(bind_outside_comprehension(named.target->as<ast::Name>()));
        TRY(visit(named.value));
        return visit(named.target);
    }

    Scopes& scopes_;
    Thread& thread_;
    Scope* current_ = nullptr;
    Scope* iterating_scope_ = nullptr;  // The comprehension whose `for` target is being walked.
    int iterable_depth_ = 0;            // How many comprehensions' iterables enclose this place.
};

}  // namespace

std::vector<const ast::Arg*> parameters_of(const ast::Arguments& arguments) {
    std::vector<const ast::Arg*> parameters;
    parameters.reserve(arguments.posonlyargs.size() + arguments.args.size() + arguments.kwonlyargs.size() + 2);
    for (ast::Seq<ast::Arg*> group : {arguments.posonlyargs, arguments.args, arguments.kwonlyargs})
        parameters.insert(parameters.end(), group.begin(), group.end());
    for (const ast::Arg* rest : {arguments.vararg, arguments.kwarg}) {
        if (rest)
            parameters.push_back(rest);
    }
    return parameters;
}

Result<void> collect_symbols(Scopes& scopes) { return Collector{scopes}.run(); }

}  // namespace pycore::compiler
