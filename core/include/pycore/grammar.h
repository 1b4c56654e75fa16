// New syntax from a plugin: rules added to the `pgen` parser's grammar, and builders that turn them into nodes.
// docs/syntax.md describes the notation.
#pragma once

#include "pycore/plugin.h"
#include "pycore/syntax.h"

namespace pycore {

// What one rule matched, read from left to right. Reading a part skips any keywords and punctuation before it,
// and raises an error that names the rule if the next part is of another sort.
class SyntaxReader {
public:
    virtual Thread& thread() const = 0;
    virtual ast::Tree& tree() const = 0;
    virtual Span span() const = 0;  // Of all that the rule matched.

    // Takes the next token if it is this keyword or operator. Otherwise gives null.
    virtual const Token* accept(std::string_view text) = 0;
    // Skips brackets, commas and line ends, and tells whether anything is left.
    virtual bool has_more() = 0;
    virtual Result<Str*> name() = 0;
    virtual Result<ast::Expr*> expression() = 0;
    virtual Result<ast::Expr*> target() = 0;  // An expression to be assigned to.
    virtual Result<ast::Seq<ast::Stmt*>> block() = 0;
    virtual Raised raise(Span span, std::string_view message) = 0;  // A SyntaxError.

    // A node that spans the whole rule.
    template <class T, class... Fields>
    T* make(Fields... fields) const {
        return tree().make<T>(span(), fields...);
    }

protected:
    ~SyntaxReader() = default;
};

struct SyntaxBuilder {
    const char* rule;
    Result<ast::Node*> (*build)(SyntaxReader&);
};

struct GrammarDelta {
    static constexpr const char* interface = "grammar-delta";

    const char* name;   // For messages.
    const char* rules;  // One that is already defined is replaced. Inside it, `super` is what it was before.
    std::span<const SyntaxBuilder> builders;
};

// Deltas apply in the order in which their plugins are loaded.
inline Result<void> add_syntax(Registry& registry, const GrammarDelta& delta) {
    registry.offer(GrammarDelta::interface, &delta);
    return registry.require("parser", "pgen");
}

}  // namespace pycore
