// An interpreter's opcodes, and the dispatch table that each of its threads has a copy of.
//
//   0 ..       opcodes, with their own bodies
//   128 ..     the same opcodes, waiting for a form to be chosen
//   256 ..     the same opcodes, as gates to a tier
//   384 ..     forms and fusions
#pragma once

#include <unordered_map>

#include "pycore/dispatch.h"
#include "pycore/observer.h"

namespace pycore {

class Tier;

struct OpcodeTable {
    static constexpr uint16_t first_waiting = 128;
    static constexpr uint16_t first_gate = 256;
    static constexpr uint16_t first_form = 384;

    struct Pair {
        uint16_t second;
        uint16_t fused;
        bool forwards;
    };
    struct Entry {
        const Opcode* declaration = nullptr;  // Of a fusion, its first half.
        uint16_t opcode = 0;                  // That it derives from.
        bool is_replaced = false;
        std::vector<uint16_t> forms;
        std::vector<Pair> pairs;  // The fusions that start with it.
    };

    static OpcodeTable& of(Thread& thread) { return thread.state<OpcodeTable>(); }
    const Opcode& opcode_of(uint16_t number) const { return *opcodes[entries[number].opcode]; }

    static bool is_gate(uint16_t number) { return number >= first_gate && number < first_form; }
    OpcodeTable() {
        entries.reserve(Thread::max_opcodes);
        entries.resize(first_form);
        numbers.reserve(Thread::max_opcodes / 2);
    }

    const OpcodeSet* set = nullptr;
    Tier* tier = nullptr;
    bool has_gates = false;
    uint8_t gate_countdown = UINT8_MAX;
    DispatchLoop loop = nullptr;  // Null for tail calls.
    std::vector<Observer*> observers;
    bool has_replacements = false;
    std::vector<const Opcode*> opcodes;
    std::vector<Entry> entries;
    uint16_t first_numbers[first_waiting]{};  // What an instruction starts as: waiting, if it can be improved.
    std::unordered_map<std::string_view, uint16_t> numbers;  // Of opcodes and forms.
    Handler handlers[Thread::max_opcodes]{};
    Stepper steps[Thread::max_opcodes]{};
};

PYCORE_HANDLER ChainEnd handle_gate(Thread& thread, Frame* frame, std::byte* pc);

PYCORE_HANDLER ChainEnd handle_marker_gate(Thread& thread, Frame* frame, std::byte* pc);  // Saves a dispatch.

// While a thread is interrupted or observed, every entry of its table is handle_diverted().
void divert_dispatch(Thread& thread);
// Puts the real handlers back, unless there is still a reason to divert.
void restore_dispatch(Thread& thread);

}  // namespace pycore
