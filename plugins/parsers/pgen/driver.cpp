#include "driver.h"

#include <algorithm>

#include "language.h"
#include "pycore/sequence.h"

namespace pycore::pgen {
namespace {

constexpr Terminal terminal_of(TokenKind kind) { return static_cast<Terminal>(kind); }

class Driver {
public:
    Driver(parsing::Context& context, const Grammar& grammar, ast::Tree& arena, bool is_whole)
        : context_{context}, grammar_{grammar}, arena_{arena}, is_whole_{is_whole} {}

    Result<Concrete> run(const Rule& start) {
        frames_.push_back({&start, start.start, 0});
        for (Token& token : context_.list.tokens) {
            context_.furthest = &token;
            if (!take(token))
                return reject(token);
            // Ending at once, where nothing could follow, keeps an interactive parse from reading on.
            while (!frames_.empty() && state().arcs.empty())
                finish_rule();
            if (frames_.empty())
                return pending_[0];
        }
        return reject(context_.list.tokens.back());
    }

private:
    // A rule that is being matched. Its children so far lie at the end of `pending_`.
    struct Frame {
        const Rule* rule;
        uint32_t state;
        uint32_t first_child;
    };

    const State& state() const { return grammar_.states[frames_.back().state]; }

    // The innermost rule that can go on with the terminal, if those inside it can end here.
    const Frame* frame_that_takes(Terminal terminal) const {
        for (size_t depth = frames_.size(); depth-- > 0;) {
            const State& candidate = grammar_.states[frames_[depth].state];
            if (candidate.moves[terminal].next != 0)
                return &frames_[depth];
            if (!candidate.is_final)
                break;
        }
        return nullptr;
    }

    const Keyword* keyword_at(const Token& token) const {
        auto found =
            token.kind == TokenKind::Name ? grammar_.keywords.find(context_.text_of(token)) : grammar_.keywords.end();
        return found == grammar_.keywords.end() || found->first == context_.unreserved_word ? nullptr : &found->second;
    }

    // With soft keywords as names.
    Terminal plain_terminal(const Token& token, const Keyword* keyword) const {
        if (keyword && !keyword->is_soft)
            return keyword->terminal;
        auto found = token.kind == TokenKind::Operator ? grammar_.operators.find(context_.text_of(token))
                                                       : grammar_.operators.end();
        return found == grammar_.operators.end() ? terminal_of(token.kind) : found->second;
    }

    bool passes_filter(const Keyword& keyword, const Token& token) const {
        const Token* tested = &token + 1;
        if (keyword.filter == Keyword::Filter::LastOnLineIs) {
            while (tested->kind != TokenKind::Newline && tested != &context_.list.tokens.back())
                ++tested;
            --tested;
        }
        return keyword.filter == Keyword::Filter::Always ||
               plain_terminal(*tested, keyword_at(*tested)) == keyword.wanted;
    }

    Terminal classify(const Token& token) const {
        const Keyword* keyword = keyword_at(token);
        if (keyword && keyword->is_soft && frame_that_takes(keyword->terminal) &&
            (!frame_that_takes(terminal_of(TokenKind::Name)) || passes_filter(*keyword, token)))
            return keyword->terminal;
        return plain_terminal(token, keyword);
    }

    bool take(Token& token) {
        token.symbol = classify(token);
        const Frame* taker = frame_that_takes(token.symbol);
        if (!taker)
            return false;
        while (&frames_.back() != taker)
            finish_rule();
        for (;;) {
            State::Move move = state().moves[token.symbol];
            frames_.back().state = move.next;
            if (move.rule == State::Move::takes_token)
                break;
            const Rule& inner = grammar_.rules[move.rule];
            frames_.push_back({&inner, inner.start, static_cast<uint32_t>(pending_.size())});
        }
        pending_.push_back({nullptr, &token, &token, {}});
        return true;
    }

    void finish_rule() {
        Frame frame = frames_.back();
        frames_.pop_back();
        std::span<const Concrete> children = std::span{pending_}.subspan(frame.first_child);
        if (!is_whole_ &&
            (frame.rule->is_spliced() || (frame.rule->collapses && children.size() == 1 && children[0].rule)))
            return;
        Concrete node{frame.rule, children.front().first, children.back().last, arena_.copy(children)};
        pending_.resize(frame.first_child);
        pending_.push_back(node);
    }

    // Where a comma or an `else` is missing, the fault is at the start of the expression that lacks it.
    const Token& token_to_blame(const Token& stuck) const {
        const Rule* expression = grammar_.find("expression");
        if (!expression || stuck.kind == TokenKind::Error)
            return stuck;
        bool follows_expression =
            &stuck != context_.list.tokens.data() && (&stuck)[-1].depth > 0 && expression->first[stuck.symbol];
        for (size_t depth = frames_.size(); depth-- > 0;) {
            const Frame& frame = frames_[depth];
            bool can_end = grammar_.states[frame.state].is_final;
            if (frame.rule == expression && (follows_expression || (!can_end && stuck.kind != TokenKind::Colon)))
                return *pending_[frame.first_child].first;
            if (!can_end)
                break;
        }
        return stuck;
    }

    std::string expectation() const {
        constexpr size_t most_to_list = 4;
        std::vector<std::string_view> choices;
        for (Terminal terminal = 0; terminal < grammar_.terminal_names.size(); ++terminal) {
            if (frame_that_takes(terminal) && terminal != terminal_of(TokenKind::TypeComment))
                choices.push_back(grammar_.terminal_names[terminal]);
        }
        std::string text;
        for (size_t position = 0; choices.size() <= most_to_list && position < choices.size(); ++position)
            text.append(position == 0 ? "; expected " : " or ").append(choices[position]);
        return text;
    }

    Raised reject(const Token& stuck) {
        if (grammar_.language->reject && (!grammar_.is_modified || stuck.kind == TokenKind::Error))
            return grammar_.language->reject(context_, stuck, frame_that_takes(terminal_of(TokenKind::Indent)));
        if (context_.is_incomplete())
            return context_.raise_incomplete();
        if (frame_that_takes(terminal_of(TokenKind::Indent))) {
            static_cast<void>(context_.raise_at_furthest("expected an indented block", Exc::IndentationError));
            return context_.settle_failure(stuck);
        }
        auto innermost = std::find_if(frames_.rbegin(), frames_.rend(), [&](const Frame& frame) {
            return !frame.rule->is_spliced() && !grammar_.states[frame.state].is_final;
        });
        std::string found = stuck.length == 0 || stuck.kind == TokenKind::Newline || stuck.kind == TokenKind::String
                                ? name_of(stuck.kind)
                                : "'" + std::string{context_.text_of(stuck)} + "'";
        std::string message = "invalid syntax";
        if (grammar_.is_modified) {
            message += ": unexpected " + found;
            if (innermost != frames_.rend())
                message += " in " + innermost->rule->name;
            message += expectation();
        }
        // Where no statement could start and no block could end, the fault is not one of indentation.
        if ((stuck.kind == TokenKind::Indent || stuck.kind == TokenKind::Dedent) &&
            !frame_that_takes(terminal_of(TokenKind::At)) && !frame_that_takes(terminal_of(TokenKind::Dedent)))
            static_cast<void>(context_.raise_at_furthest(message));
        return context_.settle_failure(token_to_blame(stuck), message);
    }

    parsing::Context& context_;
    const Grammar& grammar_;
    ast::Tree& arena_;
    bool is_whole_;
    std::vector<Frame> frames_;
    std::vector<Concrete> pending_;
};

}  // namespace

Result<Concrete> parse_concrete(parsing::Context& context, const Grammar& grammar, const Rule& start, ast::Tree& arena,
                                bool is_whole) {
    return Driver{context, grammar, arena, is_whole}.run(start);
}

Result<Owned> to_tuples(parsing::Context& context, const Concrete& node) {
    Thread& thread = context.thread;
    if (thread.check_stack().failed())
        return context.raise_too_complex();
    if (const Token& token = *node.first; !node.rule)
        return Tuple::of(thread, {intern(thread, name_of(token.kind)), Str::from(thread, context.text_of(token)),
                                  Value::small_int(token.span.end_line), Value::small_int(token.span.column)});
    Ref<Tuple> parts = TRY(Tuple::with_length(thread, std::ssize(node.children) + 1));
    Owned* next = parts->items();
    *next++ = intern(thread, std::string_view{node.rule->name}.substr(node.rule->is_spliced()));
    for (const Concrete& child : node.children)
        *next++ = TRY(to_tuples(context, child));
    return parts;
}

std::string show(const parsing::Context& context, const Concrete& root) {
    constexpr size_t deepest_indent = 200;
    std::string text;
    std::vector<std::pair<const Concrete*, size_t>> pending{{&root, 0}};
    while (!pending.empty()) {
        auto [node, depth] = pending.back();
        pending.pop_back();
        text.append(2 * std::min(depth, deepest_indent), ' ');
        std::string_view spelling = context.text_of(*node->first);
        if (node->rule)
            text.append(node->rule->name);
        else if (spelling.empty() || node->first->kind == TokenKind::Newline)
            text.append(name_of(node->first->kind));
        else if (node->first->symbol >= terminal_of(TokenKind::Count) || !spelling_of(node->first->kind).empty())
            text.append("'").append(spelling).append("'");
        else
            text.append(name_of(node->first->kind)).append(" ").append(spelling);
        text.push_back('\n');
        for (size_t position = node->children.size(); position-- > 0;)
            pending.emplace_back(&node->children[position], depth + 1);
    }
    return text;
}

}  // namespace pycore::pgen
