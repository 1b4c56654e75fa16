// The meta-parser: reads a grammar's text into one loose automaton for each rule.
//
//   grammar:   (rule | directive)*          Each starts in the first column, and goes on over indented lines.
//   rule:      ['?'] WORD ':' choice
//   choice:    item+ ('|' item+)*
//   item:      '[' choice ']' | (WORD | QUOTED | '(' choice ')') ['*' | '+']
//   directive: '%' 'keyword' QUOTED 'if' ('next' | 'last') (WORD | QUOTED)
#include <algorithm>

#include "grammar.h"
#include "pycore/interpreter.h"

namespace pycore::pgen {
namespace {

constexpr size_t max_symbols = 2000;

bool is_word_character(char c) { return (c >= '0' && c <= '9') || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_'; }
bool is_word(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_word_character); }
bool is_quoted(std::string_view text) { return text.starts_with('\'') || text.starts_with('"'); }

class MetaParser {
public:
    MetaParser(Thread& thread, Grammar& grammar, const GrammarText& source)
        : thread_{thread}, grammar_{grammar}, source_{source}, rest_{source.text} {}

    Result<void> read_all() {
        TRY(advance());
        while (!token_.empty()) {
            if (!std::exchange(starts_line_, false))
                return fail("unexpected {}", token_);
            TRY(TRY(accept("%")) ? directive() : rule());
        }
        for (const Builder& builder : source_.builders) {
            if (builder.from_plugin && std::ranges::find(defined_, builder.rule) == defined_.end())
                return fail("there is a builder for '{}', but no such rule", builder.rule);
        }
        return {};
    }

private:
    // The part of the automaton that matches one piece of a rule.
    struct Fragment {
        uint32_t entry;
        uint32_t exit;
    };

    std::string place() const { return source_.name + ":" + std::to_string(line_); }
    template <class... Parts>
    Raised fail(const std::string& format, const Parts&... parts) {
        return thread_.raise(plugin_error(thread_), "{}: " + format, place(), parts...);
    }
    Raised expected(std::string_view what) {
        line_ = at_end() ? previous_line_ : line_;
        return fail("expected {}, found {}", what, at_end() ? "the end of the rule" : token_);
    }
    bool at_end() const { return token_.empty() || starts_line_; }

    Result<void> advance() {
        previous_line_ = line_;
        starts_line_ = rest_.data() == source_.text.data();
        while (!rest_.empty() &&
               (rest_[0] == '#' || std::string_view{" \t\r\n"}.find(rest_[0]) != std::string_view::npos)) {
            starts_line_ = rest_[0] == '\n';
            line_ += starts_line_;
            rest_.remove_prefix(rest_[0] == '#' ? std::min(rest_.find('\n'), rest_.size()) : 1);
        }
        size_t length = std::max<size_t>(std::ranges::find_if_not(rest_, is_word_character) - rest_.begin(), 1);
        if (is_quoted(rest_)) {
            length = rest_.substr(0, rest_.find('\n')).find(rest_[0], 1) + 1;
            if (length < 3)
                return fail("a quoted token is empty or is not closed");
        }
        token_ = rest_.substr(0, length);
        rest_.remove_prefix(token_.size());
        return {};
    }
    Result<std::string_view> take() {
        std::string_view taken = token_;
        TRY(advance());
        return taken;
    }
    Result<bool> accept(std::string_view text) { return !at_end() && token_ == text && TRY(take()) == text; }
    Result<void> expect(std::string_view text) { return TRY(accept(text)) ? Result<void>{} : expected(text); }

    Result<void> directive() {
        TRY(expect("keyword"));
        if (at_end() || !token_.starts_with('"'))
            return expected("a soft keyword in double quotes");
        TRY(terminal());
        Keyword& keyword = grammar_.keywords.find(token_.substr(1, token_.size() - 2))->second;
        TRY(advance());
        TRY(expect("if"));
        bool is_next = TRY(accept("next"));
        if (!is_next && !TRY(accept("last")))
            return expected("next or last");
        keyword.filter = is_next ? Keyword::Filter::NextIs : Keyword::Filter::LastOnLineIs;
        std::optional<Terminal> wanted = at_end() ? std::nullopt : TRY(terminal());
        if (!wanted)
            return expected("a token");
        keyword.wanted = *wanted;
        return advance();
    }

    Result<void> rule() {
        Rule fresh{.place = place(), .is_defined = true, .collapses = TRY(accept("?"))};
        if (at_end() || !is_word(token_) || token_ == "super" || TRY(terminal()))
            return expected("the name of a rule");
        fresh.name = TRY(take());
        if (std::ranges::find(defined_, fresh.name) != defined_.end())
            return fail("rule '{}' is defined twice", fresh.name);
        defined_.push_back(fresh.name);
        TRY(expect(":"));

        current_ = TRY(rule_number(fresh.name));
        earlier_definition_.reset();
        automaton_ = {std::vector<LooseAutomaton::State>(2)};
        Fragment whole = TRY(choice());
        if (!at_end())
            return fail("unexpected {} in rule '{}'", token_, fresh.name);
        link(0, whole.entry);
        link(whole.exit, 1);
        fresh.automaton = std::move(automaton_);

        auto builder =
            std::ranges::find_if(source_.builders, [&](const Builder& each) { return fresh.name == each.rule; });
        if (builder != source_.builders.end())
            fresh.builder = *builder;
        else if (!earlier_definition_)
            fresh.builder = grammar_.rules[current_].builder;
        grammar_.rules[current_] = std::move(fresh);
        return {};
    }

    uint32_t new_state() {
        automaton_.states.emplace_back();
        return static_cast<uint32_t>(automaton_.states.size() - 1);
    }
    Fragment new_fragment() { return {new_state(), new_state()}; }
    void link(uint32_t from, uint32_t to) { automaton_.states[from].free_moves.push_back(to); }

    Result<Fragment> choice() {
        TRY(thread_.check_stack(" while reading a grammar"));
        Fragment whole = new_fragment();
        do {
            uint32_t end = whole.entry;
            do {
                Fragment next = TRY(item());
                link(std::exchange(end, next.exit), next.entry);
            } while (!at_end() && token_ != "|" && token_ != ")" && token_ != "]");
            link(end, whole.exit);
        } while (TRY(accept("|")));
        return whole;
    }

    Result<Fragment> item() {
        bool is_optional = TRY(accept("["));
        Fragment inner;
        if (is_optional || TRY(accept("("))) {
            inner = TRY(choice());
            TRY(expect(is_optional ? "]" : ")"));
        } else {
            inner = new_fragment();
            automaton_.states[inner.entry].arcs.emplace_back(TRY(symbol()), inner.exit);
            TRY(advance());
        }
        Fragment whole = new_fragment();
        link(whole.entry, inner.entry);
        link(inner.exit, whole.exit);
        bool is_starred = !is_optional && TRY(accept("*"));
        if (is_starred || (!is_optional && TRY(accept("+"))))
            link(inner.exit, inner.entry);
        if (is_starred || is_optional)
            link(whole.entry, whole.exit);
        return whole;
    }

    Result<Symbol> symbol() {
        if (at_end() || (!is_word(token_) && !is_quoted(token_)))
            return expected("a token, a rule or a bracket");
        if (std::optional<Terminal> found = TRY(terminal()))
            return Symbol{false, *found};
        if (token_ != "super")
            return Symbol{true, TRY(rule_number(token_))};
        if (!grammar_.rules[current_].is_defined)
            return fail("rule '{}' uses super, but has no earlier definition", grammar_.rules[current_].name);
        if (!earlier_definition_) {
            earlier_definition_ = grammar_.rules.size();
            grammar_.rules.push_back(Rule{grammar_.rules[current_]});
        }
        return Symbol{true, *earlier_definition_};
    }

    Result<uint32_t> rule_number(std::string_view name) {
        if (grammar_.rules.size() >= max_symbols)
            return fail("there are too many rules");
        auto [entry, is_new] = grammar_.rule_numbers.emplace(name, grammar_.rules.size());
        if (is_new)
            grammar_.rules.push_back({.name = std::string{name}, .place = place()});
        return entry->second;
    }

    // What the current token stands for, unless it is the name of a rule.
    Result<std::optional<Terminal>> terminal() {
        std::string_view text = is_quoted(token_) ? token_.substr(1, token_.size() - 2) : token_;
        for (Terminal number = 0; number < static_cast<Terminal>(TokenKind::Comment); ++number) {
            auto kind = static_cast<TokenKind>(number);
            if (text == (is_quoted(token_) ? spelling_of(kind) : name_of(kind)) && !token_.starts_with('"'))
                return number;
        }
        if (!is_quoted(token_))
            return std::nullopt;
        if (grammar_.terminal_names.size() >= max_symbols)
            return fail("there are too many tokens");

        auto number = static_cast<Terminal>(grammar_.terminal_names.size());
        bool is_soft = token_.starts_with('"');
        Terminal found;
        if (is_word(text) && text[0] > '9') {
            const Keyword& keyword = grammar_.keywords.emplace(text, Keyword{number, is_soft}).first->second;
            if (keyword.is_soft != is_soft)
                return fail("{} is both a soft keyword and a reserved one", token_);
            found = keyword.terminal;
        } else if (!is_soft && text.find_first_not_of("!$%&*+-./:<=>?@^`|~") == std::string_view::npos) {
            found = grammar_.operators.emplace(text, number).first->second;
        } else {
            return fail("{} is neither a keyword nor an operator", token_);
        }
        if (found == number)
            grammar_.terminal_names.emplace_back(token_);
        return found;
    }

    Thread& thread_;
    Grammar& grammar_;
    const GrammarText& source_;
    std::string_view rest_;
    std::string_view token_;  // Empty at the end.
    bool starts_line_ = true;
    int line_ = 1;
    int previous_line_ = 1;
    std::vector<std::string> defined_;
    uint32_t current_ = 0;
    std::optional<uint32_t> earlier_definition_;
    LooseAutomaton automaton_;
};

}  // namespace

Result<void> Grammar::read(Thread& thread, const GrammarText& source) {
    for (size_t number = terminal_names.size(); number < static_cast<size_t>(TokenKind::Count); ++number) {
        auto kind = static_cast<TokenKind>(number);
        terminal_names.push_back(spelling_of(kind).empty() ? name_of(kind)
                                                           : "'" + std::string{spelling_of(kind)} + "'");
    }
    return MetaParser{thread, *this, source}.read_all();
}

const Rule* Grammar::find(std::string_view name) const {
    auto found = rule_numbers.find(name);
    return found == rule_numbers.end() ? nullptr : &rules[found->second];
}

}  // namespace pycore::pgen
