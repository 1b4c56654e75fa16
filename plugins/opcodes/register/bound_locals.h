// Which locals are certain to be bound, so that reading them needs no check.
#pragma once

#include <boost/container/small_vector.hpp>

#include "pycore/ir.h"

namespace pycore::register_set {

class LocalSet {
public:
    LocalSet() = default;
    explicit LocalSet(size_t count) : words_(count / 64 + 1) {}

    bool has(size_t local) const { return (words_[local / 64] >> local % 64 & 1) != 0; }
    void add(size_t local) { words_[local / 64] |= uint64_t{1} << local % 64; }
    void remove(size_t local) { words_[local / 64] &= ~(uint64_t{1} << local % 64); }
    // Keeps what both have, and says whether that changed it. A set that was never reached takes the other's.
    bool meet(const LocalSet& other);
    // Applies what the instruction does, if it goes on to the next.
    void step(const ir::Instruction& instruction);

private:
    boost::container::small_vector<uint64_t, 1> words_;
};

// On entry to each reachable block.
std::vector<LocalSet> find_bound_locals(const ir::Unit& unit);

}  // namespace pycore::register_set
