#include "allocator.h"

#include <algorithm>

namespace pycore::jit::x64 {
namespace {

constexpr Id never = UINT16_MAX;

bool is_slot(Location location) { return location >= first_slot_location; }
bool is_float_register(Location location) { return location >= first_float_location && !is_slot(location); }
bool is_kept(Location location) { return std::ranges::find(kept_registers, location) != std::end(kept_registers); }

}  // namespace

void Allocator::each_operand(const Node& node, auto visit) const {
    for (Id id : {node.a, node.b, node.c}) {
        if (id)
            visit(id, true);
    }
    for (size_t position = 0; position < node.list_length; ++position)
        visit(trace_.list_of(node)[position], node.op != Op::Jump || !is_slot(trace_.target->locations[position]));
    if (has(node.op, Exits)) {
        for (Id id : trace_.exits[node.bits].values)
            visit(id, false);
    }
}

Allocator::Allocator(Assembler& assembler, const Trace& trace)
    : as_{assembler}, trace_{trace}, values_(trace.nodes.size()), next_call_(trace.nodes.size()) {
    find_lifetimes();
}

void Allocator::find_lifetimes() {
    Id call = never;
    for (Id at = static_cast<Id>(trace_.nodes.size() - 1); at > 0; --at) {
        const Node& node = trace_.nodes[at];
        next_call_[at] = call;
        if (!is_needed(at))
            continue;
        if (has(node.op, Clobbers))
            call = at;
        each_operand(node, [&](Id id, bool is_real) {
            Lifetime& value = values_[id];
            value.last_use = std::max(value.last_use, at);
            ++value.use_count;
            if (is_real) {
                value.last_real_use = std::max(value.last_real_use, at);
                uses_.push_back({at, value.next_use});
                value.next_use = static_cast<uint32_t>(uses_.size() - 1);
            }
        });
        for (size_t position = 0; node.op == Op::Jump && position < node.list_length; ++position)
            values_[trace_.list_of(node)[position]].wanted = trace_.target->locations[position];
    }
}

bool Allocator::holds_floats() const {
    return std::any_of(holders_ + first_float_location, holders_ + first_slot_location, [](Id id) { return id != 0; });
}

void Allocator::begin(Id id) {
    at_ = id;
    locked_ = 0;
}

void Allocator::end(Id id) {
    each_operand(trace_.nodes[id], [&](Id operand, bool) {
        if (values_[operand].last_use <= at_)
            free(operand);
    });
    if (values_[id].last_use == 0)
        free(id);
}

void Allocator::free(Id id) {
    for (Location* location : {&values_[id].in_register, &values_[id].in_slot}) {
        if (*location != nowhere && holders_[*location] == id)
            holders_[*location] = 0;
        *location = nowhere;
    }
}

Id Allocator::next_use(Id id) {
    uint32_t& next = values_[id].next_use;
    while (next != 0 && uses_[next].at < at_)
        next = uses_[next].next;
    return next != 0 ? uses_[next].at : never;
}

void Allocator::arrive(Id id, Location location) {
    (is_slot(location) ? values_[id].in_slot : values_[id].in_register) = location;
    holders_[location] = id;
}

void Allocator::spill(Id id) {
    Lifetime& value = values_[id];
    if (value.in_slot != nowhere)
        return;
    // From the top, since the lowest are where sites take their values.
    Location slot = std::size(holders_) - 1;
    while (slot > first_slot_location && holders_[slot])
        --slot;
    if (is_slot(value.wanted) && value.wanted != nowhere && !holders_[value.wanted])
        slot = value.wanted;
    has_overflowed_ |= holders_[slot] != 0;
    copy(slot, value.in_register);
    arrive(id, slot);
}

Location Allocator::take_register(Id id) {
    const Lifetime& value = values_[id];
    bool crosses_call = next_call_[at_] < value.last_use;
    Location best = nowhere;
    int best_score = -1;
    for (Location location : Backend::registers(has(trace_.nodes[id].op, Real))) {
        if (locked_ >> location & 1)
            continue;
        int score = holders_[location]
                        ? next_use(holders_[location])
                        : never + 1 + (is_kept(location) == crosses_call) + 2 * (location == value.wanted);
        if (score >= best_score) {
            best = location;
            best_score = score;
        }
    }
    if (Id evicted = holders_[best]) {
        spill(evicted);
        values_[evicted].in_register = nowhere;
    }
    locked_ |= uint32_t{1} << best;
    return best;
}

int Allocator::use(Id id) {
    Lifetime& value = values_[id];
    if (value.in_register == nowhere) {
        Location location = take_register(id);
        copy(location, value.in_slot);
        arrive(id, location);
    }
    locked_ |= uint32_t{1} << value.in_register;
    return value.in_register % first_float_location;
}

int Allocator::define(Id operand) {
    Location location = operand && values_[operand].last_use == at_ ? values_[operand].in_register : nowhere;
    if (location != nowhere && has(trace_.nodes[at_].op, Exits)) {
        const std::vector<Id>& needed = trace_.exits[trace_.nodes[at_].bits].values;
        if (std::ranges::find(needed, operand) != needed.end())
            location = nowhere;
    }
    if (location == nowhere)
        location = take_register(at_);
    arrive(at_, location);
    return location % first_float_location;
}

void Allocator::save_for_call() {
    for (Location location = 0; location < first_slot_location; ++location) {
        Id id = holders_[location];
        if (!id || is_kept(location) || values_[id].last_use <= at_)
            continue;
        auto* unused = std::ranges::find_if(kept_registers, [&](Location kept) { return !holders_[kept]; });
        if (is_float_register(location) || unused == std::end(kept_registers) || values_[id].last_real_use <= at_) {
            spill(id);
        } else {
            copy(*unused, location);
            holders_[location] = 0;
            arrive(id, *unused);
        }
    }
}

void Allocator::forget_lost_registers() {
    for (Location location = 0; location < first_slot_location; ++location) {
        if (holders_[location] && !is_kept(location))
            values_[std::exchange(holders_[location], 0)].in_register = nowhere;
    }
    locked_ = 0;
}

void Allocator::copy(Location to, Location from) {
    auto slot = [&](Location location) { return as_.qword[as_.rsp + (location - first_slot_location) * 8]; };
    auto real = [](Location location) { return Xmm{location - first_float_location}; };
    if (is_slot(to) && is_slot(from)) {
        as_.mov(as_.rcx, slot(from));
        as_.mov(slot(to), as_.rcx);
    } else if (is_slot(to)) {
        is_float_register(from) ? as_.movsd(slot(to), real(from)) : as_.mov(slot(to), Reg64{from});
    } else if (is_slot(from)) {
        is_float_register(to) ? as_.movsd(real(to), slot(from)) : as_.mov(Reg64{to}, slot(from));
    } else if (is_float_register(to)) {
        is_float_register(from) ? as_.movaps(real(to), real(from)) : as_.movq(real(to), Reg64{from});
    } else {
        is_float_register(from) ? as_.movq(Reg64{to}, real(from)) : as_.mov(Reg64{to}, Reg64{from});
    }
}

void Allocator::make(Location to, const Node& constant) {
    Reg64 word{to < first_float_location ? to : 0};
    if (constant.op == Op::CurrentThread)
        as_.mov(word, as_.r15);
    else if (constant.op == Op::Scratch)
        as_.lea(word, as_.ptr[as_.rsp + scratch_offset + constant.offset]);
    else
        as_.mov(word, constant.bits);
    if (to >= first_float_location)
        copy(to, 0);
}

void Allocator::move_all(std::vector<Move> moves) {
    struct Pending {
        Location to;
        Location from;
    };
    std::vector<Pending> pending;
    for (auto [to, value] : moves) {
        if (!is_remade(trace_.nodes[value].op) && to != location_of(value) && to != values_[value].in_slot)
            pending.push_back({to, location_of(value)});
    }
    while (!pending.empty()) {
        auto ready = std::ranges::find_if(pending, [&](const Pending& move) {
            return std::ranges::find(pending, move.to, &Pending::from) == pending.end();
        });
        if (ready != pending.end()) {
            copy(ready->to, ready->from);
            pending.erase(ready);
            continue;
        }
        // Only cycles are left.
        Location parked = pending.back().from;
        copy(0, parked);
        for (Pending& move : pending)
            move.from = move.from == parked ? 0 : move.from;
    }
    for (auto [to, value] : moves) {
        if (is_remade(trace_.nodes[value].op))
            make(to, trace_.nodes[value]);
    }
}

}  // namespace pycore::jit::x64
