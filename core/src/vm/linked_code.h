// The running form of a code object, and the way back from it to the stored form.
#pragma once

#include "vm/opcode_table.h"

namespace pycore {

namespace monitoring {
struct CodeMonitors;
}

struct LinkedInstruction {
    uint32_t position = 0;  // In the running form. A marker that was left out has that of the next instruction.
    uint32_t offset = 0;    // In the stored form.
    uint16_t form = 0;      // What it runs as, apart from any fusion.
    uint8_t choices = 0;    // How often a form was chosen.
    uint8_t traits = 0;
    bool is_safe_point = false;
};

struct LinkedHandler {
    uint32_t start;  // Positions in the running form.
    uint32_t end;
    uint32_t target;
    uint32_t depth;
};

struct LinkedCode {
    std::byte* start() const { return reinterpret_cast<std::byte*>(words.get()); }
    size_t index_at(const std::byte* pc) const;
    const LinkedHandler* handler_at(const std::byte* pc) const;
    int line_of(const Code& code, size_t index);

    std::unique_ptr<uint64_t[]> words;
    std::vector<LinkedInstruction> instructions;
    std::vector<LinkedHandler> handlers;
    std::vector<int32_t> lines;  // Of each instruction, once one has been asked for.
    size_t body_start = 0;       // The first instruction that starts the body.
    std::shared_ptr<monitoring::CodeMonitors> monitors;
};

// While a tracer is told of a marker that the linker left out, the frame is at that marker.
size_t current_index(const Frame& frame);

// Decodes with the active set.
Result<DecodedCode> decode(Thread& thread, const Code& code);

// Misses, counting each run of a waiting instruction as one, before a form is chosen.
inline constexpr uint8_t first_countdown = 8;

}  // namespace pycore
