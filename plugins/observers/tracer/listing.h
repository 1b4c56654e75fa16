// What the tracer knows of a code object, worked out from the opcodes' declarations alone.
#pragma once

#include <unordered_map>

#include "pycore/frame.h"

namespace pycore::tracer {

struct Instruction {
    uint32_t offset = 0;
    int line = -1;
    std::string name;
    std::string operands;
    uint64_t live = 0;  // Of the first 64 temporaries, those that are still to be read.
};

struct Listing {
    const Instruction& at(int offset) const;

    Ref<Code> code;
    size_t number = 0;  // In the order in which they were first seen.
    std::vector<Instruction> instructions;
};

class Listings {
public:
    Result<const Listing*> of(Thread& thread, Code& code);
    // Empty if the file cannot be read.
    const std::vector<std::string>& source_of(Thread& thread, const Code& code);
    const std::vector<const Listing*>& all() const { return in_order_; }

private:
    std::unordered_map<const Code*, Listing> listings_;
    std::vector<const Listing*> in_order_;
    std::unordered_map<std::string, std::vector<std::string>> sources_;
};

}  // namespace pycore::tracer
