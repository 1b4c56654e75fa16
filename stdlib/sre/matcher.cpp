#include "matcher.h"

#include <algorithm>
#include <cstdlib>
#include <unordered_map>

#include "pycore/thread.h"

namespace pycore::sre {
namespace {

constexpr Index work_between_pauses = 1 << 14;
constexpr Index work_per_character = 64;  // More than this on average, and failures are remembered.
// A search sends for the scout when a run of failed starts has cost more steps than it covered characters.
constexpr Index misses_between_reviews = 16;
constexpr Index work_per_miss = 6;
constexpr Index shortest_scouted_text = 32;
constexpr size_t max_failure_blocks = 1 << 22;

}  // namespace

// One bit for each state, in blocks of 64 positions.
struct Matcher::FailedStates {
    struct Key {
        const Instruction* instruction;
        uint64_t loop_states;
        Index block;
        bool operator==(const Key&) const = default;
    };
    struct KeyHash {
        size_t operator()(const Key& key) const noexcept {
            return (reinterpret_cast<size_t>(key.instruction) * 0x9E3779B97F4A7C15 + key.loop_states) * 1000003 +
                   key.block;
        }
    };
    std::unordered_map<Key, uint64_t, KeyHash> blocks;
};

Matcher::Matcher(const Program& program, TextView text)
    : program_{program}, text_{text}, mark_count_{2 * (program.group_count + 1)}, registers_{first_registers_} {
    if (size_t count = mark_count_ + 2 * program.loops.size(); count > std::size(first_registers_)) {
        more_registers_.reset(new Index[count]);
        registers_ = more_registers_.get();
    }
}

Matcher::~Matcher() {
    if (stack_ != first_choices_)
        std::free(stack_);
}

Result<Matcher::Choice*> Matcher::grow_stack(Thread& thread) {
    size_t count = stack_limit_ - stack_;
    bool is_first = stack_ == first_choices_;
    auto* grown = static_cast<Choice*>(std::realloc(is_first ? nullptr : stack_, 2 * count * sizeof(Choice)));
    if (!grown)
        return thread.raise(Exc::MemoryError);
    if (is_first)
        std::copy_n(first_choices_, count, grown);
    stack_ = grown;
    stack_limit_ = grown + 2 * count;
    return grown + count;
}

Scout& Matcher::scout() {
    if (!scout_)
        scout_ = std::make_unique<Scout>(program_, text_);
    return *scout_;
}

Result<bool> Matcher::pause(Thread& thread, Index work_done, Mode mode, Index start) {
    using Anchoring = Automaton::Anchoring;
    TRY(thread.poll());
    if (work_until_remembering_ < 0 || (work_until_remembering_ -= work_done) >= 0)
        return true;
    if (!program_.reads_groups)
        failed_ = std::make_unique<FailedStates>();
    Anchoring anchoring = mode == Mode::Search   ? Anchoring::None
                          : mode == Mode::Prefix ? Anchoring::Start
                                                 : Anchoring::Both;
    return scout().may_match(thread, start, anchoring);
}

uint64_t* Matcher::failure_bits(const Instruction& instruction, Index position, bool may_add) {
    // A loop can tell its counts apart only up to its largest bound, and otherwise only asks if a turn was empty.
    uint64_t loop_states = 0;
    for (Word number = instruction.loop; number != no_loop; number = program_.loops[number].outer) {
        const Loop& loop = program_.loops[number];
        Index largest = loop.max == unbounded ? loop.min : loop.max;
        uint64_t state = 2 * std::min(turns_of(number), largest) + (last_turn_of(number) == position);
        if (__builtin_mul_overflow(loop_states, 2 * (largest + 1), &loop_states) ||
            __builtin_add_overflow(loop_states, state, &loop_states))
            return nullptr;
    }
    FailedStates::Key key{&instruction, loop_states, position / 64};
    if (may_add && failed_->blocks.size() < max_failure_blocks)
        return &failed_->blocks[key];
    auto found = failed_->blocks.find(key);
    return found == failed_->blocks.end() ? nullptr : &found->second;
}

bool Matcher::has_failed(const Instruction& instruction, Index position) {
    const uint64_t* bits = failure_bits(instruction, position, false);
    return bits && (*bits >> position % 64 & 1) != 0;
}

void Matcher::note_failure(const Instruction& instruction, Index position) {
    if (uint64_t* bits = failure_bits(instruction, position, true))
        *bits |= uint64_t{1} << position % 64;
}

// One call of Matcher::run(). Everything is inlined into find(), so that these members live in registers.
template <class Unit>
class Run {
public:
    Run(Thread& thread, Matcher& matcher, Matcher::Mode mode)
        : thread_{thread}, matcher_{matcher}, program_{matcher.program_.instructions.data()},
          begin_{matcher.text_.units<Unit>()}, end_{begin_ + matcher.text_.length}, marks_{matcher.registers_},
          top_{matcher.stack_}, mode_{mode} {}

    PYCORE_INLINE Result<bool> find(Index start, bool must_advance) {
        const Program& program = matcher_.program_;
        Index last_start = matcher_.text_.length - static_cast<Index>(program.shortest_match);
        if (mode_ != Matcher::Mode::Search || program.is_anchored)
            last_start = std::min(last_start, start);
        forbidden_end_ = must_advance ? begin_ + start : nullptr;
        bool has_prefix = sizeof(Unit) == 1 && !program.prefix.empty() && start < last_start;
        Searcher prefixes{matcher_.text_, has_prefix ? TextView{program.prefix} : matcher_.text_};
        Index misses = 0, reviewed_start = start, reviewed_work = 0;
        for (; start <= last_start; ++start) {
            if (has_prefix) {
                start = prefixes.next(start);
            } else {
                while (start < last_start && !program_->lookahead.admits(begin_ + start, end_))
                    ++start;
            }
            if (start < 0)
                break;
            if (TRY(match_at(start)))
                return true;
            if (is_hopeless_)
                break;
            if (++misses % misses_between_reviews == 0 && last_start - start >= shortest_scouted_text) [[unlikely]] {
                Index wasted = work_done() - reviewed_work + misses_between_reviews * work_per_miss;
                if (wasted > start - reviewed_start)
                    start = TRY(matcher_.scout().next_start(thread_, start + 1, wasted)) - 1;
                reviewed_start = start;
                reviewed_work = work_done();
            }
        }
        return false;
    }

private:
    using Choice = Matcher::Choice;
    using enum Choice::Kind;

    Index position() const { return at_ - begin_; }
    bool admits(const Instruction& instruction) const { return instruction.lookahead.admits(at_, end_); }
    bool remembers() const { return __builtin_expect(matcher_.failed_ != nullptr, false); }
    const Unit* furthest_for(const Instruction& repeat) const {
        return at_ + std::min<Index>(end_ - at_, repeat.max == unbounded ? INT64_MAX : repeat.max);
    }

    PYCORE_INLINE Result<void> push(Choice::Kind kind, const Instruction& instruction, Index position,
                                    Index saved = 0) {
        if (top_ == matcher_.stack_limit_) [[unlikely]]
            top_ = TRY(matcher_.grow_stack(thread_));
        *top_++ = {kind, static_cast<Word>(&instruction - program_), position, saved};
        return {};
    }

    PYCORE_INLINE Result<void> spend(Index work) {
        if ((work_left_ -= work) >= 0) [[likely]]
            return {};
        Index done = work_between_pauses - std::exchange(work_left_, work_between_pauses);
        work_before_pause_ += done;
        is_hopeless_ |= !TRY(matcher_.pause(thread_, done, mode_, marks_[0]));
        return {};
    }
    Index work_done() const { return work_before_pause_ + work_between_pauses - work_left_; }

    // Gives false if this state is known to fail. Otherwise arranges to note it if it does.
    PYCORE_INLINE Result<bool> is_new_state(const Instruction& instruction) {
        if (!remembers())
            return true;
        if (matcher_.has_failed(instruction, position()))
            return false;
        TRY(push(NoteFailure, instruction, position()));
        return true;
    }

    PYCORE_INLINE Result<bool> match_at(Index start) {
        at_ = begin_ + start;
        next_ = program_;
        marks_[0] = start;
        while (true) {
            if (next_->op == Op::Accept && at_ != forbidden_end_ && (mode_ != Matcher::Mode::Whole || at_ == end_)) {
                marks_[1] = position();
                return true;
            }
            if (!TRY(step(*next_++)) && !TRY(backtrack()))
                return false;
        }
    }

    PYCORE_INLINE Result<bool> step(const Instruction& instruction) {
        switch (instruction.op) {
        case Op::Character:
            return at_ != end_ && *at_++ == instruction.operand;
        case Op::Test:
            return at_ != end_ && (*instruction.test)(*at_++);
        case Op::Greedy:
        case Op::Possessive:
            return take_most(instruction);
        case Op::Lazy:
            return take_fewest(instruction);
        case Op::Anchor:
            return is_at(static_cast<Anchor>(instruction.operand));
        case Op::OpenGroup:
        case Op::CloseGroup:
            TRY(push(RestoreMark, instruction, marks_[instruction.operand], matcher_.last_group_));
            marks_[instruction.operand] = position();
            if (instruction.op == Op::CloseGroup)
                matcher_.last_group_ = instruction.operand / 2;
            return true;
        case Op::Split:
            if (!admits(*next_)) {
                next_ = program_ + instruction.target;
            } else if (admits(program_[instruction.target])) {
                if (!TRY(is_new_state(instruction)))
                    return false;
                TRY(push(Resume, program_[instruction.target], position()));
            }
            return true;
        case Op::Jump:
            next_ = program_ + instruction.target;
            return true;
        case Op::EnterLoop:
            TRY(push(RestoreLoop, instruction, std::exchange(matcher_.turns_of(instruction.operand), 0),
                     std::exchange(matcher_.last_turn_of(instruction.operand), -1)));
            next_ = program_ + instruction.target;
            return true;
        case Op::GreedyLoop:
        case Op::LazyLoop:
            return choose_turn(instruction);
        case Op::Backreference:
            return repeat_group(instruction);
        case Op::IfGroup:
            if (!has_matched(instruction.operand))
                next_ = program_ + instruction.target;
            return true;
        case Op::EnterAtomic:
        case Op::EnterAssertion:
        case Op::EnterNegation:
            TRY(push(Barrier, instruction, position()));
            if (position() < instruction.operand)
                return false;
            at_ -= instruction.operand;
            return true;
        case Op::LeaveAtomic:
            drop_choices();
            return true;
        case Op::LeaveAssertion:
            at_ = begin_ + drop_choices();
            return true;
        case Op::LeaveNegation:
            drop_choices();
            return false;
        case Op::Fail:
        case Op::Accept:
            return false;
        }
        __builtin_unreachable();
    }

    // Gives false when no choice is left. By then everything has been undone, unless the whole run is hopeless.
    PYCORE_INLINE Result<bool> backtrack() {
        TRY(spend(1));
        if (is_hopeless_) [[unlikely]]
            return false;
        while (top_ != matcher_.stack_) {
            Choice choice = *--top_;
            const Instruction& instruction = program_[choice.instruction];
            switch (choice.kind) {
            case Resume:
                return resume(instruction, choice.position);
            case GiveBack:
                resume((&instruction)[1], choice.position);
                if (TRY(give_back(instruction, begin_ + choice.saved)))
                    return true;
                break;
            case TakeMore:
                resume((&instruction)[1], choice.position);
                if (TRY(take_more(instruction, begin_ + choice.saved)))
                    return true;
                break;
            case RestoreMark:
                marks_[instruction.operand] = choice.position;
                matcher_.last_group_ = choice.saved;
                break;
            case RestoreLoop:
                matcher_.turns_of(instruction.operand) = choice.position;
                matcher_.last_turn_of(instruction.operand) = choice.saved;
                break;
            case UndoTurn:
            case SkipTurn:
                --matcher_.turns_of(instruction.operand);
                matcher_.last_turn_of(instruction.operand) = choice.saved;
                if (choice.kind == SkipTurn)
                    return resume((&instruction)[1], choice.position);
                break;
            case TakeTurn:
                at_ = begin_ + choice.position;
                return take_turn(instruction, UndoTurn, position());
            case Barrier:
                if (instruction.op == Op::EnterNegation)
                    return resume(program_[instruction.target], choice.position);
                break;
            case NoteFailure:
                matcher_.note_failure(instruction, choice.position);
                break;
            }
        }
        return false;
    }

    bool resume(const Instruction& instruction, Index position) {
        next_ = &instruction;
        at_ = begin_ + position;
        return true;
    }

    // Removes the innermost barrier and all above it but what restores groups. Gives the barrier's position.
    PYCORE_INLINE Index drop_choices() {
        Choice* barrier = top_;
        while ((--barrier)->kind != Barrier) {
        }
        Index position = barrier->position;
        top_ = std::remove_if(barrier, top_, [](const Choice& choice) { return choice.kind != RestoreMark; });
        return position;
    }

    // The states of a repeat with no upper bound are the positions past its minimum, wherever it began.
    // One with a bound has a state only where it begins.
    PYCORE_INLINE Result<bool> take_minimum(const Instruction& repeat) {
        if (end_ - at_ < repeat.min || (repeat.max != unbounded && !TRY(is_new_state(repeat))))
            return false;
        const Unit* enough = at_ + repeat.min;
        at_ = repeat.test->skip(at_, enough);
        return at_ == enough;
    }

    PYCORE_INLINE Result<bool> take_most(const Instruction& repeat) {
        const Unit* limit = furthest_for(repeat);
        if (!TRY(take_minimum(repeat)))
            return false;
        const Unit* fewest = at_;
        if (remembers() && repeat.max == unbounded)
            return take_most_of_new_states(repeat);
        at_ = repeat.test->skip(at_, limit);
        TRY(spend(at_ - fewest));
        if (repeat.op == Op::Greedy && at_ != fewest)
            TRY(push(GiveBack, repeat, position(), fewest - begin_));
        return true;
    }

    PYCORE_INLINE Result<bool> take_most_of_new_states(const Instruction& repeat) {
        while (TRY(is_new_state(repeat))) {
            if (at_ == end_ || !(*repeat.test)(*at_))
                return true;
            if (repeat.op == Op::Greedy && admits(*next_))
                TRY(push(Resume, *next_, position()));
            ++at_;
        }
        return false;
    }

    PYCORE_INLINE Result<bool> give_back(const Instruction& repeat, const Unit* fewest) {
        do
            --at_;
        while (at_ != fewest && !admits(*next_));
        if (at_ != fewest)
            TRY(push(GiveBack, repeat, position(), fewest - begin_));
        return true;
    }

    PYCORE_INLINE Result<bool> take_fewest(const Instruction& repeat) {
        const Unit* limit = furthest_for(repeat);
        if (!TRY(take_minimum(repeat)) || (repeat.max == unbounded && !TRY(is_new_state(repeat))))
            return false;
        if (!admits(*next_))
            return take_more(repeat, limit);
        TRY(push(TakeMore, repeat, position(), limit - begin_));
        return true;
    }

    PYCORE_INLINE Result<bool> take_more(const Instruction& repeat, const Unit* limit) {
        const Unit* start = at_;
        bool is_possible;
        do
            is_possible =
                at_ != limit && (*repeat.test)(*at_++) && (repeat.max != unbounded || TRY(is_new_state(repeat)));
        while (is_possible && !admits(*next_));
        TRY(spend(at_ - start));
        if (is_possible)
            TRY(push(TakeMore, repeat, position(), limit - begin_));
        return is_possible;
    }

    // Once the minimum is met, a turn that matched nothing ends the loop.
    PYCORE_INLINE Result<bool> choose_turn(const Instruction& loop) {
        TRY(spend(1));
        if (!TRY(is_new_state(loop)))
            return false;
        Index turns = matcher_.turns_of(loop.operand);
        Index last_turn = matcher_.last_turn_of(loop.operand);
        if (turns < loop.min)
            return take_turn(loop, UndoTurn, last_turn);
        if ((turns >= loop.max && loop.max != unbounded) || last_turn == position() || !admits(program_[loop.target]))
            return true;
        if (bool may_leave = admits(*next_); loop.op == Op::GreedyLoop || !may_leave)
            return take_turn(loop, may_leave ? SkipTurn : UndoTurn, position());
        TRY(push(TakeTurn, loop, position()));
        return true;
    }

    PYCORE_INLINE Result<bool> take_turn(const Instruction& loop, Choice::Kind on_failure, Index began) {
        TRY(push(on_failure, loop, position(), std::exchange(matcher_.last_turn_of(loop.operand), began)));
        ++matcher_.turns_of(loop.operand);
        next_ = program_ + loop.target;
        return true;
    }

    bool has_matched(size_t group) const {
        return marks_[2 * group] >= 0 && marks_[2 * group + 1] >= marks_[2 * group];
    }

    PYCORE_INLINE bool repeat_group(const Instruction& reference) {
        if (!has_matched(reference.operand))
            return false;
        const Index* span = marks_ + 2 * size_t{reference.operand};
        for (const Unit* wanted = begin_ + span[0]; wanted != begin_ + span[1]; ++wanted, ++at_) {
            if (at_ == end_ || (*at_ != *wanted && fold(*at_, reference.folding) != fold(*wanted, reference.folding)))
                return false;
        }
        return true;
    }

    PYCORE_INLINE bool is_at(Anchor anchor) const {
        auto is_boundary = [&](Category word) {
            return (at_ != begin_ && is_in_category(at_[-1], word)) != (at_ != end_ && is_in_category(*at_, word));
        };
        switch (anchor) {
        case Anchor::Beginning:
        case Anchor::BeginningOfString:
            return at_ == begin_;
        case Anchor::BeginningOfLine:
            return at_ == begin_ || at_[-1] == '\n';
        case Anchor::End:
            return at_ == end_ || (at_ + 1 == end_ && *at_ == '\n');
        case Anchor::EndOfLine:
            return at_ == end_ || *at_ == '\n';
        case Anchor::EndOfString:
            return at_ == end_;
        case Anchor::Boundary:
        case Anchor::NonBoundary:
            return begin_ != end_ && is_boundary(Category::AsciiWord) == (anchor == Anchor::Boundary);
        case Anchor::LocaleBoundary:
        case Anchor::LocaleNonBoundary:
            return begin_ != end_ && is_boundary(Category::LocaleWord) == (anchor == Anchor::LocaleBoundary);
        default:
            return begin_ != end_ && is_boundary(Category::UnicodeWord) == (anchor == Anchor::UnicodeBoundary);
        }
    }

    Thread& thread_;
    Matcher& matcher_;
    const Instruction* const program_;
    const Unit* const begin_;
    const Unit* const end_;
    Index* const marks_;
    const Unit* forbidden_end_ = nullptr;
    const Unit* at_ = nullptr;
    const Instruction* next_ = nullptr;
    Choice* top_;
    Index work_left_ = work_between_pauses;
    Index work_before_pause_ = 0;
    bool is_hopeless_ = false;
    const Matcher::Mode mode_;
};

Result<bool> Matcher::run(Thread& thread, Mode mode, Index start, bool must_advance) {
    std::fill_n(registers_, mark_count_ + 2 * program_.loops.size(), -1);
    last_group_ = -1;
    failed_.reset();
    work_until_remembering_ = (text_.length - start) * work_per_character;
    return text_.visit([&]<class Unit>(const Unit*) __attribute__((noinline)) {
        return Run<Unit>{thread, *this, mode}.find(start, must_advance);
    });
}

}  // namespace pycore::sre
