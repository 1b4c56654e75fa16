// Gates, and the rest of what a tier needs to see of the running form.
#include "pycore/exception.h"
#include "pycore/interpreter.h"
#include "pycore/tier.h"
#include "vm/linked_code.h"

namespace pycore {
namespace {

InstructionHeader& header_at(const std::byte* pc) {
    return *reinterpret_cast<InstructionHeader*>(const_cast<std::byte*>(pc));
}

// Loading the tier takes about as long as these countdowns do, and imports alone finish several.
struct CountdownsBeforeTier {
    unsigned left = 24;
};

// A build or a system without a tier runs the interpreter.
[[gnu::cold, gnu::noinline]] void load_tier_if_due(Thread& thread, OpcodeTable& table) {
    if (unsigned& left = thread.state<CountdownsBeforeTier>().left; left != 0) {
        --left;
        return;
    }
    Ref<Exception> pending = std::move(thread.exception);
    static_cast<void>(load_plugin(thread, "tier", "jit"));
    thread.exception = std::move(pending);
    table.has_gates = table.tier != nullptr;
}

}  // namespace

PYCORE_HANDLER ChainEnd handle_gate(Thread& thread, Frame* frame, std::byte* pc) {
    InstructionHeader& header = header_at(pc);
    if (header.countdown != 0 && --header.countdown != 0) {
        auto general = reinterpret_cast<Handler>(thread.handlers[header.opcode - OpcodeTable::first_gate]);
        [[clang::musttail]] return general(thread, frame, pc);
    }
    OpcodeTable& table = OpcodeTable::of(thread);
    if (!table.tier && table.has_gates) [[unlikely]]
        load_tier_if_due(thread, table);
    if (table.tier) [[likely]]
        [[clang::musttail]] return table.tier->on_gate(thread, frame, pc);
    if (table.has_gates)
        header.countdown = table.gate_countdown;
    else
        remove_gate(thread, pc);
    [[clang::musttail]] return handler_past_gate(thread, pc)(thread, frame, pc);
}

PYCORE_HANDLER ChainEnd handle_marker_gate(Thread& thread, Frame* frame, std::byte* pc) {
    InstructionHeader& header = header_at(pc);
    if (header.countdown <= 1) [[unlikely]]
        [[clang::musttail]] return handle_gate(thread, frame, pc);
    --header.countdown;
    pc += InstructionLayout::alignment;
    [[clang::musttail]] return handler_at(thread, pc)(thread, frame, pc);
}

void set_tier(Thread& thread, Tier* tier, uint8_t countdown) {
    OpcodeTable& table = OpcodeTable::of(thread);
    table.tier = tier;
    table.has_gates = tier != nullptr;
    table.gate_countdown = countdown;
}

void expect_tier(Thread& thread) { OpcodeTable::of(thread).has_gates = true; }

void set_gate(Thread& thread, std::byte* pc, uint8_t countdown) {
    InstructionHeader& header = header_at(pc);
    header.opcode = OpcodeTable::of(thread).entries[header.opcode].opcode + OpcodeTable::first_gate;
    header.countdown = countdown;
}

bool is_open_gate(const std::byte* pc) {
    return OpcodeTable::is_gate(header_at(pc).opcode) && header_at(pc).countdown == 0;
}

void remove_gate(Thread& thread, std::byte* pc) {
    InstructionHeader& header = header_at(pc);
    if (OpcodeTable::is_gate(header.opcode)) {
        header.opcode = OpcodeTable::of(thread).first_numbers[header.opcode - OpcodeTable::first_gate];
        header.countdown = first_countdown;
    }
}

Handler handler_past_gate(Thread& thread, const std::byte* pc) {
    uint16_t number = header_at(pc).opcode;
    return reinterpret_cast<Handler>(
        thread.handlers[OpcodeTable::is_gate(number) ? number - OpcodeTable::first_gate : number]);
}

const Stepper* steppers(Thread& thread) { return OpcodeTable::of(thread).steps; }

Flow step_after_miss(Machine& machine, Value& end) {
    Flow flow = steppers(machine.thread)[count_miss(machine.thread, *machine.frame, machine.pc)](machine, end);
    if (flow != Flow::Miss) [[likely]]
        return flow;
    end = Value::from_bits(uint64_t(execution::handle_malformed(machine.thread, machine.frame, machine.pc)));
    return Flow::End;
}

RunningForm running_form(Thread& thread, const Code& code) {
    const OpcodeTable& table = OpcodeTable::of(thread);
    const LinkedCode& linked = *code.linked;
    RunningForm form;
    for (const LinkedInstruction& instruction : linked.instructions) {
        std::byte* pc = linked.start() + instruction.position;
        if (form.instructions.empty() || form.instructions.back().pc != pc)
            form.instructions.push_back({pc, table.entries[header_at(pc).opcode].opcode});
    }
    for (const LinkedHandler& handler : linked.handlers)
        form.catchers.push_back({linked.start() + handler.target, handler.depth});
    return form;
}

bool is_replaced(Thread& thread, uint16_t opcode) { return OpcodeTable::of(thread).entries[opcode].is_replaced; }

bool has_form(Thread& thread, std::string_view name) { return OpcodeTable::of(thread).numbers.contains(name); }

void tell_watcher(Object& object, bool is_dying) {
    if (Tier* tier = OpcodeTable::of(Thread::current()).tier)
        tier->on_change(object, is_dying);
}

}  // namespace pycore
