// Code objects and their tables. Both tables are runs of packed numbers.
#include "pycore/code.h"

#include <algorithm>
#include <memory>

#include "imports/marshal_format.h"
#include "pycore/packed_numbers.h"
#include "vm/verifier.h"

namespace pycore {
namespace {

// How much of a run's position is written. Most lie within the line of the run before.
enum Extent : uint32_t { NoPosition, SameLine, OneLine, SeveralLines };
constexpr uint32_t extent_bits = 2;

// Each run is its length and extent, its line relative to the last and its end line where needed, and its columns.
template <class Visitor>
void visit_positions(const Code& code, Visitor visitor) {
    auto line = static_cast<uint32_t>(code.first_line);
    uint32_t offset = 0;
    for (NumberReader reader{code.positions->view()}; !reader.is_done();) {
        uint32_t head = reader.read();
        PositionRun run{offset, offset + (head >> extent_bits), {}};
        if (uint32_t extent = head % (1 << extent_bits); extent != NoPosition) {
            line += extent == SameLine ? 0 : reader.read_signed();
            run.span.line = static_cast<int32_t>(line);
            run.span.end_line = static_cast<int32_t>(line + (extent == SeveralLines ? reader.read_signed() : 0));
            run.span.column = static_cast<int32_t>(reader.read() - 1);
            run.span.end_column = static_cast<int32_t>(reader.read() - 1);
        }
        offset = run.end;
        if (!visitor(run))
            return;
    }
}

Result<void> intern_all(Thread& thread, Ref<Tuple>& names) {
    bool are_interned = true;
    for (Value name : *names) {
        if (!name.is<Str>())
            return thread.raise(Exc::TypeError, "name tuples must contain only strings, not '{}'", TypeName{name});
        are_interned = are_interned && name.as<Str>().is_interned();
    }
    if (are_interned)
        return {};
    Ref<Tuple> interned = TRY(Tuple::with_length(thread, names->length()));
    for (Index position = 0; position < names->length(); ++position)
        interned->items()[position] = intern(thread, (*names)[position].as<Str>());
    names = std::move(interned);
    return {};
}

}  // namespace

Result<Ref<Code>> Code::create(Thread& thread, CodeParts parts) {
    Ref<Code> code = make<Code>(thread, CodeParts{});
    TRY(code->adopt(thread, std::move(parts)));
    return code;
}

Result<void> Code::unpack_body(Thread& thread) {
    TRY(adopt(thread, TRY(marshalling::read_packed(thread, *this))));
    packed = nullptr;
    if (is_trusted(*this))
        trust(*this);
    return {};
}

Result<void> Code::adopt(Thread& thread, CodeParts parts) {
    TRY(intern_all(thread, parts.names));
    TRY(intern_all(thread, parts.local_names));
    uint64_t named = parts.local_names->length();
    uint64_t parameters = uint64_t{parts.argument_count} + parts.keyword_only_count +
                          ((parts.code_flags & TakesRest) != 0) + ((parts.code_flags & TakesKeywords) != 0);
    if (parameters > named)
        return thread.raise(Exc::ValueError, "code: co_varnames is too small");
    if (parts.local_kinds->length() != parts.local_names->length() ||
        parts.positional_only_count > parts.argument_count)
        return thread.raise(Exc::ValueError, "malformed code object: its counts do not agree");
    uint64_t locals = named + ((parts.code_flags & Optimized) == 0);
    if (locals + parts.temporary_count > max_registers)
        return thread.raise(Exc::SyntaxError, "too many variables in one scope (the limit is {})", max_registers);

    auto free = std::ranges::count_if(parts.local_kinds->view(), [](char kind) { return (kind & FreeLocal) != 0; });
    if (packed && free != free_count)
        return thread.raise(Exc::ValueError, "malformed code object: its counts do not agree");

    static_cast<CodeParts&>(*this) = std::move(parts);
    local_count = locals;
    register_count = locals + temporary_count;
    frame_size = sizeof(Frame) + register_count * sizeof(Owned);
    free_count = free;
    return {};
}

Code::~Code() { delete linked; }

std::vector<PositionRun> Code::position_runs() const {
    std::vector<PositionRun> runs;
    visit_positions(*this, [&](const PositionRun& run) {
        runs.push_back(run);
        return true;
    });
    return runs;
}

Span Code::span_at(int offset) const {
    if (offset < 0)
        return {first_line, -1, first_line, -1};
    Span span;
    visit_positions(*this, [&](const PositionRun& run) {
        bool is_before = run.end <= static_cast<uint32_t>(offset);
        if (!is_before)
            span = run.span;
        return is_before;
    });
    return span;
}

std::vector<HandlerRange> Code::handler_ranges() const {
    std::vector<HandlerRange> ranges;
    uint32_t last_end = 0;
    for (NumberReader reader{handlers->view()}; !reader.is_done();) {
        HandlerRange& range = ranges.emplace_back();
        range.start = last_end + reader.read();
        last_end = range.end = range.start + reader.read();
        range.target = reader.read();
        range.depth = reader.read();
    }
    return ranges;
}

Result<Ref<Bytes>> encode_positions(Thread& thread, std::span<const PositionRun> runs, int first_line) {
    constexpr size_t numbers_in_run = 5;
    auto room = std::make_unique_for_overwrite<char[]>(runs.size() * numbers_in_run * max_packed_size);
    NumberWriter writer{room.get()};
    int64_t line = first_line;
    for (const auto& [start, end, span] : runs) {
        Extent extent = span.line < 0                ? NoPosition
                        : span.end_line != span.line ? SeveralLines
                        : span.line != line          ? OneLine
                                                     : SameLine;
        writer.write((end - start) << extent_bits | extent);
        if (extent == NoPosition)
            continue;
        if (extent != SameLine)
            writer.write_signed(static_cast<int32_t>(span.line - std::exchange(line, span.line)));
        if (extent == SeveralLines)
            writer.write_signed(static_cast<int32_t>(span.end_line - line));
        writer.write(static_cast<uint32_t>(span.column) + 1);
        writer.write(static_cast<uint32_t>(span.end_column) + 1);
    }
    return Bytes::from(thread, writer.written());
}

Result<Ref<Bytes>> encode_handlers(Thread& thread, std::span<const HandlerRange> ranges) {
    constexpr size_t numbers_in_range = 4;
    std::string room(ranges.size() * numbers_in_range * max_packed_size, '\0');
    NumberWriter writer{room.data()};
    uint32_t last_end = 0;
    for (const HandlerRange& range : ranges) {
        for (uint32_t number : {range.start - last_end, range.end - range.start, range.target, range.depth})
            writer.write(number);
        last_end = range.end;
    }
    return Bytes::from(thread, writer.written());
}

Result<Ref<Code>> assemble(Thread& thread, const ir::Unit& unit) {
    const OpcodeSet* set = active_opcodes(thread);
    if (!set)
        return thread.raise(Exc::SystemError, "no opcode set is loaded");
    TRY(thread.check_stack(" during compilation"));
    std::vector<Ref<Code>> children;
    children.reserve(unit.children.size());
    for (const auto& child : unit.children)
        children.push_back(TRY(assemble(thread, *child)));
    Ref<Code> code = TRY(set->assemble(thread, unit, children));
    trust(*code);
    return code;
}

}  // namespace pycore
