// Gives values their registers in one forward pass, as code is written. When none is free it takes that of the value
// whose next use is furthest off. A value that only exits still need has no next use, and so goes first.
#pragma once

#include "assembler.h"

namespace pycore::jit::x64 {

inline constexpr Location nowhere = UINT8_MAX;

class Allocator {
public:
    Allocator(Assembler& assembler, const Trace& trace);

    bool is_needed(Id id) const { return values_[id].last_use != 0 || has(trace_.nodes[id].op, Acts | Exits); }
    bool has_one_use(Id id, Id user) const { return values_[id].last_use == user && values_[id].use_count == 1; }
    Id last_use(Id id) const { return values_[id].last_use; }
    bool has_overflowed() const { return has_overflowed_; }
    bool holds_floats() const;

    void begin(Id id);
    void end(Id id);  // Frees what the node was the last to use.

    // Of a value that has a location, which a constant has not.
    Location location_of(Id id) const {
        return values_[id].in_register != nowhere ? values_[id].in_register : values_[id].in_slot;
    }
    int use(Id id);  // The number of a register that holds it, and that this node will not lose.
    void arrive(Id id, Location location);
    // A register for the node's result: that of `operand` if it can be spared, and otherwise none that the node uses.
    int define(Id operand = 0);

    // Saves what a call would lose. Until end(), those values can still be read where they were.
    void save_for_call();
    void forget_lost_registers();

    struct Move {
        Location to;
        Id value;
    };
    void move_all(std::vector<Move> moves);  // As if at once. It uses rax and, between slots, rcx.

private:
    struct Lifetime {
        Id last_use = 0;
        Id last_real_use = 0;
        uint16_t use_count = 0;
        uint32_t next_use = 0;  // In uses_.
        Location in_register = nowhere;
        Location in_slot = nowhere;
        Location wanted = nowhere;
    };
    struct Use {
        Id at;
        uint32_t next;
    };

    void find_lifetimes();
    void each_operand(const Node& node, auto visit) const;
    Id next_use(Id id);
    Location take_register(Id id);
    void spill(Id id);
    void free(Id id);
    void copy(Location to, Location from);
    void make(Location to, const Node& constant);

    Assembler& as_;
    const Trace& trace_;
    std::vector<Lifetime> values_;
    std::vector<Use> uses_{1};
    std::vector<Id> next_call_;
    Id holders_[first_slot_location + slot_count]{};
    uint32_t locked_ = 0;
    Id at_ = 0;
    bool has_overflowed_ = false;
};

// Needs no location, since it can be made again anywhere.
constexpr bool is_remade(Op op) {
    return op == Op::Constant || op == Op::FloatConstant || op == Op::CurrentThread || op == Op::Scratch;
}

}  // namespace pycore::jit::x64
