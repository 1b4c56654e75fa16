// The running form of a code object, as the JIT reads it.
#pragma once

#include <bitset>

#include "pycore/tier.h"

namespace pycore::jit {

struct Source {
    uint16_t number;
    bool is_consumed;
};

// The operands of one instruction, whatever its opcode.
class Instruction {
public:
    Instruction() = default;
    Instruction(std::byte* pc, const Opcode& opcode) : pc_{pc}, opcode_{&opcode} {}

    std::byte* pc() const { return pc_; }
    std::byte* next() const { return pc_ + opcode_->layout.size(list_length()); }
    const Opcode& opcode() const { return *opcode_; }
    bool has(OperandKind kind) const { return find(kind, 0) >= 0; }

    uint16_t result() const { return read<uint16_t>(OperandKind::Result); }
    Source source(int which = 0) const;
    uint16_t slot(int which = 0) const { return read<uint16_t>(OperandKind::Slot, which); }
    uint16_t out(int which = 0) const { return read<uint16_t>(OperandKind::Out, which); }
    Value constant() const { return read<Value>(OperandKind::Constant); }
    Str& name() const { return *read<Str*>(OperandKind::Name); }
    uint32_t immediate() const { return read<uint32_t>(OperandKind::Immediate); }
    Operator binary_operator() const { return read<Operator>(OperandKind::Operator); }
    CompareOp comparison() const { return read<CompareOp>(OperandKind::Comparison); }
    std::byte* target() const { return pc_ + read<int32_t>(OperandKind::Target); }
    size_t list_length() const;
    Source listed_source(size_t position) const;
    uint16_t listed_out(size_t position) const { return static_cast<uint16_t>(entry(position)); }

    // Calls `visit(kind, register, is_consumed)` for each, with lists spread out as Source and Out.
    void each_register(auto visit) const {
        int sources = 0;
        for (size_t position = 0; position < opcode_->layout.count; ++position) {
            OperandKind kind = opcode_->layout.kinds[position];
            if (kind == OperandKind::Source) {
                Source each = source(sources++);
                visit(kind, each.number, each.is_consumed);
            } else if (kind == OperandKind::Result || kind == OperandKind::Slot || kind == OperandKind::Out) {
                visit(kind, *reinterpret_cast<uint16_t*>(pc_ + opcode_->layout.offsets[position]), false);
            } else if (kind == OperandKind::Sources) {
                for (size_t item = 0; item < list_length(); ++item)
                    visit(OperandKind::Source, listed_source(item).number, listed_source(item).is_consumed);
            } else if (kind == OperandKind::Outs) {
                for (size_t item = 0; item < list_length(); ++item)
                    visit(OperandKind::Out, listed_out(item), false);
            }
        }
    }

private:
    int find(OperandKind kind, int which) const;
    uint32_t entry(size_t position) const {
        return reinterpret_cast<const uint32_t*>(pc_ + opcode_->layout.list_offset)[position];
    }
    template <class T>
    T read(OperandKind kind, int which = 0) const {
        return *reinterpret_cast<const T*>(pc_ + opcode_->layout.offsets[find(kind, which)]);
    }

    std::byte* pc_ = nullptr;
    const Opcode* opcode_ = nullptr;
};

class Bytecode {
public:
    // Registers past this many are taken to be always in use.
    static constexpr size_t tracked_registers = 128;
    using Registers = std::bitset<tracked_registers>;

    struct Point {
        bool may_hold(size_t number) const { return number >= tracked_registers || occupied[number]; }
        bool is_read_later(size_t number) const { return number >= tracked_registers || read_later[number]; }

        Instruction instruction;
        uint16_t opcode = 0;
        bool is_loop_header = false;
        uint8_t predecessors = 0;
        Registers occupied;    // Temporaries that may be live here.
        Registers read_later;  // Ignores exceptions and frame objects, so it only guides choices.
    };

    Bytecode(Thread& thread, Code& code);
    const Point& at(const std::byte* pc) const { return points_[index_of(pc)]; }
    size_t length() const { return points_.size(); }
    bool has_loop() const { return has_loop_; }
    // Whether no local but the parameters and cells can be bound yet.
    bool is_fresh_at(const std::byte* pc) const { return pc <= body_start_; }
    bool assigns_global(const Str& name) const;

private:
    size_t index_of(const std::byte* pc) const;
    void each_successor(size_t index, auto visit) const;
    void find_occupied(const Code& code, const RunningForm& form);
    void find_reads();

    std::vector<Point> points_;
    std::vector<const Str*> assigned_globals_;
    const std::byte* body_start_;
    bool has_loop_ = false;
};

}  // namespace pycore::jit
