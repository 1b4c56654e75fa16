#include "bytecode.h"

#include <algorithm>

namespace pycore::jit {

int Instruction::find(OperandKind kind, int which) const {
    for (int position = 0; position < opcode_->layout.count; ++position) {
        if (opcode_->layout.kinds[position] == kind && which-- == 0)
            return position;
    }
    return -1;
}

Source Instruction::source(int which) const {
    bool is_consumed = reinterpret_cast<const InstructionHeader*>(pc_)->consumed >> which & 1;
    return {read<uint16_t>(OperandKind::Source, which), is_consumed};
}

size_t Instruction::list_length() const {
    if (has(OperandKind::Sources))
        return read<uint16_t>(OperandKind::Sources);
    return has(OperandKind::Outs) ? read<uint16_t>(OperandKind::Outs) : 0;
}

Source Instruction::listed_source(size_t position) const {
    return {static_cast<uint16_t>(entry(position) >> 1), (entry(position) & 1) != 0};
}

void Bytecode::each_successor(size_t index, auto visit) const {
    const Instruction& instruction = points_[index].instruction;
    if (!(instruction.opcode().traits & EndsFlow))
        visit(index + 1, false);
    if (instruction.has(OperandKind::Target))
        visit(index_of(instruction.target()), true);
}

Bytecode::Bytecode(Thread& thread, Code& code) : body_start_{code.entry} {
    RunningForm form = running_form(thread, code);
    std::span<const Opcode* const> declared = opcodes(thread);
    points_.reserve(form.instructions.size());
    for (auto [pc, opcode] : form.instructions)
        points_.push_back({.instruction = {pc, *declared[opcode]}, .opcode = opcode});

    for (size_t index = 0; index < points_.size(); ++index) {
        each_successor(index, [&](size_t successor, bool) {
            points_[successor].predecessors += points_[successor].predecessors < UINT8_MAX;
            if (successor <= index)
                points_[successor].is_loop_header = has_loop_ = true;
        });
        const Instruction& instruction = points_[index].instruction;
        if (std::string_view name = instruction.opcode().name.view(); name == "STORE_GLOBAL" || name == "STORE_NAME")
            assigned_globals_.push_back(&instruction.name());
    }
    for (const Point& point : points_) {
        std::string_view name = point.instruction.opcode().name.view();
        if (point.is_loop_header) {
            body_start_ = point.instruction.pc() - 1;
            break;
        }
        body_start_ = point.instruction.pc();
        if (name != "MAKE_CELL" && name != "COPY_FREE_VARS")
            break;
    }
    find_occupied(code, form);
    find_reads();
}

size_t Bytecode::index_of(const std::byte* pc) const {
    return std::ranges::lower_bound(points_, pc, {}, [](const Point& point) { return point.instruction.pc(); }) -
           points_.begin();
}

bool Bytecode::assigns_global(const Str& name) const {
    return std::ranges::find(assigned_globals_, &name) != assigned_globals_.end();
}

void Bytecode::find_occupied(const Code& code, const RunningForm& form) {
    for (auto [pc, depth] : form.catchers)
        points_[index_of(pc)].occupied |= ~(~Registers{} << (code.local_count + depth + 1));
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (size_t index = 0; index < points_.size(); ++index) {
            const Instruction& instruction = points_[index].instruction;
            Registers after = points_[index].occupied;
            Registers written;
            instruction.each_register([&](OperandKind kind, size_t number, bool is_consumed) {
                if (number < tracked_registers && kind != OperandKind::Source)
                    written.set(number);
                else if (number < tracked_registers && is_consumed)
                    after.reset(number);
            });
            each_successor(index, [&](size_t successor, bool) {
                Registers merged = points_[successor].occupied | after | written;
                has_changed |= successor <= index && merged != points_[successor].occupied;
                points_[successor].occupied = merged;
            });
        }
    }
}

void Bytecode::find_reads() {
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (size_t index = points_.size(); index-- > 0;) {
            Registers after, read, written;
            each_successor(index, [&](size_t successor, bool) { after |= points_[successor].read_later; });
            points_[index].instruction.each_register([&](OperandKind kind, size_t number, bool) {
                if (number < tracked_registers)
                    (kind == OperandKind::Source || kind == OperandKind::Slot ? read : written).set(number);
            });
            Registers before = (after & ~written) | read;
            has_changed |= points_[index].is_loop_header && before != points_[index].read_later;
            points_[index].read_later = before;
        }
    }
}

}  // namespace pycore::jit
