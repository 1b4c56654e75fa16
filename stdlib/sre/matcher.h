// A backtracking matcher with a stack of its own, which tries choices in CPython's order.
//
// Once it has done far more work than the text is long, it starts to remember the states that failed, and never
// explores one again. A state is an instruction, a position, and what the loops around it can still tell apart.
// That bounds the time for any pattern that does not read its groups.
// It also sends a scout ahead, both then and when a search is failing at start after start.
#pragma once

#include <memory>

#include "program.h"
#include "scout.h"

namespace pycore::sre {

class Matcher {
public:
    enum class Mode : uint8_t { Prefix, Whole, Search };

    // The text ends where matching must.
    Matcher(const Program& program, TextView text);
    Matcher(const Matcher&) = delete;
    Matcher& operator=(const Matcher&) = delete;
    ~Matcher();

    // With `must_advance`, an empty match at `start` does not count.
    Result<bool> run(Thread& thread, Mode mode, Index start, bool must_advance = false);

    // The start and end of each group, from group 0. They are -1 if it took no part.
    std::span<const Index> marks() const { return {registers_, mark_count_}; }
    Index last_group() const { return last_group_; }

private:
    template <class Unit>
    friend class Run;

    // Something to undo, or another way to go on, when a path fails.
    struct Choice {
        enum class Kind : uint8_t {
            Resume,       // At the instruction.
            GiveBack,     // A Greedy's characters, down to the position `saved`.
            TakeMore,     // A Lazy's characters, up to the position `saved`.
            RestoreMark,  // `position` is its old value, and `saved` the old last group.
            RestoreLoop,  // `position` is its old count, and `saved` where its last turn began.
            UndoTurn,     // `saved` is where the turn before began.
            SkipTurn,     // The same, and then leaves the loop.
            TakeTurn,     // Of a LazyLoop.
            Barrier,      // The start of an atomic group or an assertion.
            NoteFailure,
        };
        Kind kind;
        Word instruction;
        Index position;
        Index saved;
    };
    struct FailedStates;

    Index& turns_of(Word loop) { return registers_[mark_count_ + 2 * size_t{loop}]; }
    Index& last_turn_of(Word loop) { return registers_[mark_count_ + 2 * size_t{loop} + 1]; }
    Result<Choice*> grow_stack(Thread& thread);  // Gives the new top.
    // Gives false if no match is left to find.
    Result<bool> pause(Thread& thread, Index work_done, Mode mode, Index start);
    Scout& scout();
    bool has_failed(const Instruction& instruction, Index position);
    void note_failure(const Instruction& instruction, Index position);
    uint64_t* failure_bits(const Instruction& instruction, Index position, bool may_add);

    const Program& program_;
    TextView text_;
    size_t mark_count_;
    Index last_group_ = -1;
    Index* registers_;  // The marks, then two for each loop.
    Choice* stack_ = first_choices_;
    Choice* stack_limit_ = std::end(first_choices_);
    Index work_until_remembering_ = 0;
    std::unique_ptr<FailedStates> failed_;
    std::unique_ptr<Scout> scout_;
    std::unique_ptr<Index[]> more_registers_;
    Index first_registers_[48];
    Choice first_choices_[64];
};

}  // namespace pycore::sre
