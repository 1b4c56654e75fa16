#include "pycore/code_writer.h"

namespace pycore {

CodeWriter::CodeWriter(Thread& thread, const ir::Unit& unit)
    : thread_{thread}, unit_{unit}, constants_{thread}, owes_docstring_{!unit.docstring.is_empty()} {}

Result<uint32_t> CodeWriter::constant(Value value) {
    if (std::exchange(owes_docstring_, false))
        TRY(constants_.add(unit_.docstring));
    return constants_.add(value);
}

uint32_t CodeWriter::name(Value name) {
    auto [found, is_new] = name_numbers_.try_emplace(name.bits(), names_.size());
    if (is_new)
        names_.push_back(name);
    return found->second;
}

void CodeWriter::place(uint32_t start, uint32_t end, Span span, const ir::Block& block, uint32_t handler_offset) {
    if (runs_.empty() || runs_.back().span != span || runs_.back().end == 0)
        runs_.push_back({start, end, span});
    runs_.back().end = end;
    if (block.handler == ir::no_block)
        return;
    if (handlers_.empty() || handlers_.back().end != start || handlers_.back().target != handler_offset)
        handlers_.push_back({start, end, handler_offset, block.handler_depth});
    handlers_.back().end = end;
}

Result<Ref<Code>> CodeWriter::finish(std::string_view instructions, uint32_t temporary_count) {
    if (owes_docstring_)
        TRY(constant(unit_.docstring));
    auto local_count = static_cast<Index>(unit_.locals.size());
    CodeParts parts = unit_.header;
    parts.instructions = TRY(Bytes::from(thread_, instructions));
    parts.temporary_count = temporary_count;
    parts.constants = TRY(constants_.finish());
    parts.names = TRY(Tuple::from(thread_, names_));
    parts.positions = TRY(encode_positions(thread_, runs_, parts.first_line));
    parts.handlers = TRY(encode_handlers(thread_, handlers_));
    parts.local_names = TRY(Tuple::with_length(thread_, local_count));
    parts.local_kinds = TRY(Bytes::uninitialized(thread_, local_count));
    for (Index slot = 0; slot < local_count; ++slot) {
        parts.local_names->items()[slot] = unit_.locals[slot].name;
        parts.local_kinds->data()[slot] = static_cast<char>(unit_.locals[slot].kind);
    }
    return Code::create(thread_, std::move(parts));
}

}  // namespace pycore
