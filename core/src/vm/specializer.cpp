// Chooses the form that an instruction runs as, and fuses it with its neighbours.
#include <algorithm>

#include "pycore/next_store.h"
#include "vm/linked_code.h"

namespace pycore {
namespace {

constexpr uint8_t retry_countdown = 24;
// After this many choices the search starts past the form that failed, since later forms are more general.
constexpr uint8_t choices_before_widening = 2;
constexpr uint8_t choices_before_slowing = 12;

class Specializer {
public:
    Specializer(Thread& thread, Frame& frame)
        : thread_{thread}, frame_{frame}, table_{OpcodeTable::of(thread)}, linked_{*frame.code->linked} {}

    void improve(std::byte* pc) {
        size_t index = linked_.index_at(pc);
        LinkedInstruction& instruction = linked_.instructions[index];
        instruction.form = choose_form(instruction, at(index));
        instruction.choices += instruction.choices < UINT8_MAX;
        at(index).header().countdown = instruction.choices < choices_before_slowing ? retry_countdown : UINT8_MAX;
        install(index);

        size_t previous = index;
        while (previous > 0 && linked_.instructions[previous].position == instruction.position)
            --previous;
        const LinkedInstruction& before = linked_.instructions[previous];
        if (before.position != instruction.position && before.choices > 0)
            install(previous);
    }

private:
    Machine at(size_t index) const {
        return {thread_, &frame_, linked_.start() + linked_.instructions[index].position};
    }

    uint16_t choose_form(const LinkedInstruction& instruction, const Machine& machine) const {
        uint16_t opcode = table_.entries[instruction.form].opcode;
        const std::vector<uint16_t>& forms = table_.entries[opcode].forms;
        size_t first = 0;
        if (instruction.choices >= choices_before_widening && instruction.form != opcode)
            first = std::ranges::find(forms, instruction.form) - forms.begin() + 1;
        for (size_t at = first; at < first + forms.size(); ++at) {
            uint16_t form = forms[at < forms.size() ? at : at - forms.size()];
            if (table_.entries[form].declaration->applies(machine))
                return form;
        }
        return opcode;
    }

    // The instruction that a fusion would run second.
    std::byte* successor(size_t index) const {
        const LinkedInstruction& instruction = linked_.instructions[index];
        if (!(instruction.traits & EndsFlow))
            return at(index + 1).pc;
        const InstructionLayout& layout = table_.opcode_of(instruction.form).layout;
        bool is_jump = layout.count == 1 && layout.kinds[0] == OperandKind::Target;
        return is_jump ? at(index).pc + at(index).operand<int32_t>(layout.offsets[0]) : nullptr;
    }

    // Skips the markers that were left out.
    size_t index_after(size_t index) const {
        const std::vector<LinkedInstruction>& all = linked_.instructions;
        for (++index; index + 1 < all.size() && all[index + 1].position == all[index].position;)
            ++index;
        return index;
    }

    bool consumes_result(const Machine& second, const Machine& first) const {
        const InstructionLayout& layout = table_.opcode_of(second.header().opcode).layout;
        size_t source = std::ranges::find(layout.kinds, OperandKind::Source) - layout.kinds;
        return (second.header().consumed & 1) &&
               second.operand<uint16_t>(layout.offsets[source]) == first.operand<uint16_t>(sizeof(InstructionHeader));
    }

    void install(size_t index) {
        if (OpcodeTable::is_gate(at(index).header().opcode))
            return;
        const LinkedInstruction& instruction = linked_.instructions[index];
        const OpcodeTable::Entry& entry = table_.entries[instruction.form];
        uint16_t number = instruction.form;
        if (!entry.forms.empty() && instruction.choices < choices_before_slowing) {
            number += OpcodeTable::first_waiting;
        } else if (std::byte* next = entry.pairs.empty() ? nullptr : successor(index)) {
            size_t second = instruction.traits & EndsFlow ? linked_.index_at(next) : index_after(index);
            for (const OpcodeTable::Pair& pair : entry.pairs) {
                if (pair.second == linked_.instructions[second].form &&
                    !OpcodeTable::is_gate(at(second).header().opcode) &&
                    (!pair.forwards || consumes_result(at(second), at(index))))
                    number = pair.fused;
            }
        }
        at(index).header().opcode = number;
    }

    Thread& thread_;
    Frame& frame_;
    const OpcodeTable& table_;
    LinkedCode& linked_;
};

[[gnu::noinline]] void improve(Thread& thread, Frame& frame, std::byte* pc) { Specializer{thread, frame}.improve(pc); }

}  // namespace

Owned* next_store(Thread& thread, Resumption next) {
    Machine machine{thread, thread.frame, next.pc};
    const Opcode& opcode = OpcodeTable::of(thread).opcode_of(machine.header().opcode);
    bool moves_result = (opcode.traits & Copies) && machine.header().consumed &&
                        machine.operand<uint16_t>(opcode.layout.offsets[1]) == next.receiver;
    return moves_result ? &machine.register_at(opcode.layout.offsets[0]) : nullptr;
}

uint16_t count_miss(Thread& thread, Frame& frame, std::byte* pc) {
    auto& header = *reinterpret_cast<InstructionHeader*>(pc);
    const OpcodeTable& table = OpcodeTable::of(thread);
    if (!table.observers.empty() && !thread.is_in_observer && header.opcode >= OpcodeTable::first_form) [[unlikely]] {
        for (Observer* observer : table.observers)
            observer->on_miss(thread);
    }
    if (!OpcodeTable::is_gate(header.opcode) && --header.countdown == 0) [[unlikely]]
        improve(thread, frame, pc);
    // Most misses are first runs, for which the table need not be read.
    return header.opcode < OpcodeTable::first_form ? header.opcode % OpcodeTable::first_waiting
                                                   : table.entries[header.opcode].opcode;
}

PYCORE_HANDLER ChainEnd handle_miss(Thread& thread, Frame* frame, std::byte* pc) {
    uint16_t opcode = count_miss(thread, *frame, pc);
    [[clang::musttail]] return OpcodeTable::of(thread).handlers[opcode](thread, frame, pc);
}

PYCORE_HANDLER ChainEnd execution::handle_malformed(Thread& thread, Frame* frame, std::byte* pc) {
    frame->pc = pc;
    const Opcode& opcode = OpcodeTable::of(thread).opcode_of(reinterpret_cast<InstructionHeader*>(pc)->opcode);
    static_cast<void>(thread.raise(Exc::SystemError, "{} has an operand of the wrong type", opcode.name.view()));
    return ChainEnd::Raised;
}

}  // namespace pycore
