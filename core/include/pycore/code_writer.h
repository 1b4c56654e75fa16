// The part of making a code object that is the same for every opcode set.
#pragma once

#include "pycore/ir.h"

namespace pycore {

class CodeWriter {
public:
    CodeWriter(Thread& thread, const ir::Unit& unit);
    ~CodeWriter();

    // Positions in co_consts and co_names, which are in order of first use. The unit keeps the names alive.
    Result<uint32_t> constant(Value value);
    uint32_t name(Value name);

    // Notes where the stored bytes in [start, end) came from. Calls are in order of `start`.
    // `handler_offset` is where the block's handler starts, if it has one.
    void place(uint32_t start, uint32_t end, Span span, const ir::Block& block, uint32_t handler_offset);

    Result<Ref<Code>> finish(std::string_view instructions, uint32_t temporary_count);

private:
    struct Tables;

    Thread& thread_;
    const ir::Unit& unit_;
    ir::ConstantPool constants_;
    std::unique_ptr<Tables> tables_;
    bool owes_docstring_;
};

}  // namespace pycore
