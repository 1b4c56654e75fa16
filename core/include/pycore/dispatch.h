// For a plugin that brings its own dispatch loop in place of tail calls. Such a loop runs instructions through their
// single-step entries (Opcode::step), and leaves choosing forms, interrupts and observers to the calls below.
#pragma once

#include "pycore/opcode.h"

namespace pycore {

// Runs from the pc of the thread's frame until a step gives Flow::End.
using DispatchLoop = ChainEnd (*)(Thread&);
void set_dispatch_loop(Thread& thread, DispatchLoop loop);

// What each number in an InstructionHeader stands for. A fusion stands for its first half, and null means that the
// instruction is waiting for a form, which counts as a miss.
std::vector<const Opcode*> running_opcodes(Thread& thread);
// The specialised forms of an opcode, in the order in which they are tried.
std::vector<const Opcode*> forms_of(Thread& thread, uint16_t opcode);

// Each gives the number to run the instruction as. After a miss, that is its opcode's own.
uint16_t count_miss(Thread& thread, Frame& frame, std::byte* pc);
// Call this in place of reading the header whenever is_diverted(). The instruction is then at the frame's pc.
Result<uint16_t> attend(Thread& thread, Frame& frame, std::byte* pc);

PYCORE_HANDLER ChainEnd handle_diverted(Thread& thread, Frame* frame, std::byte* pc);
PYCORE_INLINE bool is_diverted(const Thread& thread) {
    return __atomic_load_n(&thread.handlers[0], __ATOMIC_RELAXED) == reinterpret_cast<void (*)()>(handle_diverted);
}

}  // namespace pycore
