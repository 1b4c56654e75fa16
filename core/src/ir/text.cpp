// The IR as text: an instruction to a line, with its source line where that changes.
#include "pycore/intrinsics.h"
#include "pycore/ir_edit.h"
#include "pycore/opcode.h"
#include "pycore/operations.h"

namespace pycore::ir {
namespace {

constexpr const char* binary_symbols[] = {"+",  "-",  "*", "@", "/", "//",        "%",     "**",
                                          "<<", ">>", "&", "|", "^", "classic /", "divmod"};
constexpr const char* unary_symbols[] = {"-", "+", "~", "abs"};
constexpr const char* compare_symbols[] = {"<", "<=", "==", "!=", ">", ">="};

std::string symbol(std::span<const char* const> symbols, uint32_t number) {
    return number < symbols.size() ? symbols[number] : "?";
}

std::string label(BlockId block) { return "b" + std::to_string(block); }

std::string constant_text(Thread& thread, Value constant) {
    Result<Ref<Str>> text = repr(thread, constant);
    if (text.ok())
        return text.value()->utf8();
    thread.catch_exception(Exc::BaseException);
    return "<unprintable>";
}

std::string operands_text(Thread& thread, const Unit& unit, const Instruction& instruction) {
    uint32_t a = instruction.a;
    if (is_jump(instruction.op))
        return label(instruction.target);
    if (names_local(instruction.op))
        return a < unit.locals.size() ? unit.locals[a].name->utf8() : "?";
    switch (instruction.op) {
    case Op::LoadConst:
        return instruction.value ? constant_text(thread, instruction.value) : "?";
    case Op::Unary:
        return symbol(unary_symbols, a);
    case Op::Binary:
    case Op::InPlace:
        return symbol(binary_symbols, a);
    case Op::Compare:
        return symbol(compare_symbols, a);
    case Op::Is:
    case Op::Contains:
        return a ? "not" : "";
    case Op::Format:
        return (a ? std::string{'!', static_cast<char>(a)} : "") + (instruction.b ? ":" : "");
    case Op::UnpackStar:
        return std::to_string(a) + " " + std::to_string(instruction.b);
    case Op::MakeFunction:
        return (instruction.b < unit.children.size() ? unit.children[instruction.b]->header.name->utf8() : "?") +
               (a ? " " + std::to_string(a) : "");
    case Op::Intrinsic:
        return a < intrinsics(thread).size() ? intrinsics(thread)[a].name : "?";
    case Op::Overlay:
        return a < opcodes(thread).size() ? std::string{opcodes(thread)[a]->name.view()} : "?";
    case Op::Call:
    case Op::CallMethod:
        return std::to_string(a) + (instruction.value ? " " + constant_text(thread, instruction.value) : "");
    case Op::BuildTuple:
    case Op::BuildList:
    case Op::BuildSet:
    case Op::BuildDict:
    case Op::BuildString:
    case Op::Unpack:
    case Op::Raise:
        return std::to_string(a);
    default:
        if (instruction.value.is<Str>())
            return instruction.value.as<Str>().utf8();
        return a ? std::to_string(a) : "";
    }
}

void append_unit(Thread& thread, const Unit& unit, std::string& text) {
    constexpr size_t margin = 6;
    text += "unit " + unit.header.qualified_name->utf8() + "\n";
    for (size_t id = 0; id < unit.blocks.size(); ++id) {
        const Block& block = unit.blocks[id];
        text += label(static_cast<BlockId>(id)) + ":";
        if (block.handler != no_block)
            text += " except " + label(block.handler) + " depth " + std::to_string(block.handler_depth);
        text += "\n";
        int32_t line = -2;
        for (const Instruction& instruction : block.instructions) {
            std::string number;
            if (std::exchange(line, instruction.span.line) != instruction.span.line)
                number = line < 0 ? "-" : std::to_string(line);
            text.append(margin - std::min(margin, number.size()), ' ');
            text += number + "  " + name_of(instruction.op);
            if (std::string operands = operands_text(thread, unit, instruction); !operands.empty())
                text += " " + operands;
            text += "\n";
        }
    }
    for (const std::unique_ptr<Unit>& child : unit.children) {
        text += "\n";
        append_unit(thread, *child, text);
    }
}

}  // namespace

std::string to_text(Thread& thread, const Unit& unit) {
    std::string text;
    append_unit(thread, unit, text);
    return text;
}

}  // namespace pycore::ir
