// Observers hear of each call, line and instruction. They cost nothing until one is added, since adding one
// diverts the dispatch table. Python code that an observer runs is not itself observed.
#pragma once

#include <memory>

#include "pycore/frame.h"

namespace pycore {

struct Opcode;

class Observer {
public:
    virtual ~Observer() = default;

    // Each is called before the step is taken, and what it raises is raised there. Frame::offset() and Frame::line()
    // say where. A generator is called each time it is resumed, and returns each time it yields.
    virtual Result<void> on_call(Thread&, Frame&) { return {}; }
    virtual Result<void> on_line(Thread&, Frame&) { return {}; }
    // Once for each stored instruction, markers included. `form` is what it is specialised to, or null.
    virtual Result<void> on_instruction(Thread&, Frame&, const Opcode& /*opcode*/, const Opcode* /*form*/) {
        return {};
    }
    virtual Result<void> on_return(Thread&, Frame&, Value /*result*/) { return {}; }
    virtual Result<void> on_exception(Thread&, Frame&, Exception&) { return {}; }
    // The form of the instruction last reported did not apply.
    virtual void on_miss(Thread&) {}
};

// For all the interpreter's threads. The observer must stay alive until it is removed, or the interpreter is gone.
void add_observer(Thread& thread, Observer& observer);
void remove_observer(Thread& thread, Observer& observer);

}  // namespace pycore
