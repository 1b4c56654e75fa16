// The instruction at a frame's pc, read through its opcode's declaration, for those who watch it run.
#pragma once

#include <algorithm>

#include "pycore/core_intrinsics.h"
#include "vm/linked_code.h"

namespace pycore {

struct RunningInstruction {
    RunningInstruction(Thread& thread, Frame& frame) : RunningInstruction{Machine{thread, &frame, frame.pc}} {}
    explicit RunningInstruction(Machine at)
        : machine{at}, opcode{OpcodeTable::of(at.thread).opcode_of(at.header().opcode)} {}

    // The offset of an operand, counting those of its kind. 0 if there is none.
    size_t place_of(OperandKind kind, size_t skipped = 0) const {
        for (size_t which = 0; which < opcode.layout.count; ++which) {
            if (opcode.layout.kinds[which] == kind && skipped-- == 0)
                return opcode.layout.offsets[which];
        }
        return 0;
    }
    bool has(OperandKind kind) const { return place_of(kind) != 0; }
    Value source(size_t position) const { return machine.register_at(place_of(OperandKind::Source, position)); }
    uint32_t immediate() const { return machine.operand<uint32_t>(place_of(OperandKind::Immediate)); }

    bool is_loop() const { return has(OperandKind::Slot) && has(OperandKind::Target); }
    bool is_spread_call() const { return opcode.name.view() == "CALL_SPREAD"; }

    // CPython's tools see no call where `with` enters, or exits with an exception. An intrinsic comes before each.
    bool is_written_call() const {
        if (!(opcode.traits & IsCall))
            return false;
        const LinkedCode& linked = *machine.frame->code->linked;
        for (size_t index = linked.index_at(machine.pc); index-- > 0;) {
            RunningInstruction before{
                {machine.thread, machine.frame, linked.start() + linked.instructions[index].position}};
            if (before.opcode.name.view() == "INTRINSIC") {
                auto intrinsic = static_cast<CoreIntrinsic>(before.immediate());
                return intrinsic != CoreIntrinsic::ExitMethod && intrinsic != CoreIntrinsic::AsyncExitMethod &&
                       intrinsic != CoreIntrinsic::TracebackOf;
            }
            if (!(before.opcode.traits & Copies) && before.opcode.name.view() != "SWAP")
                break;
        }
        return true;
    }

    Sources callee_and_arguments() const {
        size_t place = place_of(OperandKind::Sources);
        Sources sources{machine.frame->registers(), &machine.operand<uint32_t>(opcode.layout.list_offset),
                        place != 0 ? machine.operand<uint16_t>(place) : size_t{0}};
        return sources.count > 0 && !sources[0] ? sources.without_first() : sources;
    }

    Value returned_value() const {
        if (has(OperandKind::Source))
            return source(0);
        return has(OperandKind::Constant) ? machine.operand<Value>(place_of(OperandKind::Constant)) : None;
    }

    Machine machine;
    const Opcode& opcode;
};

}  // namespace pycore
