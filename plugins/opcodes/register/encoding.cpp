#include "encoding.h"

#include <bit>
#include <boost/container/small_vector.hpp>
#include <memory>

#include "pycore/packed_numbers.h"

namespace pycore::register_set {
namespace {

bool is_list(OperandKind kind) { return kind == OperandKind::Sources || kind == OperandKind::Outs; }

}  // namespace

std::string encode(Thread& thread, const Listing& listing, const ir::Unit& unit, CodeWriter& writer) {
    std::span<const Opcode* const> table = opcodes(thread);
    size_t most_bytes = (listing.instructions.size() + listing.operands.size()) * max_packed_size;
    size_t target_size = std::min<size_t>(std::bit_width(most_bytes) / 7 + 1, max_packed_size);
    auto room = std::make_unique_for_overwrite<char[]>(most_bytes);
    NumberWriter bytes{room.get()};
    boost::container::small_vector<uint32_t, 256> offsets;
    offsets.reserve(listing.instructions.size() + 1);
    boost::container::small_vector<std::pair<size_t, uint32_t>, 32> jumps;
    for (const Instruction& instruction : listing.instructions) {
        offsets.push_back(bytes.written().size());
        bytes.write(instruction.opcode);
        const InstructionLayout& layout = table[instruction.opcode]->layout;
        const uint32_t* operand = listing.operands.data() + instruction.first_operand;
        for (OperandKind kind : std::span{layout.kinds, layout.count}) {
            if (kind == OperandKind::Target) {
                jumps.emplace_back(bytes.written().size(), *operand++);
                bytes.write_padded(0, target_size);
            } else if (kind != OperandKind::Cache) {
                for (uint32_t left = is_list(kind) ? *operand + 1 : 1; left > 0; --left)
                    bytes.write(*operand++);
            }
        }
        if (bytes.written().size() % 2 != 0)
            bytes.write(0);
    }
    offsets.push_back(bytes.written().size());
    for (auto [position, block] : jumps)
        NumberWriter{&room[position]}.write_padded(offsets[listing.block_starts[block]], target_size);

    for (size_t index = 0; index < listing.instructions.size(); ++index) {
        const Instruction& instruction = listing.instructions[index];
        const ir::Block& block = unit.blocks[instruction.block];
        uint32_t handler = block.handler == ir::no_block ? 0 : offsets[listing.block_starts[block.handler]];
        writer.place(offsets[index], offsets[index + 1], instruction.span, block, handler);
    }
    return std::string{bytes.written()};
}

Result<void> decode(Thread& thread, const Code& code, DecodedCode& decoded) {
    std::span<const Opcode* const> table = opcodes(thread);
    NumberReader reader{code.instructions->view()};
    // Each operand takes at least a byte, but for those of a last instruction that is cut short.
    decoded.operands.resize(code.instructions->length() + InstructionLayout::max_operands + 1);
    uint32_t* operands = decoded.operands.data();
    uint32_t count = 0;
    while (!reader.is_done()) {
        auto offset = static_cast<uint32_t>(reader.offset());
        uint32_t number = reader.read();
        if (number >= table.size())
            return thread.raise(Exc::ValueError, "malformed code object: an opcode is unknown");
        auto opcode = static_cast<uint16_t>(number);
        decoded.instructions.push_back({offset, opcode, opcode, count});
        const InstructionLayout& layout = table[number]->layout;
        for (OperandKind kind : std::span{layout.kinds, layout.count}) {
            if (kind == OperandKind::Cache)
                continue;
            uint32_t operand = operands[count++] = reader.read();
            for (uint32_t left = is_list(kind) ? operand : 0; left > 0 && !reader.ran_over(); --left)
                operands[count++] = reader.read();
        }
        reader.skip(reader.offset() % 2);
    }
    decoded.operands.resize(count);
    if (reader.ran_over())
        return thread.raise(Exc::ValueError, "malformed code object: its last instruction is cut short");
    return {};
}

}  // namespace pycore::register_set
