// Makes each rule's automaton deterministic, and checks that one token always decides what to do next.
#include <algorithm>

#include "grammar.h"
#include "pycore/interpreter.h"

namespace pycore::pgen {
namespace {

constexpr size_t max_states = 10000;

using StateSet = std::vector<uint32_t>;  // Sorted.

// Adds what can be reached by free moves, and keeps only the states that can be told apart: those with arcs, and the
// end.
StateSet closure(const LooseAutomaton& automaton, StateSet pending) {
    std::vector<bool> is_seen(automaton.states.size());
    StateSet reached;
    while (!pending.empty()) {
        uint32_t number = pending.back();
        pending.pop_back();
        if (is_seen[number])
            continue;
        is_seen[number] = true;
        const LooseAutomaton::State& state = automaton.states[number];
        if (number == 1 || !state.arcs.empty())
            reached.push_back(number);
        pending.insert(pending.end(), state.free_moves.begin(), state.free_moves.end());
    }
    std::ranges::sort(reached);
    return reached;
}

class Generator {
public:
    Generator(Thread& thread, Grammar& grammar) : thread_{thread}, grammar_{grammar} {}

    Result<void> generate() {
        std::vector<size_t> ends;
        for (Rule& rule : grammar_.rules) {
            if (!rule.is_defined)
                return fail(rule, "is used but not defined");
            TRY(make_deterministic(rule));
            ends.push_back(grammar_.states.size());
        }
        for (Rule& rule : grammar_.rules)
            TRY(find_first_terminals(rule));
        for (size_t number = 0; number < ends.size(); ++number) {
            const Rule& rule = grammar_.rules[number];
            for (size_t state = rule.start; state < ends[number]; ++state)
                TRY(fill_moves(rule, grammar_.states[state]));
        }
        for (const Rule& rule : grammar_.rules)
            TRY(check_builder(rule));
        return {};
    }

private:
    Raised fail(const Rule& rule, const std::string& fault) {
        return thread_.raise(plugin_error(thread_), "{}: rule '{}' {}", rule.place, rule.name, fault);
    }
    const std::string& name_of(Symbol symbol) const {
        return symbol.is_rule ? grammar_.rules[symbol.number].name : grammar_.terminal_names[symbol.number];
    }

    Result<void> make_deterministic(Rule& rule) {
        std::vector<State>& states = grammar_.states;
        std::map<StateSet, uint32_t> numbers;
        std::vector<const StateSet*> sets;
        auto number_of = [&](StateSet seeds) {
            auto [entry, is_new] = numbers.emplace(closure(rule.automaton, std::move(seeds)), states.size());
            if (is_new) {
                states.emplace_back().is_final = std::ranges::binary_search(entry->first, 1u);
                sets.push_back(&entry->first);
            }
            return entry->second;
        };
        rule.start = number_of({0});
        for (size_t done = 0; done < sets.size(); ++done) {
            std::map<Symbol, StateSet> targets;
            for (uint32_t member : *sets[done]) {
                for (auto [symbol, target] : rule.automaton.states[member].arcs)
                    targets[symbol].push_back(target);
            }
            for (auto& [symbol, seeds] : targets) {
                uint32_t target = number_of(std::move(seeds));
                states[rule.start + done].arcs[symbol] = target;
            }
            if (states.size() > max_states)
                return fail(rule, "needs too many states");
        }
        return states[rule.start].is_final ? fail(rule, "can match nothing; make its uses optional instead")
                                           : Result<void>{};
    }

    Result<void> find_first_terminals(Rule& rule) {
        if (!rule.first.empty())
            return {};
        if (auto repeated = std::ranges::find(in_progress_, &rule); repeated != in_progress_.end()) {
            std::string cycle;
            for (; repeated != in_progress_.end(); ++repeated)
                cycle += (*repeated)->name + " -> ";
            return fail(rule, "is left-recursive: " + cycle + rule.name);
        }
        TRY(thread_.check_stack(" while reading a grammar"));
        in_progress_.push_back(&rule);
        std::vector<bool> first(grammar_.terminal_names.size());
        for (auto [symbol, target] : grammar_.states[rule.start].arcs) {
            if (symbol.is_rule)
                TRY(find_first_terminals(grammar_.rules[symbol.number]));
            for (size_t terminal = 0; terminal < first.size(); ++terminal)
                first[terminal] = first[terminal] || starts_with(symbol, terminal);
        }
        in_progress_.pop_back();
        rule.first = std::move(first);
        return {};
    }

    bool starts_with(Symbol symbol, size_t terminal) const {
        return symbol.is_rule ? grammar_.rules[symbol.number].first[terminal] : symbol.number == terminal;
    }

    Result<void> fill_moves(const Rule& rule, State& state) {
        state.moves.resize(grammar_.terminal_names.size());
        for (auto [symbol, target] : state.arcs) {
            for (uint32_t terminal = 0; terminal < state.moves.size(); ++terminal) {
                if (!starts_with(symbol, terminal))
                    continue;
                State::Move& move = state.moves[terminal];
                if (move.next != 0) {
                    Symbol rival =
                        move.rule == State::Move::takes_token ? Symbol{false, terminal} : Symbol{true, move.rule};
                    return fail(rule, "has a conflict: " + grammar_.terminal_names[terminal] + " can start both " +
                                          name_of(rival) + " and " + name_of(symbol));
                }
                move = {static_cast<uint16_t>(target),
                        symbol.is_rule ? static_cast<uint16_t>(symbol.number) : State::Move::takes_token};
            }
        }
        return {};
    }

    Result<void> check_builder(const Rule& rule) {
        auto is_one_node = [&](const std::pair<const Symbol, uint32_t>& arc) {
            return arc.first.is_rule && !grammar_.rules[arc.first.number].is_spliced() &&
                   grammar_.states[arc.second].arcs.empty();
        };
        if (rule.builder || rule.is_spliced() ||
            (rule.collapses && std::ranges::all_of(grammar_.states[rule.start].arcs, is_one_node)))
            return {};
        return fail(
            rule, "has no builder to turn it into AST; start its name with _ to splice it into the rules that use it");
    }

    Thread& thread_;
    Grammar& grammar_;
    std::vector<const Rule*> in_progress_;
};

}  // namespace

Result<void> Grammar::generate(Thread& thread) { return Generator{thread, *this}.generate(); }

}  // namespace pycore::pgen
