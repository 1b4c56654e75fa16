#include "scopes.h"

#include <algorithm>
#include <cstdlib>

namespace pycore::compiler {

Symbol* Scope::find(Str& symbol_name) const {
    auto found = by_name.find(&symbol_name);
    return found == by_name.end() ? nullptr : found->second;
}

Binding Scope::binding_of(Str& symbol_name) const {
    const Symbol* symbol = find(symbol_name);
    return symbol ? symbol->binding : Binding::Unknown;
}

Str& name_of(const ast::TypeParam& parameter) {
    if (auto* variable = parameter.as_if<ast::TypeVar>())
        return *variable->name;
    return parameter.is<ast::ParamSpec>() ? *parameter.as<ast::ParamSpec>().name
                                          : *parameter.as<ast::TypeVarTuple>().name;
}

ast::Expr* default_of(const ast::TypeParam& parameter) {
    if (auto* variable = parameter.as_if<ast::TypeVar>())
        return variable->default_value;
    return parameter.is<ast::ParamSpec>() ? parameter.as<ast::ParamSpec>().default_value
                                          : parameter.as<ast::TypeVarTuple>().default_value;
}

bool has_keyword_defaults(const ast::Arguments& arguments) {
    return std::ranges::any_of(arguments.kw_defaults, [](const ast::Expr* value) { return value != nullptr; });
}

const ast::If* next_branch(const ast::If& statement) {
    return statement.orelse.size() == 1 ? statement.orelse[0]->as_if<ast::If>() : nullptr;
}

ast::Constant* docstring_of(ast::Seq<ast::Stmt*> body) {
    auto* first = body.empty() ? nullptr : body[0]->as_if<ast::ExprStmt>();
    auto* constant = first ? first->value->as_if<ast::Constant>() : nullptr;
    return constant && constant->value.is<Str>() ? constant : nullptr;
}

bool precedes(const Str* left, const Str* right) { return left->compare(*right) < 0; }

bool is_future_import(const ast::Stmt& statement) {
    auto* from = statement.as_if<ast::ImportFrom>();
    return from && from->level == 0 && from->module && from->module->equals("__future__");
}

Scope& Scopes::of(const ast::Node& node, Role role) const {
    auto found = by_node_.find(key(node, role));
    if (found == by_node_.end())
        std::abort();  // The analysis missed a node.
    return *found->second;
}

Scope& Scopes::add(const ast::Node& node, Role role) {
    Scope& scope = scopes_.emplace_back();
    by_node_[key(node, role)] = &scope;
    return scope;
}

Symbol& Scopes::symbol_in(Scope& scope, Str& mangled) {
    Symbol*& symbol = scope.by_name[&mangled];
    if (!symbol)
        symbol = scope.symbols.emplace_back(&symbols_.emplace_back(Symbol{.name = &mangled}));
    return *symbol;
}

Str& Scopes::mangle(const Scope& scope, Str& name) const {
    if (!scope.class_name || name.length() < 3 || name[0] != '_' || name[1] != '_')
        return name;
    std::string text = name.utf8();
    if (text.ends_with("__") || text.find('.') != std::string::npos)
        return name;
    auto has_this_name = [&](const ast::TypeParam* parameter) { return &name_of(*parameter) == &name; };
    if (!scope.only_mangled.empty() && std::ranges::none_of(scope.only_mangled, has_this_name))
        return name;
    std::string owner = scope.class_name->utf8();
    size_t start = owner.find_first_not_of('_');
    return start == std::string::npos ? name : *tree.identifier(thread, "_" + owner.substr(start) + text);
}

Result<void> Scopes::read_future_imports() {
    static constexpr FutureFeature usual_features[] = {{"nested_scopes"},
                                                       {"generators"},
                                                       {"division"},
                                                       {"absolute_import"},
                                                       {"with_statement"},
                                                       {"print_function"},
                                                       {"unicode_literals"},
                                                       {"generator_stop"},
                                                       {"annotations", CompileOptions::future_annotations},
                                                       {"barry_as_FLUFL", CompileOptions::future_barry_as_bdfl}};
    std::span<const FutureFeature> known = rules.future_features.empty() ? usual_features : rules.future_features;
    ast::Seq<ast::Stmt*> body;
    if (auto* module = tree.root->as_if<ast::Module>())
        body = module->body;
    else if (auto* interactive = tree.root->as_if<ast::Interactive>())
        body = interactive->body;
    for (const ast::Stmt* statement : body.subspan(docstring_of(body) ? 1 : 0)) {
        if (!is_future_import(*statement))
            break;
        Span start{.line = statement->span.line, .column = statement->span.column, .end_line = statement->span.line};
        for (const ast::Alias* feature : statement->as<ast::ImportFrom>().names) {
            if (feature->name->equals("braces"))
                return error(start, "not a chance");
            auto found = std::ranges::find(known, feature->name->utf8(), &FutureFeature::name);
            if (found == known.end())
                return error(start, "future feature {} is not defined", *feature->name);
            flags |= found->flag;
        }
        last_future = statement;
    }
    return {};
}

// The enclosing scope whose variable a name means, or null if it is global.
Scope* Scopes::find_owner(const Scope& scope, Str& name) const {
    bool in_same_frame = scope.is_inlined;
    for (Scope* outer = scope.parent; outer; outer = outer->parent) {
        if (outer->kind == ScopeKind::Class) {
            if (rules.classes_describe_themselves &&
                (&name == &thread.name<"__class__">() || &name == &thread.name<"__classdict__">()))
                return in_same_frame ? nullptr : outer;
        } else if (const Symbol* symbol = outer->is_function_like() ? outer->find(name) : nullptr) {
            if (symbol->has(DeclaredGlobal))
                return nullptr;
            if (symbol->has(Bound) && !symbol->has(DeclaredNonlocal))
                return outer;
        }
        in_same_frame = in_same_frame && outer->is_inlined;
    }
    return nullptr;
}

// A variable needs a cell only if a frame other than its owner's uses it.
void Scopes::capture(Scope& scope, Str& name, Scope& owner) const {
    bool leaves_frame = false;
    for (Scope* between = &scope; between != &owner; between = between->parent) {
        if (between->is_inlined)
            continue;
        between->free_names.push_back(&name);
        leaves_frame = true;
    }
    if (owner.kind == ScopeKind::Class)
        (name.equals("__class__") ? owner.needs_class_cell : owner.needs_class_dict) = true;
    else if (leaves_frame)
        owner.find(name)->binding = Binding::Cell;
}

Result<void> Scopes::resolve(Scope& scope, Symbol& symbol) {
    Str& name = *symbol.name;
    if (symbol.has(DeclaredGlobal)) {
        if (symbol.has(DeclaredNonlocal))
            return error(symbol.declaration, "name '{}' is nonlocal and global", name);
        if (symbol.has(IsParameter))
            return error({scope.line}, "name '{}' is local and global", name);
        symbol.binding = Binding::ExplicitGlobal;
        return {};
    }
    if (symbol.has(Bound) && !symbol.has(DeclaredNonlocal)) {
        symbol.binding = Binding::Local;
        return {};
    }
    if (scope.sees_class) {
        const Scope* enclosing = scope.parent;
        while (enclosing->kind != ScopeKind::Class)
            enclosing = enclosing->parent;
        const Symbol* member = enclosing->find(name);
        if (member && member->has(DeclaredGlobal | Bound) && !member->has(DeclaredNonlocal) &&
            !name.equals("__classdict__")) {
            symbol.binding = member->has(DeclaredGlobal) ? Binding::ExplicitGlobal : Binding::ImplicitGlobal;
            return {};
        }
    }
    Scope* owner = find_owner(scope, name);
    if (symbol.has(DeclaredNonlocal)) {
        if (scope.kind == ScopeKind::Module)
            return error(symbol.declaration, "nonlocal declaration not allowed at module level");
        if (!owner)
            return error(symbol.declaration, "no binding for nonlocal '{}' found", name);
        if (owner->kind == ScopeKind::TypeParameters)
            return error(symbol.declaration, "nonlocal binding not allowed for type parameter '{}'", name);
    }
    symbol.binding = owner ? Binding::Free : Binding::ImplicitGlobal;
    scope.looks_outward |= scope.is_nested;
    if (owner)
        capture(scope, name, *owner);
    return {};
}

// Nothing could tell whether such a name means a variable that the function has gained.
Result<void> Scopes::check_open_scope(const Scope& scope, bool is_seen_through) const {
    if (scope.kind != ScopeKind::Function || !scope.looks_outward || !(scope.imports_star || scope.execs_in_place))
        return {};
    const char* reason = is_seen_through ? "contains a nested function with free variables" : "is a nested function";
    if (scope.imports_star && scope.execs_in_place)
        return error(scope.opening, "function '{}' uses import * and bare exec, which are illegal because it {}",
                     *scope.name, reason);
    return error(scope.opening, "{} is not allowed in function '{}' because it {}",
                 scope.imports_star ? "import *" : "unqualified exec", *scope.name, reason);
}

Result<void> Scopes::resolve(Scope& scope) {
    TRY(thread.check_stack(" during compilation"));
    for (Symbol* symbol : scope.symbols)
        TRY(resolve(scope, *symbol));
    bool is_seen_through = false;
    for (Scope* child : scope.children) {
        TRY(resolve(*child));
        is_seen_through |= child->looks_outward;
    }
    scope.looks_outward |= is_seen_through;
    TRY(check_open_scope(scope, is_seen_through));
    std::vector<Str*>& names = scope.free_names;
    std::ranges::sort(names, precedes);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return {};
}

Result<void> Scopes::analyse() {
    TRY(read_future_imports());
    TRY(collect_symbols(*this));
    return resolve(module());
}

}  // namespace pycore::compiler
