// Disassembles the code of any opcode set, from the opcodes' declarations alone.
#include "pycore/intrinsics.h"
#include "pycore/operations.h"
#include "vm/linked_code.h"

namespace pycore {
namespace {

constexpr const char* operator_symbols[] = {"+",  "-",  "*",  "@", "/", "//", "%",
                                            "**", "<<", ">>", "&", "|", "^",  "classic /"};
constexpr const char* comparison_symbols[] = {"<", "<=", "==", "!=", ">", ">="};

std::string register_name(const Code& code, uint32_t number) {
    if (number < code.local_names->length())
        return (*code.local_names)[number].as<Str>().utf8();
    return "%" + std::to_string(number - code.local_count);
}

// A consumed source is marked with a trailing '!'.
std::string source_name(const Code& code, uint32_t source) {
    return register_name(code, source >> 1) + (source & 1 ? "!" : "");
}

Result<std::string> describe(Thread& thread, const Code& code, OperandKind kind, const uint32_t*& operand,
                             ListedInstruction& listed) {
    uint32_t value = *operand++;
    switch (kind) {
    case OperandKind::Source:
        return source_name(code, value);
    case OperandKind::Constant:
    case OperandKind::Name:
        listed.argument = value;
        listed.meaning = (kind == OperandKind::Name ? *code.names : *code.constants)[value];
        if (kind == OperandKind::Name)
            return listed.meaning.as<Str>().utf8();
        return TRY(repr(thread, listed.meaning))->utf8();
    case OperandKind::Immediate:
        if (listed.name == std::string_view{"INTRINSIC"} && value < intrinsics(thread).size())
            return intrinsics(thread)[value].name;
        return std::to_string(value);
    case OperandKind::Operator:
        return std::string{operator_symbols[value & 0xff]} + (value > 0xff ? "=" : "");
    case OperandKind::Comparison:
        return comparison_symbols[value];
    case OperandKind::Target:
        listed.jump_target = value;
        listed.meaning = Value::small_int(value);
        return "to " + std::to_string(value);
    case OperandKind::Sources:
    case OperandKind::Outs: {
        std::string list;
        for (uint32_t entry : std::span{operand, value}) {
            list += list.empty() ? "" : ", ";
            list += kind == OperandKind::Sources ? source_name(code, entry) : register_name(code, entry);
        }
        operand += value;
        return "(" + list + ")";
    }
    default:
        return register_name(code, value);
    }
}

}  // namespace

Result<std::vector<ListedInstruction>> list_instructions(Thread& thread, Code& code) {
    TRY(code.link(thread));
    DecodedCode decoded = TRY(decode(thread, code));
    std::vector<ListedInstruction> listing;
    for (const DecodedCode::Instruction& instruction : decoded.instructions) {
        if (!listing.empty() && listing.back().offset == instruction.offset)
            continue;
        ListedInstruction& listed = listing.emplace_back();
        listed.offset = instruction.offset;
        listed.number = instruction.stored_number;
        listed.name = active_opcodes(thread)->stored_name(thread, listed.number);
        const InstructionLayout& layout = opcodes(thread)[instruction.opcode]->layout;
        const uint32_t* operand = decoded.operands.data() + instruction.first_operand;
        const char* separator = "";
        for (OperandKind kind : std::span{layout.kinds, layout.count}) {
            if (kind == OperandKind::Cache)
                continue;
            listed.operands += std::exchange(separator, kind == OperandKind::Result ? " <- " : ", ");
            listed.operands += TRY(describe(thread, code, kind, operand, listed));
        }
        if (instruction.argument >= 0)
            listed.argument = instruction.argument;
        if (auto describe_stored = active_opcodes(thread)->describe)
            TRY(describe_stored(thread, code, listed));
    }
    return listing;
}

}  // namespace pycore
