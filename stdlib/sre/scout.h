// Asks RE2 where a match can start, for a matcher that is working hard to find out.
//
// RE2 never supplies a result: it rules out starts, and the matcher then runs from the first that is left. So groups
// and the end of a match are always the matcher's. Any answer here may be "no idea", and the matcher goes on alone.
#pragma once

#include "linear_engine.h"
#include "program.h"
#include "pycore/text_view.h"

namespace pycore::sre {

// Serves one subject, and converts it at most once.
class Scout {
public:
    Scout(const Program& program, TextView text) : program_{program}, text_{text} {}

    // After the matcher has spent `wasted` steps on starts before `from`, which must not decrease between calls.
    // Gives the first start that may succeed, which is past the end if there is none.
    Result<Index> next_start(Thread& thread, Index from, Index wasted);
    // Only for when the matcher has already taken more steps than the text is long.
    Result<bool> may_match(Thread& thread, Index from, Automaton::Anchoring anchoring);

private:
    // Sets `bytes_`. Gives null if RE2 cannot help, or would need a conversion that is not allowed.
    Result<const Automaton*> prepare(Thread& thread, Index from, bool may_convert);

    const Program& program_;
    TextView text_;
    Index wasted_ = 0;
    std::string_view bytes_;  // The text from `offset_` on, as the automaton reads it.
    Index offset_ = 0;
    std::unique_ptr<char[]> converted_;
    std::shared_ptr<const Automaton> automaton_;
    bool has_given_up_ = false;
};

}  // namespace pycore::sre
