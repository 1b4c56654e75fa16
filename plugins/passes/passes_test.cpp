// Source in, IR out. Each test runs one pass on a function, and compares its instructions.
#include <sstream>

#include "pycore/ir_edit.h"
#include "pycore/pipeline.h"
#include "testing/fixture.h"

namespace pycore {
namespace {

class Passes : public InterpreterTest {
protected:
    // The body of `def f(a, b)`, with "; " between instructions and no line numbers.
    std::string after(const std::string& pass, const std::string& body) {
        constexpr size_t line_column = 8;
        configuration.variant.passes = {pass};
        Source source{.text = "def f(a, b):\n " + body + "\n", .filename = Str::from(thread(), "<test>")};
        Result<std::unique_ptr<ast::Tree>> tree = parse(thread(), std::move(source));
        Result<std::string> text = tree.ok() ? show_after(thread(), *tree.value(), {}, pass) : Raised{};
        if (text.failed())
            return take_error(thread()).message;
        std::istringstream lines{text.value().substr(text.value().find("Resume\n", text.value().find("unit f")))};
        std::string joined;
        std::string line;
        for (std::getline(lines, line); std::getline(lines, line);)
            joined += line.starts_with(' ') ? line.substr(line_column) + "; " : line + " ";
        return joined.substr(0, joined.size() - 2);
    }
};

TEST_F(Passes, FoldWorksOutConstants) {
    EXPECT_EQ(after("fold", "return -2 ** 3 + 1, 'ab'[0] * 2"), "LoadConst (-7, 'aa'); Return");
    EXPECT_EQ(after("fold", "return a in [1, 2]"), "LoadLocal a; LoadConst (1, 2); Contains; Return");
    EXPECT_EQ(after("fold", "return [1, 2, 3]"), "BuildList 0; LoadConst (1, 2, 3); ListExtend 1; Return");
}

TEST_F(Passes, FoldLeavesWhatFailsOrIsLarge) {
    EXPECT_EQ(after("fold", "return 1 / 0"), "LoadConst 1; LoadConst 0; Binary /; Return");
    EXPECT_EQ(after("fold", "return 2 ** 999"), "LoadConst 2; LoadConst 999; Binary **; Return");
    EXPECT_EQ(after("fold", "return 'x' * 9999"), "LoadConst 'x'; LoadConst 9999; Binary *; Return");
}

TEST_F(Passes, FoldDecidesBranches) { EXPECT_EQ(after("fold", "return 0 or a"), "Nop; Nop; LoadLocal a; b1: Return"); }

TEST_F(Passes, JumpThreadingCopiesShortExits) {
    EXPECT_EQ(after("jump-threading", "return 1 if a else 2"),
              "LoadLocal a; JumpIfFalse b1; LoadConst 1; Nop; Return; b1: LoadConst 2; b2: Return");
}

TEST_F(Passes, JumpThreadingMovesHandlersLast) {
    EXPECT_EQ(after("jump-threading", "return [b for b in a], a, b, a"),
              "BuildList 0; LoadLocal a; GetIter; b1: except b4 depth 0 ForIter b2; StoreLocal b; LoadLocal b; "
              "ListAppend 2; Jump b1; b2: ClearLocal b; Nop; b3: LoadLocal a; LoadLocal b; LoadLocal a; BuildTuple 4; "
              "Return; b4: ClearLocal b; Reraise");
}

TEST_F(Passes, DeadCodeKeepsOneInstructionOfEachLine) {
    EXPECT_EQ(after("dead-code", "pass; pass\n pass; return a"), "Nop; LoadLocal a; Return");
}

TEST_F(Passes, PeepholeSwapsWithoutATuple) {
    EXPECT_EQ(after("peephole", "a, b = b, a"),
              "LoadLocal b; LoadLocal a; Swap 2; StoreLocal a; StoreLocal b; LoadConst None; Return");
    EXPECT_EQ(after("peephole", "a, b = 1, 2"),
              "LoadConst 1; LoadConst 2; StoreLocal b; StoreLocal a; LoadConst None; Return");
}

TEST_F(Passes, PeepholeTestsForNoneInOneStep) {
    EXPECT_EQ(after("peephole", "if a is None: return not a is b\n raise"),
              "LoadLocal a; JumpIfNotNone b1; LoadLocal a; LoadLocal b; Is not; Return; b1: Raise 0");
}

TEST_F(Passes, VerifierRefusesMalformedUnits) {
    using ir::Op;
    auto complaint = [&](std::vector<ir::Instruction> instructions) -> std::string {
        ir::Unit unit;
        unit.blocks.push_back({.instructions = std::move(instructions)});
        if (ir::entry_depths(thread(), unit).ok())
            return "";
        std::string message = take_error(thread()).message;
        return message.substr(message.rfind(": ") + 2);
    };
    ir::Instruction load{.op = Op::LoadConst, .value = None};
    EXPECT_EQ(complaint({load, {.op = Op::Return}}), "");
    EXPECT_EQ(complaint({{.op = Op::Return}}), "the stack has too few values");
    EXPECT_EQ(complaint({load, load, {.op = Op::Return}}), "values are left on the stack");
    EXPECT_EQ(complaint({load}), "control passes to a block that does not exist");
    EXPECT_EQ(complaint({load, {.op = Op::Jump, .target = 0}}), "paths meet with different stack depths");
    EXPECT_EQ(complaint({{.op = Op::LoadLocal}}), "an operand is out of range or of the wrong type");
}

}  // namespace
}  // namespace pycore
