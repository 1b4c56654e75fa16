// A pattern as the matcher runs it: checked, flattened, and with what can come next worked out for each instruction.
#pragma once

#include <bitset>
#include <memory>
#include <string>
#include <vector>

#include "characters.h"
#include "pycore/result.h"

namespace pycore::sre {

// What may lie at the current position if a match is to go on: any Latin-1 character, any other, or the end.
struct Lookahead : std::bitset<258> {
    static constexpr size_t beyond_latin1 = 256;
    static constexpr size_t end_of_text = 257;

    template <class Unit>
    bool admits(const Unit* at, const Unit* end) const {
        return (*this)[at == end ? end_of_text : sizeof(Unit) == 1 || *at < 256 ? *at : beyond_latin1];
    }
};

enum class Op : uint8_t {
    Character,       // Matches `operand`.
    Test,            // Matches one character that passes `test`.
    Greedy,          // From `min` to `max` characters that pass `test`, most first.
    Possessive,      // The same, and gives none back.
    Lazy,            // The same, fewest first.
    Anchor,          // `operand` is an Anchor.
    OpenGroup,       // Sets mark `operand`.
    CloseGroup,      // The same, and makes the group the last to have closed.
    Split,           // Goes on, or failing that goes to `target`.
    Jump,            // Goes to `target`.
    EnterLoop,       // Resets loop `operand`, and goes to `target`, its GreedyLoop or LazyLoop.
    GreedyLoop,      // Goes to `target` for one more turn, or failing that goes on.
    LazyLoop,        // The same, the other way round.
    Backreference,   // Matches what group `operand` matched.
    IfGroup,         // Goes on if group `operand` has matched, and otherwise to `target`.
    EnterAtomic,     // Marks the stack for the instruction that leaves.
    LeaveAtomic,     // Drops the choices made since.
    EnterAssertion,  // Marks the stack, and steps `operand` characters back. `target` follows the assertion.
    LeaveAssertion,  // Drops the choices made since, and returns to the position.
    EnterNegation,   // As EnterAssertion, but it is failure that leads to `target`.
    LeaveNegation,   // Undoes all since, and fails.
    Fail,
    Accept,
};

inline constexpr Word no_loop = ~Word{0};

struct Instruction {
    Op op;
    Folding folding = Folding::Exact;
    bool was_greedy = false;  // A Possessive that was written as a Greedy, and means the same here.
    Word operand = 0;
    Word target = 0;
    Word min = 0;
    Word max = 0;
    Word loop = no_loop;  // The innermost around it, within the innermost atomic group or assertion.
    const CharacterTest* test = nullptr;
    Lookahead lookahead{};
};

struct Loop {
    Word min;
    Word max;
    Word outer;
};

struct Program {
    // Raises RuntimeError if the code is malformed.
    Result<void> translate(Thread& thread, std::vector<Word> source, size_t groups);

    std::vector<Word> code;
    std::vector<Instruction> instructions;
    std::vector<CharacterTest> tests;
    std::vector<Loop> loops;
    size_t group_count = 0;
    size_t shortest_match = 0;
    std::string prefix;         // Latin-1 text with which every match starts.
    bool is_anchored = false;   // It can match only at the start of the text.
    bool reads_groups = false;  // If so, whether a state fails depends on how it was reached.

    // For scout.h.
    mutable Index wasted_steps = 0;
    mutable std::shared_ptr<struct Automata> automata;
};

}  // namespace pycore::sre
