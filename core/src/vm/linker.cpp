// Lays out decoded instructions in their running form, checking every operand on the way.
#include <algorithm>
#include <bit>
#include <cstring>

#include "pycore/tier.h"
#include "vm/verifier.h"

namespace pycore {
namespace {

// Looks at all the kinds at once, as the bytes of a word.
bool has_target_or_list(const InstructionLayout& layout) {
    constexpr uint64_t each_byte = ~uint64_t{0} / 0xff;
    auto marks_of = [kinds = std::bit_cast<uint64_t>(layout.kinds)](OperandKind kind) {
        uint64_t differences = kinds ^ each_byte * static_cast<uint8_t>(kind);
        return (differences - each_byte) & ~differences & each_byte * 0x80;
    };
    return (marks_of(OperandKind::Target) | marks_of(OperandKind::Sources) | marks_of(OperandKind::Outs)) != 0;
}

// Passed on from one code object to the next, since an import links hundreds.
struct Workspace {
    static constexpr Index largest_kept_code = 16384;

    DecodedCode decoded;
    std::vector<uint8_t> is_target;
    std::vector<uint32_t> sizes;
};

class Linker {
public:
    Linker(Thread& thread, Code& code, Workspace& space)
        : thread_{thread}, code_{code}, decoded_{space.decoded}, table_{OpcodeTable::of(thread)},
          is_target_{space.is_target}, sizes_{space.sizes} {}

    Result<std::unique_ptr<LinkedCode>> link() {
        size_t count = decoded_.instructions.size();
        if (count == 0 || !(opcode_of(count - 1).traits & EndsFlow))
            return malformed("it runs off its end");
        linked_->instructions.resize(count);
        is_target_.assign(count + 1, false);
        sizes_.resize(count);
        for (size_t index = 0; index < count; ++index)
            TRY(measure(index));
        std::vector<HandlerRange> ranges = code_.handler_ranges();
        for (const HandlerRange& range : ranges)
            is_target_[TRY(index_of(range.target))] = true;

        size_t size = place_instructions();
        if (size > INT32_MAX)
            return thread_.raise(Exc::MemoryError, "code object is too large to run");
        linked_->words = std::make_unique<uint64_t[]>(size / sizeof(uint64_t));
        for (size_t index = 0; index < count; ++index) {
            if (sizes_[index] != 0)
                TRY(write(index));
        }
        for (const HandlerRange& range : ranges) {
            if (range.depth >= code_.temporary_count)
                return malformed("a handler's depth is out of range");
            auto position = [&](uint32_t offset) {
                size_t index = first_at_or_after(offset);
                return index == count ? static_cast<uint32_t>(size) : linked_->instructions[index].position;
            };
            linked_->handlers.push_back(
                {position(range.start), position(range.end), position(range.target), range.depth});
        }
        return std::move(linked_);
    }

private:
    Raised malformed(const char* why) { return thread_.raise(Exc::ValueError, "malformed code object: {}", why); }
    const Opcode& opcode_of(size_t index) const { return *table_.opcodes[decoded_.instructions[index].opcode]; }
    const uint32_t* operands_of(size_t index) const {
        return decoded_.operands.data() + decoded_.instructions[index].first_operand;
    }

    bool is_gate(const LinkedInstruction& instruction) const {
        return table_.has_gates && !table_.loop && (instruction.is_safe_point || (instruction.traits & StartsBody));
    }

    // A prologue that is not stored shares offset 0 with the first instruction, and no jump or range includes it.
    size_t first_at_or_after(uint32_t offset) const {
        for (size_t index = 1; offset == 0 && index < sizes_.size() && decoded_.instructions[index].offset == 0;
             ++index) {
            if (opcode_of(index - 1).traits & StartsBody)
                return index;
        }
        auto found = std::ranges::lower_bound(decoded_.instructions, offset, {}, &DecodedCode::Instruction::offset);
        return found - decoded_.instructions.begin();
    }
    Result<size_t> index_of(uint32_t offset) {
        size_t index = first_at_or_after(offset);
        if (index == decoded_.instructions.size() || decoded_.instructions[index].offset != offset)
            return malformed("a jump leads to no instruction");
        return index;
    }

    Result<void> measure(size_t index) {
        const InstructionLayout& layout = opcode_of(index).layout;
        if (!has_target_or_list(layout)) {
            sizes_[index] = layout.size(0);
            return {};
        }
        const uint32_t* operand = operands_of(index);
        size_t list_length = 0;
        for (OperandKind kind : std::span{layout.kinds, layout.count}) {
            if (kind == OperandKind::Target) {
                size_t target = TRY(index_of(*operand));
                is_target_[target] = true;
                linked_->instructions[index].is_safe_point = target <= index;
            } else if (kind == OperandKind::Sources || kind == OperandKind::Outs) {
                list_length = *operand;
                operand += list_length;
            }
            operand += kind != OperandKind::Cache;
        }
        if (list_length > UINT16_MAX)
            return malformed("an instruction has too many operands");
        sizes_[index] = layout.size(list_length);
        return {};
    }

    size_t place_instructions() {
        size_t position = 0;
        bool body_has_started = false;
        bool is_at_body_start = false;
        for (size_t index = 0; index < sizes_.size(); ++index) {
            LinkedInstruction& instruction = linked_->instructions[index];
            instruction = {.position = static_cast<uint32_t>(position),
                           .offset = decoded_.instructions[index].offset,
                           .form = decoded_.instructions[index].opcode,
                           .traits = opcode_of(index).traits,
                           .is_safe_point = instruction.is_safe_point};
            if ((instruction.traits & StartsBody) && !body_has_started) {
                linked_->body_start = index;
                body_has_started = is_at_body_start = true;
            }
            // Tracers take a marker to have run with the next instruction, so no jump may come between.
            if ((instruction.traits & IsMarker) && !is_target_[index + 1] && !is_gate(instruction))
                sizes_[index] = 0;
            else
                instruction.is_safe_point |= std::exchange(is_at_body_start, false);
            position += sizes_[index];
        }
        return position;
    }

    Result<uint16_t> checked_register(uint32_t number) {
        if (number >= code_.register_count)
            return malformed("a register is out of range");
        return static_cast<uint16_t>(number);
    }
    Result<Value> checked_item(const Tuple& items, uint32_t position) {
        if (position >= items.length())
            return malformed("a constant or name is out of range");
        return items[position];
    }

    Result<void> write(size_t index) {
        uint16_t number = decoded_.instructions[index].opcode;
        const InstructionLayout& layout = opcode_of(index).layout;
        uint32_t position = linked_->instructions[index].position;
        Machine at{thread_, nullptr, linked_->start() + position};
        at.header() = {table_.first_numbers[number], 0, first_countdown};
        if (is_gate(linked_->instructions[index]))
            set_gate(thread_, at.pc, table_.gate_countdown);

        const uint32_t* operand = operands_of(index);
        unsigned sources = 0;
        for (size_t which = 0, count = layout.count; which < count; ++which) {
            size_t offset = layout.offsets[which];
            OperandKind kind = layout.kinds[which];
            if (kind == OperandKind::Cache)
                continue;
            uint32_t value = *operand++;
            switch (kind) {
            case OperandKind::Source:
                at.header().consumed |= (value & 1) << sources++;
                value >>= 1;
                [[fallthrough]];
            case OperandKind::Result:
            case OperandKind::Slot:
            case OperandKind::Out:
                at.operand<uint16_t>(offset) = TRY(checked_register(value));
                break;
            case OperandKind::Constant:
                at.operand<Value>(offset) = TRY(checked_item(*code_.constants, value));
                break;
            case OperandKind::Name:
                at.operand<Value>(offset) = TRY(checked_item(*code_.names, value));
                break;
            case OperandKind::Immediate:
                at.operand<uint32_t>(offset) = value;
                break;
            case OperandKind::Operator:
                if ((value & 0xff) >= static_cast<uint32_t>(BinaryOp::DivMod))
                    return malformed("an operator is unknown");
                at.operand<Operator>(offset) = {static_cast<BinaryOp>(value & 0xff), value > 0xff};
                break;
            case OperandKind::Comparison:
                if (value > static_cast<uint32_t>(CompareOp::GreaterEqual))
                    return malformed("an operator is unknown");
                at.operand<CompareOp>(offset) = static_cast<CompareOp>(value);
                break;
            case OperandKind::Sources:
            case OperandKind::Outs:
                at.operand<uint16_t>(offset) = value;
                for (size_t item = 0; item < value; ++item, ++operand) {
                    TRY(checked_register(kind == OperandKind::Sources ? *operand >> 1 : *operand));
                    at.operand<uint32_t>(layout.list_offset + item * sizeof(uint32_t)) = *operand;
                }
                break;
            case OperandKind::Target:
                at.operand<uint32_t>(offset) = linked_->instructions[first_at_or_after(value)].position - position;
                break;
            case OperandKind::Context:
            case OperandKind::Cache:
                break;
            }
        }
        return {};
    }

    Thread& thread_;
    Code& code_;
    const DecodedCode& decoded_;
    const OpcodeTable& table_;
    std::unique_ptr<LinkedCode> linked_ = std::make_unique<LinkedCode>();
    std::vector<uint8_t>& is_target_;
    std::vector<uint32_t>& sizes_;
};

Result<void> decode_into(Thread& thread, const Code& code, DecodedCode& decoded) {
    const OpcodeSet* set = active_opcodes(thread);
    if (!set)
        return thread.raise(Exc::SystemError, "no opcode set is loaded");
    decoded.instructions.clear();
    decoded.operands.clear();
    decoded.instructions.reserve(code.instructions->length() / 4);
    decoded.operands.reserve(code.instructions->length() / 2);
    return set->decode(thread, code, decoded);
}

}  // namespace

Result<DecodedCode> decode(Thread& thread, const Code& code) {
    DecodedCode decoded;
    TRY(decode_into(thread, code, decoded));
    return decoded;
}

Result<void> Code::link(Thread& thread) {
    if (linked)
        return {};
    TRY(unpack(thread));
    Workspace space = std::move(thread.state<Workspace>());
    TRY(decode_into(thread, *this, space.decoded));
    std::unique_ptr<LinkedCode> running = TRY(Linker{thread, *this, space}.link());
    TRY(verify(thread, *this, space.decoded, *running));
    if (instructions->length() <= Workspace::largest_kept_code)
        thread.state<Workspace>() = std::move(space);
    linked = running.release();
    entry = linked->start();
    if (has(Optimized) && !has(TakesRest) && !has(TakesKeywords) && keyword_only_count == 0)
        plain_argument_count = argument_count;
    return {};
}

size_t LinkedCode::index_at(const std::byte* pc) const {
    auto position = static_cast<uint32_t>(pc - start());
    return std::ranges::upper_bound(instructions, position, {}, &LinkedInstruction::position) - instructions.begin() -
           1;
}

const LinkedHandler* LinkedCode::handler_at(const std::byte* pc) const {
    auto position = static_cast<uint32_t>(pc - start());
    auto found = std::ranges::upper_bound(handlers, position, {}, &LinkedHandler::end);
    return found != handlers.end() && found->start <= position ? &*found : nullptr;
}

int LinkedCode::line_of(const Code& code, size_t index) {
    if (lines.empty()) {
        std::vector<PositionRun> runs = code.position_runs();
        auto run = runs.begin();
        lines.reserve(instructions.size());
        for (const LinkedInstruction& instruction : instructions) {
            while (run != runs.end() && run->end <= instruction.offset)
                ++run;
            lines.push_back(run == runs.end() ? -1 : run->span.line);
        }
        // A prologue that is not stored has an empty run of its own.
        if (!runs.empty() && runs.front().end == 0)
            lines[body_start] = runs.front().span.line;
    }
    return lines[index];
}

}  // namespace pycore
