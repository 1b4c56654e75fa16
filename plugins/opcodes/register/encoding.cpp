#include "encoding.h"

#include <boost/container/small_vector.hpp>
#include <cstring>

namespace pycore::register_set {
namespace {

constexpr uint32_t wide = 0x8000;

bool is_list(OperandKind kind) { return kind == OperandKind::Sources || kind == OperandKind::Outs; }

void write_wide(uint16_t* units, uint32_t operand) {
    units[0] = wide | operand >> 16;
    units[1] = operand & 0xffff;
}

class UnitReader {
public:
    explicit UnitReader(std::string_view bytes) : bytes_{bytes} {}

    uint32_t offset() const { return offset_; }
    bool is_done() const { return offset_ >= bytes_.size(); }
    bool ran_over() const { return offset_ > bytes_.size(); }
    uint32_t operand() {
        uint32_t first = unit();
        return first < wide ? first : (first - wide) << 16 | unit();
    }

private:
    uint16_t unit() {
        uint16_t value = 0;
        if (offset_ + sizeof(value) <= bytes_.size())
            std::memcpy(&value, bytes_.data() + offset_, sizeof(value));
        offset_ += sizeof(value);
        return value;
    }

    std::string_view bytes_;
    uint32_t offset_ = 0;
};

}  // namespace

std::string encode(Thread& thread, const Listing& listing, const ir::Unit& unit, CodeWriter& writer) {
    std::span<const Opcode* const> table = opcodes(thread);
    std::vector<uint16_t> units;
    units.reserve(listing.instructions.size() * 2 + listing.operands.size());
    std::vector<uint32_t> offsets;
    offsets.reserve(listing.instructions.size() + 1);
    boost::container::small_vector<std::pair<size_t, uint32_t>, 32> jumps;
    auto write = [&](uint32_t operand) {
        units.push_back(operand);
        if (operand >= wide) {
            units.push_back(0);
            write_wide(&units.back() - 1, operand);
        }
    };
    for (const Instruction& instruction : listing.instructions) {
        offsets.push_back(units.size() * sizeof(uint16_t));
        write(instruction.opcode);
        const InstructionLayout& layout = table[instruction.opcode]->layout;
        const uint32_t* operand = listing.operands.data() + instruction.first_operand;
        for (OperandKind kind : std::span{layout.kinds, layout.count}) {
            if (kind == OperandKind::Target) {
                jumps.emplace_back(units.size(), *operand++);
                write(wide);
            } else if (kind != OperandKind::Cache) {
                for (uint32_t left = is_list(kind) ? *operand + 1 : 1; left > 0; --left)
                    write(*operand++);
            }
        }
    }
    offsets.push_back(units.size() * sizeof(uint16_t));
    for (auto [position, block] : jumps)
        write_wide(&units[position], offsets[listing.block_starts[block]]);

    for (size_t index = 0; index < listing.instructions.size(); ++index) {
        const Instruction& instruction = listing.instructions[index];
        const ir::Block& block = unit.blocks[instruction.block];
        uint32_t handler = block.handler == ir::no_block ? 0 : offsets[listing.block_starts[block.handler]];
        writer.place(offsets[index], offsets[index + 1], instruction.span, block, handler);
    }
    return {reinterpret_cast<const char*>(units.data()), offsets.back()};
}

Result<void> decode(Thread& thread, const Code& code, DecodedCode& decoded) {
    std::span<const Opcode* const> table = opcodes(thread);
    UnitReader reader{code.instructions->view()};
    // Each operand takes at least a unit, but for those of a last instruction that is cut short.
    decoded.operands.resize(code.instructions->length() / sizeof(uint16_t) + InstructionLayout::max_operands + 1);
    uint32_t* operands = decoded.operands.data();
    uint32_t count = 0;
    while (!reader.is_done()) {
        uint32_t offset = reader.offset();
        uint32_t number = reader.operand();
        if (number >= table.size())
            return thread.raise(Exc::ValueError, "malformed code object: an opcode is unknown");
        auto opcode = static_cast<uint16_t>(number);
        decoded.instructions.push_back({offset, opcode, opcode, count});
        const InstructionLayout& layout = table[number]->layout;
        for (OperandKind kind : std::span{layout.kinds, layout.count}) {
            if (kind == OperandKind::Cache)
                continue;
            uint32_t operand = operands[count++] = reader.operand();
            for (uint32_t left = is_list(kind) ? operand : 0; left > 0 && !reader.ran_over(); --left)
                operands[count++] = reader.operand();
        }
    }
    decoded.operands.resize(count);
    if (reader.ran_over())
        return thread.raise(Exc::ValueError, "malformed code object: its last instruction is cut short");
    return {};
}

}  // namespace pycore::register_set
