// An overlay that changes what + means: sums of ints stop at 255. It holds on constants and in hot loops.
#include <pycore/opcode.h>
#include <pycore/overlay.h>
#include <pycore/plugin.h>

using namespace pycore;

template <bool IsInPlace>
static Step saturating_add(Thread& thread, Value left, Value right) {
    // Lib needs the usual +, so only the program itself gets this one.
    if (left.is_small_int() && right.is_small_int() && thread.frame->globals().get_name(thread, "SATURATE"))
        return make_int(thread, std::min<int64_t>(left.as_small_int() + right.as_small_int(), 255));
    return resolve_binary(thread, BinaryOp::Add, IsInPlace, left, right);
}
constexpr auto op_add = opcode<saturating_add<false>>("SATURATING_ADD", "left, right", "Adds, up to 255.");
constexpr auto op_add_to = opcode<saturating_add<true>>("SATURATING_ADD_TO", "left, right", "The same for +=.");

static Result<void> install(Registry& registry) {
    TRY(replace_operation(registry.thread, ir::Op::Binary, uint32_t(BinaryOp::Add), op_add));
    return replace_operation(registry.thread, ir::Op::InPlace, uint32_t(BinaryOp::Add), op_add_to);
}
PYCORE_PLUGIN(.name = "saturate", .summary = "Makes + on ints stop at 255.", .install = install)
