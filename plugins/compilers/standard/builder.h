// Builds the blocks of one unit, keeping count of the stack's depth.
#pragma once

#include <boost/container/small_vector.hpp>

#include "pycore/core_intrinsics.h"
#include "pycore/ir_edit.h"

namespace pycore::compiler {

using ir::Op;

// An instruction with no line takes that of whatever ran before it, and gives no line event.
inline constexpr Span no_line{};

enum class Label : int32_t { None = -1 };

struct Handler {
    Label label = Label::None;
    uint32_t depth = 0;
};

class Builder {
public:
    Builder() { unit_->blocks.emplace_back(); }

    ir::Unit& unit() const { return *unit_; }

    void emit(Span span, Op op, uint32_t a = 0, uint32_t b = 0) { add({.op = op, .a = a, .b = b, .span = span}); }
    void emit_with(Span span, Op op, Value value, uint32_t a = 0) {
        add({.op = op, .a = a, .value = value, .span = span});
    }
    void constant(Span span, Value value) { emit_with(span, Op::LoadConst, value); }
    void intrinsic(Span span, CoreIntrinsic which);
    void jump(Span span, Op op, Label target);
    void pop_to(Span span, uint32_t new_depth);

    // A place in the current block. move_to_line() puts what has been added to that block since on the span's line.
    using Mark = size_t;
    Mark mark() const { return unit_->blocks.back().instructions.size(); }
    void move_to_line(Mark start, Span span);

    Label new_label();
    void bind(Label label);

    Handler handler() const { return handler_; }
    void set_handler(Handler handler);
    // Exceptions now go to a new label, with the stack cut to `kept` values.
    Handler open_handler(uint32_t kept);

    // Slots are put in their final order by finish().
    uint32_t add_local(Str& name, uint8_t kind);

    // Resolves labels, gives lines to instructions that lack them, and puts the prologue in front.
    std::unique_ptr<ir::Unit> finish(size_t parameter_count);

    uint32_t depth = 0;
    int32_t line_reached = -1;  // If it is set, it is the line of every instruction that has one.

private:
    struct LabelState {
        ir::BlockId block = ir::no_block;
        int64_t depth = -1;
    };

    LabelState& state_of(Label label) { return labels_[static_cast<size_t>(label)]; }
    void add(ir::Instruction instruction);
    void start_block();
    void order_locals(size_t parameter_count);
    void add_prologue();

    std::unique_ptr<ir::Unit> unit_ = std::make_unique<ir::Unit>();
    // Until finish(), targets and handlers are positions in this.
    boost::container::small_vector<LabelState, 16> labels_;
    Handler handler_;
};

void settle_lines(ir::Unit& unit);

}  // namespace pycore::compiler
