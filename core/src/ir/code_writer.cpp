#include "pycore/code_writer.h"

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "pycore/ir_edit.h"

namespace pycore {

struct CodeWriter::Tables {
    boost::container::small_vector<Value, 16> names;
    boost::unordered_flat_map<uint64_t, uint32_t> name_numbers;
    std::vector<PositionRun> runs;
    std::vector<HandlerRange> handlers;
};

CodeWriter::CodeWriter(Thread& thread, const ir::Unit& unit)
    : thread_{thread}, unit_{unit}, constants_{thread}, tables_{new Tables},
      owes_docstring_{!unit.docstring.is_empty()} {
    tables_->runs.reserve(ir::count_instructions(unit));
}

CodeWriter::~CodeWriter() = default;

Result<uint32_t> CodeWriter::constant(Value value) {
    if (std::exchange(owes_docstring_, false))
        TRY(constants_.add(unit_.docstring));
    return constants_.add(value);
}

uint32_t CodeWriter::name(Value name) {
    auto [found, is_new] = tables_->name_numbers.try_emplace(name.bits(), tables_->names.size());
    if (is_new)
        tables_->names.push_back(name);
    return found->second;
}

void CodeWriter::place(uint32_t start, uint32_t end, Span span, const ir::Block& block, uint32_t handler_offset) {
    std::vector<PositionRun>& runs = tables_->runs;
    std::vector<HandlerRange>& handlers = tables_->handlers;
    if (runs.empty() || runs.back().span != span || runs.back().end == 0)
        runs.push_back({start, end, span});
    runs.back().end = end;
    if (block.handler == ir::no_block)
        return;
    if (handlers.empty() || handlers.back().end != start || handlers.back().target != handler_offset)
        handlers.push_back({start, end, handler_offset, block.handler_depth});
    handlers.back().end = end;
}

Result<Ref<Code>> CodeWriter::finish(std::string_view instructions, uint32_t temporary_count) {
    if (owes_docstring_)
        TRY(constant(unit_.docstring));
    auto local_count = static_cast<Index>(unit_.locals.size());
    CodeParts parts = unit_.header;
    parts.instructions = TRY(Bytes::from(thread_, instructions));
    parts.temporary_count = temporary_count;
    parts.constants = TRY(constants_.finish());
    parts.names = TRY(Tuple::from(thread_, {tables_->names.data(), tables_->names.size()}));
    parts.positions = TRY(encode_positions(thread_, tables_->runs, parts.first_line));
    parts.handlers = TRY(encode_handlers(thread_, tables_->handlers));
    parts.local_names = TRY(Tuple::with_length(thread_, local_count));
    parts.local_kinds = TRY(Bytes::uninitialized(thread_, local_count));
    for (Index slot = 0; slot < local_count; ++slot) {
        parts.local_names->items()[slot] = unit_.locals[slot].name;
        parts.local_kinds->data()[slot] = static_cast<char>(unit_.locals[slot].kind);
    }
    return Code::create(thread_, std::move(parts));
}

}  // namespace pycore
