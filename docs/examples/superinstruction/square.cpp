// A superinstruction: `x * x` on a local becomes one SQUARE, under any opcode set.
#include <pycore/opcode.h>
#include <pycore/overlay.h>
#include <pycore/pipeline.h>
#include <pycore/plugin.h>

using namespace pycore;

static Step square(Thread& thread, Value operand) {
    if (operand.is_small_float())
        return make_float(thread, operand.as_small_float() * operand.as_small_float());
    return resolve_binary(thread, BinaryOp::Multiply, false, operand, operand);
}
constexpr auto op_square = opcode<square>("SQUARE", "operand", "Multiplies a value by itself.");

static Result<void> emit_squares(Thread& thread, ir::Unit& unit) {
    for (ir::Block& block : unit.blocks) {
        auto& code = block.instructions;
        for (size_t at = 2; at < code.size(); ++at) {
            bool multiplies = code[at].op == ir::Op::Binary && code[at].a == uint32_t(BinaryOp::Multiply);
            bool reads_locals = code[at - 2].op == ir::Op::LoadLocal && code[at - 1].op == ir::Op::LoadLocal;
            if (multiplies && reads_locals && code[at - 2].a == code[at - 1].a) {
                code[at - 1] = {.op = ir::Op::Nop, .span = code[at - 1].span};
                code[at] = overlay_instruction(thread, op_square, code[at].span);
            }
        }
    }
    return {};
}
constexpr Pass pass{.name = "square", .rewrite_unit = emit_squares};

static Result<void> install(Registry& registry) {
    TRY(add_opcode(registry.thread, op_square));
    return registry.add(pass);
}
PYCORE_PLUGIN(.name = "square", .summary = "Squares a local in one instruction.", .install = install)
