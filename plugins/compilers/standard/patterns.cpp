// `match`. Every value that a pattern takes apart stays where it was pushed, and is known by its place: the depth of
// the stack when it is on top. A capture only notes a place, so no name is bound until the whole pattern has matched.
#include <algorithm>
#include <map>

#include "literals.h"
#include "lowering.h"
#include "pycore/set.h"

namespace pycore::compiler {
namespace {

using ast::NodeKind;
using Patterns = ast::Seq<ast::Pattern*>;

bool is_wildcard(const ast::Pattern* pattern) {
    if (auto* star = pattern->as_if<ast::MatchStar>())
        return !star->name;
    auto* capture = pattern->as_if<ast::MatchAs>();
    return capture && !capture->name && !capture->pattern;
}

}  // namespace

// One attempt to match: a whole case, or one alternative of an or-pattern.
class PatternLowering {
public:
    struct Capture {
        Str* name;
        uint32_t place;
    };

    explicit PatternLowering(Lowering& lowering)
        : lowering_{lowering}, thread_{lowering.thread_}, code_{lowering.code_}, base_{code_.depth} {}

    Result<void> match(const ast::Pattern& pattern, uint32_t subject, bool may_be_irrefutable = true) {
        TRY(thread_.check_stack(" during compilation"));
        uint32_t depth = code_.depth;
        size_t known = captures.size();
        TRY(dispatch(pattern, subject, may_be_irrefutable));
        if (captures.size() == known)
            code_.pop_to(pattern.span, depth);
        return {};
    }

    void push(Span span, uint32_t place) { code_.emit(span, Op::Copy, code_.depth - place + 1); }

    // Also drops all that the pattern has pushed. The last use of a value takes it off the stack.
    Result<void> bind_captures(Span span) {
        std::vector<uint32_t> needed(captures.size() + 1, base_);
        for (size_t position = captures.size(); position-- > 0;)
            needed[position] = std::max(needed[position + 1], captures[position].place);
        for (size_t position = 0; position < captures.size(); ++position) {
            code_.pop_to(span, needed[position]);
            if (captures[position].place <= needed[position + 1])
                push(span, captures[position].place);
            TRY(lowering_.store_name(span, *captures[position].name));
        }
        code_.pop_to(span, base_);
        return {};
    }

    // Where control goes on failure with the stack this deep.
    Label failure(uint32_t depth) {
        auto [entry, is_new] = failures_.try_emplace(depth);
        if (is_new)
            entry->second = code_.new_label();
        return entry->second;
    }

    // Failures arrive here, and drop what they have pushed.
    void add_failure_path(Span span) {
        code_.depth = failures_.empty() ? base_ : failures_.begin()->first;
        for (auto [depth, label] : failures_) {
            code_.pop_to(span, depth);
            code_.bind(label);
        }
        code_.pop_to(span, base_);
    }

    std::vector<Capture> captures;

private:
    void require(Span span) { code_.jump(span, Op::JumpIfFalse, failure(code_.depth - 1)); }

    void require_kind(Span span, uint32_t subject, CoreIntrinsic test) {
        push(span, subject);
        code_.intrinsic(span, test);
        require(span);
    }

    void require_length(Span span, uint32_t subject, ast::Comparison op, size_t length) {
        push(span, subject);
        code_.intrinsic(span, CoreIntrinsic::Length);
        code_.constant(span, Value::small_int(static_cast<int64_t>(length)));
        lowering_.compare(span, op);
        require(span);
    }

    Result<void> capture(Span span, Str* name, uint32_t place) {
        if (!name)
            return {};
        TRY(lowering_.check_assignable(span, *name));
        if (std::ranges::find(captures, name, &Capture::name) != captures.end())
            return lowering_.error(span, "multiple assignments to name {} in pattern", Repr{*name});
        captures.push_back({name, place});
        return {};
    }

    // Matches the values that an Unpack has just pushed.
    Result<void> match_unpacked(Patterns patterns) {
        uint32_t place = code_.depth;
        for (const ast::Pattern* pattern : patterns)
            TRY(match(*pattern, place--));
        return {};
    }

    // The top of the stack is a tuple with a value for each pattern, or None.
    Result<void> match_found(Span span, Patterns patterns) {
        code_.emit(span, Op::Copy, 1);
        code_.jump(span, Op::JumpIfNone, failure(code_.depth - 1));
        if (patterns.empty())
            code_.emit(span, Op::Pop);
        else
            code_.emit(span, Op::Unpack, static_cast<uint32_t>(patterns.size()));
        return match_unpacked(patterns);
    }

    Result<void> dispatch(const ast::Pattern& pattern, uint32_t subject, bool may_be_irrefutable) {
        Span span = pattern.span;
        switch (pattern.node_kind) {
        case NodeKind::MatchValue: {
            const ast::Expr& value = *pattern.as<ast::MatchValue>().value;
            if (!value.is<ast::Attribute>() && !TRY(literal_value(thread_, value)))
                return lowering_.error(span, "patterns may only match literals and attribute lookups");
            push(span, subject);
            TRY(lowering_.expression(value));
            lowering_.compare(span, ast::Comparison::Eq);
            require(span);
            return {};
        }
        case NodeKind::MatchSingleton:
            push(span, subject);
            code_.constant(span, pattern.as<ast::MatchSingleton>().value);
            lowering_.compare(span, ast::Comparison::Is);
            require(span);
            return {};
        case NodeKind::MatchSequence:
            return match_sequence(pattern.as<ast::MatchSequence>(), subject);
        case NodeKind::MatchMapping:
            return match_mapping(pattern.as<ast::MatchMapping>(), subject);
        case NodeKind::MatchClass:
            return match_class(pattern.as<ast::MatchClass>(), subject);
        case NodeKind::MatchStar:
            return capture(span, pattern.as<ast::MatchStar>().name, subject);
        case NodeKind::MatchOr:
            return match_any(pattern.as<ast::MatchOr>(), subject, may_be_irrefutable);
        default:
            return match_as(pattern.as<ast::MatchAs>(), subject, may_be_irrefutable);
        }
    }

    Result<void> match_as(const ast::MatchAs& node, uint32_t subject, bool may_be_irrefutable) {
        if (node.pattern)
            TRY(match(*node.pattern, subject, may_be_irrefutable));
        else if (!may_be_irrefutable && node.name)
            return lowering_.error(node.span, "name capture {} makes remaining patterns unreachable", Repr{*node.name});
        else if (!may_be_irrefutable)
            return lowering_.error(node.span, "wildcard makes remaining patterns unreachable");
        return capture(node.span, node.name, subject);
    }

    // With `*_`, items are fetched one by one, so that the length of the sequence costs nothing.
    Result<void> match_by_index(const ast::MatchSequence& node, uint32_t subject, size_t star) {
        for (size_t position = 0; position < node.patterns.size(); ++position) {
            if (is_wildcard(node.patterns[position]))
                continue;
            push(node.span, subject);
            if (position < star) {
                code_.constant(node.span, Value::small_int(static_cast<int64_t>(position)));
            } else {
                push(node.span, subject);
                code_.intrinsic(node.span, CoreIntrinsic::Length);
                code_.constant(node.span, Value::small_int(static_cast<int64_t>(node.patterns.size() - position)));
                code_.emit(node.span, Op::Binary, static_cast<uint32_t>(BinaryOp::Subtract));
            }
            code_.emit(node.span, Op::GetItem);
            TRY(match(*node.patterns[position], code_.depth));
        }
        return {};
    }

    Result<void> match_sequence(const ast::MatchSequence& node, uint32_t subject) {
        Span span = node.span;
        auto count = static_cast<uint32_t>(node.patterns.size());
        auto is_star = &ast::Node::is<ast::MatchStar>;
        if (std::ranges::count_if(node.patterns, is_star) > 1)
            return lowering_.error(span, "multiple starred names in sequence pattern");
        auto star = static_cast<uint32_t>(std::ranges::find_if(node.patterns, is_star) - node.patterns.begin());
        require_kind(span, subject, CoreIntrinsic::IsSequence);
        if (star == count)
            require_length(span, subject, ast::Comparison::Eq, count);
        else if (count > 1)
            require_length(span, subject, ast::Comparison::GtE, count - 1);

        if (std::ranges::all_of(node.patterns, is_wildcard))
            return {};
        if (star < count && is_wildcard(node.patterns[star]))
            return match_by_index(node, subject, star);
        if (star < count && star > max_before_star)
            return lowering_.error(span, "too many expressions in star-unpacking sequence pattern");
        push(span, subject);
        if (star == count)
            code_.emit(span, Op::Unpack, count);
        else
            code_.emit(span, Op::UnpackStar, star, count - star - 1);
        return match_unpacked(node.patterns);
    }

    Result<void> push_keys(const ast::MatchMapping& node) {
        Ref<Set> seen = make<Set>(thread_);
        for (const ast::Expr* key : node.keys) {
            if (!key->is<ast::Attribute>()) {
                Owned value = TRY(literal_value(thread_, *key));
                if (!value)
                    return lowering_.error(node.span,
                                           "mapping pattern keys may only match literals and attribute lookups");
                if (TRY(seen->contains(thread_, value)))
                    return lowering_.error(node.span, "mapping pattern checks duplicate key ({})", Repr{value});
                TRY(seen->add(thread_, value));
            }
            TRY(lowering_.expression(*key));
        }
        code_.emit(node.span, Op::BuildTuple, static_cast<uint32_t>(node.keys.size()));
        return {};
    }

    Result<void> match_mapping(const ast::MatchMapping& node, uint32_t subject) {
        Span span = node.span;
        require_kind(span, subject, CoreIntrinsic::IsMapping);
        if (node.keys.empty() && !node.rest)
            return {};
        if (!node.keys.empty())
            require_length(span, subject, ast::Comparison::GtE, node.keys.size());
        TRY(push_keys(node));
        uint32_t keys = code_.depth;
        auto apply = [&](CoreIntrinsic operation) {
            push(span, subject);
            push(span, keys);
            code_.intrinsic(span, operation);
        };
        apply(CoreIntrinsic::MatchKeys);
        TRY(match_found(span, node.patterns));
        if (node.rest)
            apply(CoreIntrinsic::WithoutKeys);
        return capture(span, node.rest, code_.depth);
    }

    Result<void> match_class(const ast::MatchClass& node, uint32_t subject) {
        std::vector<Value> names;
        for (const Str* name : node.kwd_attrs) {
            Span span = node.kwd_patterns[names.size()]->span;
            TRY(lowering_.check_assignable(span, *name));
            if (std::ranges::find(names, Value{*name}) != names.end())
                return lowering_.error(span, "attribute name repeated in class pattern: {}", *name);
            names.emplace_back(*name);
        }
        push(node.span, subject);
        TRY(lowering_.expression(*node.cls));
        code_.constant(node.span, Value::small_int(static_cast<int64_t>(node.patterns.size())));
        code_.constant(node.span, TRY(Tuple::from(thread_, names)));
        code_.intrinsic(node.span, CoreIntrinsic::MatchClass);
        std::vector<ast::Pattern*> patterns{node.patterns.begin(), node.patterns.end()};
        patterns.insert(patterns.end(), node.kwd_patterns.begin(), node.kwd_patterns.end());
        return match_found(node.span, patterns);
    }

    // Leaves nothing above `depth` but the values of `wanted`, the first on top.
    Result<void> gather(const ast::MatchOr& node, Span span, const std::vector<Capture>& wanted, uint32_t depth) {
        for (const Capture& each : wanted) {
            auto found = std::ranges::find(captures, each.name, &Capture::name);
            if (found == captures.end())
                return lowering_.error(node.span, "alternative patterns bind different names");
            push(span, found->place);
        }
        if (captures.size() != wanted.size())
            return lowering_.error(node.span, "alternative patterns bind different names");
        if (wanted.empty())
            return {};
        auto count = static_cast<uint32_t>(wanted.size());
        if (count > 1)
            code_.emit(span, Op::BuildTuple, count);
        if (code_.depth > depth + 1)
            code_.emit(span, Op::Swap, code_.depth - depth);
        code_.pop_to(span, depth + 1);
        if (count > 1)
            code_.emit(span, Op::Unpack, count);
        return {};
    }

    Result<void> match_any(const ast::MatchOr& node, uint32_t subject, bool may_be_irrefutable) {
        uint32_t depth = code_.depth;
        Label matched = code_.new_label();
        std::vector<Capture> wanted;
        for (const ast::Pattern* alternative : node.patterns) {
            PatternLowering attempt{lowering_};
            TRY(attempt.match(*alternative, subject, may_be_irrefutable && alternative == node.patterns.back()));
            if (alternative == node.patterns.front())
                wanted = attempt.captures;
            TRY(attempt.gather(node, alternative->span, wanted, depth));
            code_.jump(alternative->span, Op::Jump, matched);
            attempt.add_failure_path(alternative->span);
        }
        code_.jump(node.span, Op::Jump, failure(depth));
        code_.bind(matched);
        uint32_t place = code_.depth;
        for (const Capture& each : wanted)
            TRY(capture(node.span, each.name, place--));
        return {};
    }

    Lowering& lowering_;
    Thread& thread_;
    Builder& code_;
    uint32_t base_;
    std::map<uint32_t, Label, std::greater<>> failures_;
};

Result<void> Lowering::match(const ast::Match& node) {
    TRY(expression(*node.subject));
    uint32_t subject = code_.depth;
    Label end = code_.new_label();
    for (const ast::MatchCase* clause : node.cases) {
        Span span = clause->pattern->span;
        PatternLowering attempt{*this};
        code_.emit(span, Op::Nop);
        TRY(attempt.match(*clause->pattern, subject, clause->guard || clause == node.cases.back()));
        TRY(attempt.bind_captures(span));
        if (clause->guard)
            TRY(jump_if(*clause->guard, false, attempt.failure(subject)));
        code_.emit(no_line, Op::Pop);
        TRY(statements(clause->body));
        code_.jump(no_line, Op::Jump, end);
        attempt.add_failure_path(span);
    }
    code_.emit(no_line, Op::Pop);
    code_.jump(no_line, Op::Jump, end);
    code_.bind(end);
    return {};
}

}  // namespace pycore::compiler
