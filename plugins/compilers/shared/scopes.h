// Which variable each name means. One walk over the tree records what every scope does with each name;
// a second, over the scopes, resolves them.
//
// A list, set or dict comprehension is a scope of its own, but is usually inlined: it runs in its parent's frame.
#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>

#include "pycore/language_rules.h"

namespace pycore::compiler {

// The values of these two are those of the `symtable` module.
enum SymbolFlag : uint32_t {
    DeclaredGlobal = 1,
    Assigned = 2,
    IsParameter = 4,
    DeclaredNonlocal = 8,
    Used = 16,
    FreeInMethod = 64,
    Imported = 128,
    Annotated = 256,
    IterationVariable = 512,
    IsTypeParameter = 1024,
    Bound = Assigned | IsParameter | Imported,
};
enum class Binding : uint8_t { Unknown, Local, ExplicitGlobal, ImplicitGlobal, Free, Cell };

struct Symbol {
    bool has(uint32_t any_of) const { return (flags & any_of) != 0; }

    Str* name = nullptr;  // Mangled.
    uint32_t flags = 0;
    Binding binding = Binding::Unknown;
    Span declaration{};  // Of its first `global` or `nonlocal`.
};

enum class ScopeKind : uint8_t {
    Function,  // Lambdas and comprehensions too.
    Class,
    Module,
    Annotation,  // One that `from __future__ import annotations` leaves unevaluated.
    TypeAlias,
    TypeParameters,
    TypeVariable,  // A bound, constraint or default.
};

struct Scope {
    bool is_function_like() const { return kind != ScopeKind::Class && kind != ScopeKind::Module; }
    Symbol* find(Str& name) const;
    Binding binding_of(Str& name) const;

    ScopeKind kind = ScopeKind::Module;
    Str* name = nullptr;
    int32_t line = 0;
    const char* description = nullptr;  // Of a comprehension or a TypeVariable, for messages.
    Scope* parent = nullptr;
    std::vector<Scope*> children;
    boost::container::small_vector<Symbol*, 16> symbols;  // In order of first mention.
    boost::unordered_flat_map<Str*, Symbol*> by_name;
    boost::container::small_vector<Str*, 4> parameters;
    std::vector<Str*> free_names;  // What its closure holds, sorted: those it uses and those it only passes on.

    Str* class_name = nullptr;  // What private names are mangled with.
    // In a generic class's header, only the names of its type parameters are.
    ast::Seq<ast::TypeParam*> only_mangled{};

    bool is_comprehension = false;
    bool is_inlined = false;
    bool is_nested = false;
    bool is_generator = false;
    bool is_coroutine = false;
    bool has_annotations = false;
    bool sees_class = false;  // A scope of a type parameter or alias that lies directly in a class.
    bool needs_class_cell = false;
    bool needs_class_dict = false;
    bool returns_value = false;

    // A function is open if it may gain variables as it runs (OpenScopes).
    bool is_open = false;
    bool imports_star = false;
    bool execs_in_place = false;
    Span opening{};              // Of the first statement that did either of those.
    bool looks_outward = false;  // It, or a scope within it, is nested and uses a name that it does not bind.
};

// The name of a TypeVar, ParamSpec or TypeVarTuple, and its default or null.
Str& name_of(const ast::TypeParam& parameter);
ast::Expr* default_of(const ast::TypeParam& parameter);
std::vector<const ast::Arg*> parameters_of(const ast::Arguments& arguments);  // In the order of their slots.
bool has_keyword_defaults(const ast::Arguments& arguments);
// The `elif` that makes up the whole of a statement's `else`, or null.
const ast::If* next_branch(const ast::If& statement);
// The string that a body starts with, or null.
ast::Constant* docstring_of(ast::Seq<ast::Stmt*> body);
bool precedes(const Str* left, const Str* right);

class Scopes {
public:
    // A node may open more than one scope.
    enum class Role : uint8_t { Body, TypeParameters, Deferred };

    Scopes(Thread& owner, ast::Tree& analysed, uint32_t compile_flags)
        : thread{owner}, rules{language_rules(owner)}, tree{analysed}, flags{compile_flags} {}
    Result<void> analyse();
    // For a feature that the dialect has, with a flag, or that it lacks, with none because it is always in force.
    bool is_in_force(uint32_t flag) const { return flag == 0 || (flags & flag) != 0; }

    Scope& module() { return scopes_.front(); }
    Scope& of(const ast::Node& node, Role role = Role::Body) const;
    Scope& add(const ast::Node& node, Role role);
    Symbol& symbol_in(Scope& scope, Str& mangled);  // Added if it is new.
    Str& mangle(const Scope& scope, Str& name) const;

    template <class... Parts>
    Raised error(Span span, std::string_view format, const Parts&... parts) const {
        return raise_syntax_error(thread, *tree.filename, span, TRY(format_str(thread, format, parts...))->utf8());
    }

    Thread& thread;
    const LanguageRules& rules;
    ast::Tree& tree;
    uint32_t flags;                          // compile()'s, and those of the features that the module imports.
    const ast::Stmt* last_future = nullptr;  // The last import from __future__ that is in its proper place.

private:
    static uintptr_t key(const ast::Node& node, Role role) {
        return reinterpret_cast<uintptr_t>(&node) + static_cast<uintptr_t>(role);
    }
    Result<void> read_future_imports();
    Result<void> resolve(Scope& scope);
    Result<void> resolve(Scope& scope, Symbol& symbol);
    Result<void> check_open_scope(const Scope& scope, bool is_seen_through) const;
    Scope* find_owner(const Scope& scope, Str& name) const;
    void capture(Scope& scope, Str& name, Scope& owner) const;

    std::deque<Scope> scopes_;
    std::deque<Symbol> symbols_;
    boost::unordered_flat_map<uintptr_t, Scope*> by_node_;
};

Result<void> collect_symbols(Scopes& scopes);
bool is_future_import(const ast::Stmt& statement);

}  // namespace pycore::compiler
