// What the JIT needs of a processor. One folder implements it for each.
#pragma once

#include "code_memory.h"
#include "sites.h"

namespace pycore::jit {

// The native code of the instructions that have some, for all state in frames. A cache: an absent one is looked up.
struct DispatchTable {
    static constexpr size_t size = 4096;
    struct Entry {
        uintptr_t key = 0;  // The complement of the pc, so that an unused entry matches none.
        std::byte* code = nullptr;
    };

    static uintptr_t key_of(const std::byte* pc) { return ~reinterpret_cast<uintptr_t>(pc); }
    Entry& entry_for(const std::byte* pc) { return entries[key_of(pc) / InstructionLayout::alignment % size]; }

    Entry entries[size];
};

class Backend {
public:
    // Called by an exit's stub with the contents of every location. What it gives, run() gives.
    using ExitHandler = std::byte* (*)(Thread&, Site&, const uint64_t* locations);

    Backend(Thread& thread, CodeMemory& memory, DispatchTable& table, ExitHandler on_exit);
    bool is_ready() const { return enter_ != nullptr; }

    // Gives the instruction to go on at, or null if the chain of handlers has ended.
    std::byte* run(Thread& thread, const std::byte* code) const { return enter_(thread, code); }

    // The locations that a site may take its values in, the best first.
    static std::span<const Location> registers(bool are_real);

    struct Assembled {
        std::span<std::byte> memory;
        std::span<std::byte> instructions;
    };
    // Fills in the trace's exits, and makes the start's jumps lead to it. The memory is empty if there is no room.
    // Gives nothing if the trace needs more spill slots than there are.
    std::optional<Assembled> assemble(Trace& trace, Site& start);

    struct Routines {
        std::byte* leave = nullptr;
        std::byte* exit = nullptr;
        std::byte* dispatch = nullptr;
        std::byte* destroy[2]{};  // The second of each also keeps the float registers.
        std::byte* call[2]{};
    };

private:
    Heap& heap_;
    CodeMemory& memory_;
    DispatchTable& table_;
    std::byte* (*enter_)(Thread&, const std::byte*) = nullptr;
    Routines routines_;
};

}  // namespace pycore::jit
