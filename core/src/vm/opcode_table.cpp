#include "vm/opcode_table.h"

#include <algorithm>

#include "pycore/threading.h"
#include "vm/tracing.h"

namespace pycore {
namespace {

Result<uint16_t> add_entry(Thread& thread, OpcodeTable& table, const Opcode* declaration, uint16_t opcode,
                           Handler handler) {
    size_t number = table.entries.size();
    if (number == Thread::max_opcodes)
        return thread.raise(Exc::SystemError, "too many forms and fusions (the limit is {})", Thread::max_opcodes);
    table.entries.push_back({.declaration = declaration, .opcode = opcode});
    table.first_numbers[opcode] = opcode + OpcodeTable::first_waiting;
    table.handlers[number] = handler;
    table.steps[number] = declaration->step;
    return static_cast<uint16_t>(number);
}

void drop_derived(OpcodeTable& table, uint16_t opcode) {
    for (uint16_t form : table.entries[opcode].forms)
        table.numbers.erase(table.entries[form].declaration->name.view());
    table.entries[opcode].forms.clear();
    table.entries[opcode].pairs.clear();
    for (OpcodeTable::Entry& entry : table.entries)
        std::erase_if(entry.pairs, [&](const auto& pair) { return table.entries[pair.second].opcode == opcode; });
}

}  // namespace

Result<void> add_opcode(Thread& thread, const Opcode& opcode) {
    OpcodeTable& table = OpcodeTable::of(thread);
    int number = opcode_number(thread, opcode.name.view());
    if (number >= 0) {
        auto takes_part = [](OperandKind kind) { return kind != OperandKind::Cache && kind != OperandKind::Context; };
        const InstructionLayout& replaced = table.opcodes[number]->layout;
        for (size_t position = 0; position < InstructionLayout::max_operands; ++position) {
            OperandKind before = replaced.kinds[position];
            OperandKind after = opcode.layout.kinds[position];
            if (before != after && (takes_part(before) || takes_part(after)))
                return thread.raise(Exc::SystemError, "the new {} takes other operands than the old",
                                    opcode.name.view());
        }
        drop_derived(table, number);
        table.has_replacements = table.entries[number].is_replaced = true;
        table.opcodes[number] = &opcode;
    } else {
        number = static_cast<int>(table.opcodes.size());
        if (number == OpcodeTable::first_waiting)
            return thread.raise(Exc::SystemError, "too many opcodes (the limit is {})", number);
        table.opcodes.push_back(&opcode);
        table.numbers.emplace(opcode.name.view(), number);
    }
    table.first_numbers[number] = number;
    int waiting = number + OpcodeTable::first_waiting;
    int gate = number + OpcodeTable::first_gate;
    Handler at_gate = (opcode.traits & IsMarker) && opcode.layout.count == 0 ? handle_marker_gate : handle_gate;
    for (int place : {number, waiting, gate}) {
        table.entries[place].declaration = place == waiting ? nullptr : &opcode;
        table.entries[place].opcode = number;
        table.handlers[place] = place == number ? opcode.handler : place == waiting ? handle_miss : at_gate;
        table.steps[place] = place == waiting ? [](Machine&, Value&) { return Flow::Miss; } : opcode.step;
    }
    return {};
}

Result<void> add_form(Thread& thread, std::string_view opcode_name, const Opcode& form) {
    OpcodeTable& table = OpcodeTable::of(thread);
    int opcode = opcode_number(thread, opcode_name);
    if (opcode < 0 || table.opcodes[opcode]->layout != form.layout)
        return thread.raise(Exc::SystemError, "{} does not have the operands of {}", form.name.view(), opcode_name);
    uint16_t number = TRY(add_entry(thread, table, &form, opcode, form.handler));
    table.entries[opcode].forms.push_back(number);
    if (!table.numbers.emplace(form.name.view(), number).second)
        return thread.raise(Exc::SystemError, "there are two forms named {}", form.name.view());
    return {};
}

std::vector<const Opcode*> forms_of(Thread& thread, uint16_t opcode) {
    const OpcodeTable& table = OpcodeTable::of(thread);
    std::vector<const Opcode*> forms;
    for (uint16_t number : table.entries[opcode].forms)
        forms.push_back(table.entries[number].declaration);
    return forms;
}

Result<void> add_fusion(Thread& thread, const Fusion& fusion) {
    OpcodeTable& table = OpcodeTable::of(thread);
    auto first = table.numbers.find(fusion.first.view());
    auto second = table.numbers.find(fusion.second.view());
    // A fusion of a form that is turned off is off too.
    if (first == table.numbers.end() || second == table.numbers.end())
        return {};
    uint16_t fused = TRY(add_entry(thread, table, table.entries[first->second].declaration,
                                   table.entries[first->second].opcode, fusion.handler));
    table.entries[first->second].pairs.push_back({second->second, fused, fusion.forwards});
    return {};
}

std::span<const Opcode* const> opcodes(Thread& thread) { return OpcodeTable::of(thread).opcodes; }

int opcode_number(Thread& thread, std::string_view name) {
    OpcodeTable& table = OpcodeTable::of(thread);
    auto found = table.numbers.find(name);
    return found == table.numbers.end() || found->second >= OpcodeTable::first_waiting ? -1 : found->second;
}

Result<void> activate_opcodes(Thread& thread, const OpcodeSet& opcodes) {
    OpcodeTable::of(thread).set = &opcodes;
    // A diverted thread copies the table afresh when it next runs.
    for (Thread* each : threads_of(thread.interpreter))
        divert_dispatch(*each);
    return {};
}

const OpcodeSet* active_opcodes(Thread& thread) { return OpcodeTable::of(thread).set; }

void set_dispatch_loop(Thread& thread, DispatchLoop loop) { OpcodeTable::of(thread).loop = loop; }

std::vector<const Opcode*> running_opcodes(Thread& thread) {
    std::vector<const Opcode*> declarations;
    for (const OpcodeTable::Entry& entry : OpcodeTable::of(thread).entries)
        declarations.push_back(entry.declaration);
    return declarations;
}

void divert_dispatch(Thread& thread) {
    for (auto& handler : thread.handlers)
        __atomic_store_n(&handler, reinterpret_cast<void (*)()>(handle_diverted), __ATOMIC_RELAXED);
    __atomic_store_n(&thread.tier_must_leave, true, __ATOMIC_RELEASE);
}

void restore_dispatch(Thread& thread) {
    if (thread.is_interrupted() || is_watched(thread))
        return;
    const OpcodeTable& table = OpcodeTable::of(thread);
    __builtin_memcpy(static_cast<void*>(thread.handlers), table.handlers, table.entries.size() * sizeof(Handler));
    // An interrupt that came meanwhile may have had its diversion overwritten.
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (thread.is_interrupted())
        divert_dispatch(thread);
}

void Thread::interrupt(Interrupt reason) {
    __atomic_fetch_or(&interrupts, reason, __ATOMIC_SEQ_CST);
    divert_dispatch(*this);
}

}  // namespace pycore
