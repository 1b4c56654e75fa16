// A grammar as the parser runs it: one deterministic automaton for each rule, over tokens and other rules.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pycore/grammar.h"

namespace pycore::pgen {

class Reader;
struct Language;

// The kinds of token come first, then the grammar's keywords and its own operators.
using Terminal = uint16_t;

// How a rule becomes a node. One with neither function is read by its parent's builder.
struct Builder {
    const char* rule;
    Result<ast::Node*> (*own)(Reader&) = nullptr;
    Result<ast::Node*> (*from_plugin)(SyntaxReader&) = nullptr;
};

// A grammar file, or a plugin's delta.
struct GrammarText {
    std::string name;
    std::string_view text;
    std::vector<Builder> builders;
};

struct Symbol {
    bool is_rule = false;
    uint32_t number = 0;
    auto operator<=>(const Symbol&) const = default;
};

// A rule's right-hand side as it was read. It starts in state 0 and ends in state 1.
struct LooseAutomaton {
    struct State {
        std::vector<std::pair<Symbol, uint32_t>> arcs;
        std::vector<uint32_t> free_moves;
    };
    std::vector<State> states;
};

struct Rule {
    bool is_spliced() const { return name.starts_with('_'); }

    std::string name;
    std::string place;  // "FILE:LINE" of its definition, or until there is one, of its first use.
    bool is_defined = false;
    bool collapses = false;  // A node whose only child is another rule's gives way to it.
    std::optional<Builder> builder;
    LooseAutomaton automaton;
    uint32_t start = 0;
    std::vector<bool> first;  // By terminal.
};

struct State {
    // What to do on a terminal: enter a rule that starts with it, or take it. Either way, go on in `next`.
    struct Move {
        static constexpr uint16_t takes_token = UINT16_MAX;
        uint16_t next = 0;  // State 0 is no rule's, and means that there is no move.
        uint16_t rule = takes_token;
    };

    std::map<Symbol, uint32_t> arcs;
    std::vector<Move> moves;  // By terminal.
    bool is_final = false;
};

struct Keyword {
    // Where either a name or a soft keyword could stand, what must hold for it to be the keyword.
    enum class Filter : uint8_t { Always, NextIs, LastOnLineIs };

    Terminal terminal;
    bool is_soft;
    Filter filter = Filter::Always;
    Terminal wanted = 0;
};

struct Grammar {
    // Each raises plugin_error() with the place and the rule at fault.
    Result<void> read(Thread& thread, const GrammarText& source);
    Result<void> generate(Thread& thread);

    const Rule* find(std::string_view name) const;

    const Language* language = nullptr;
    std::vector<Rule> rules;
    std::vector<State> states{1};
    std::vector<std::string> terminal_names;
    std::map<std::string, uint32_t, std::less<>> rule_numbers;
    std::map<std::string, Keyword, std::less<>> keywords;
    std::map<std::string, Terminal, std::less<>> operators;  // Those that Python does not have.
    bool is_modified = false;  // Its errors then name the rule, which helps whoever is changing it.
};

}  // namespace pycore::pgen
