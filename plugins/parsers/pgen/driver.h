// Runs a grammar's automata over the tokens, with a stack of its own, and makes the concrete tree.
#pragma once

#include "context.h"
#include "grammar.h"

namespace pycore::pgen {

// A token, or a rule and all that it matched.
struct Concrete {
    const Rule* rule;  // Null for a token.
    const Token* first;
    const Token* last;
    std::span<const Concrete> children;
};

// The tree lies in `arena`. A whole one has a node for every rule, spliced and collapsed ones too.
// Raises a SyntaxError if the text does not match.
Result<Concrete> parse_concrete(parsing::Context& context, const Grammar& grammar, const Rule& start, ast::Tree& arena,
                                bool is_whole);
Result<Owned> to_tuples(parsing::Context& context, const Concrete& node);  // As ParseTrees::parse gives them.
std::string show(const parsing::Context& context, const Concrete& root);

}  // namespace pycore::pgen
