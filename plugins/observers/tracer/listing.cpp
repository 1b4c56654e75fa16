#include "listing.h"

#include <algorithm>

#include "pycore/files.h"
#include "pycore/interpreter.h"
#include "pycore/opcode.h"
#include "pycore/operations.h"

namespace pycore::tracer {
namespace {

// What a decoded instruction does to the temporaries, and where it can go.
struct Effects {
    uint32_t offset = 0;
    uint64_t reads = 0;
    uint64_t writes = 0;
    int64_t target = -1;
    bool falls_through = true;
    uint64_t live = 0;
};

Effects effects_of(const Code& code, const Opcode& opcode, const uint32_t* operand) {
    auto bit = [&](uint32_t number) {
        return number >= code.local_count && number - code.local_count < 64 ? uint64_t{1} << (number - code.local_count)
                                                                            : 0;
    };
    Effects effects{.falls_through = !(opcode.traits & EndsFlow)};
    for (OperandKind kind : std::span{opcode.layout.kinds, opcode.layout.count}) {
        if (kind == OperandKind::Cache)
            continue;
        bool is_list = kind == OperandKind::Sources || kind == OperandKind::Outs;
        size_t count = is_list ? *operand++ : 1;
        for (uint32_t value : std::span{std::exchange(operand, operand + count), count}) {
            if (kind == OperandKind::Source || kind == OperandKind::Sources)
                effects.reads |= bit(value >> 1);
            else if (kind == OperandKind::Slot)
                effects.reads |= bit(value);
            else if (kind == OperandKind::Result || kind == OperandKind::Out || kind == OperandKind::Outs)
                effects.writes |= bit(value);
            else if (kind == OperandKind::Target)
                effects.target = value;
        }
    }
    return effects;
}

uint64_t live_at(const std::vector<Effects>& effects, int64_t offset) {
    auto found = std::ranges::lower_bound(effects, offset, {}, &Effects::offset);
    return found == effects.end() ? 0 : found->live;
}

// A dead temporary may still hold an old number, which would mislead a reader. So the live ones are found, backwards.
Result<std::vector<Effects>> find_live_temporaries(Thread& thread, const Code& code) {
    DecodedCode decoded;
    TRY(active_opcodes(thread)->decode(thread, code, decoded));
    std::vector<Effects> all;
    for (const DecodedCode::Instruction& instruction : decoded.instructions) {
        all.push_back(effects_of(code, *opcodes(thread)[instruction.opcode],
                                 decoded.operands.data() + instruction.first_operand));
        all.back().offset = instruction.offset;
    }
    std::vector<HandlerRange> handlers = code.handler_ranges();
    for (bool has_changed = true; std::exchange(has_changed, false);) {
        for (size_t position = all.size(); position-- > 0;) {
            Effects& effects = all[position];
            uint64_t after = effects.falls_through && position + 1 < all.size() ? all[position + 1].live : 0;
            if (effects.target >= 0)
                after |= live_at(all, effects.target);
            uint64_t live = effects.reads | (after & ~effects.writes);
            auto handler = std::ranges::upper_bound(handlers, effects.offset, {}, &HandlerRange::end);
            if (handler != handlers.end() && handler->start <= effects.offset)
                live |= live_at(all, handler->target) & ((uint64_t{1} << std::min(handler->depth, 63u)) - 1);
            has_changed |= std::exchange(effects.live, live) != live;
        }
    }
    return all;
}

Result<std::string> operands_of(Thread& thread, const ListedInstruction& instruction) {
    std::string operands = instruction.operands;
    if (operands.empty() && instruction.argument >= 0)
        return std::to_string(instruction.argument);
    // The repr of a code object is long, and differs from run to run.
    if (const auto* code = instruction.meaning.as_if<Code>()) {
        std::string shown = TRY(repr(thread, *code))->utf8();
        if (size_t start = operands.find(shown); start != std::string::npos)
            operands.replace(start, shown.size(), "<code " + code->name->utf8() + ">");
    }
    return operands;
}

std::string read_source(Thread& thread, const std::string& filename) {
    const Options& options = thread.interpreter.options();
    // The code of -c is the last word before the program's own arguments.
    if (filename == "<string>" && options.argv.front() == "-c" && options.original_argv.size() > options.argv.size())
        return options.original_argv[options.original_argv.size() - options.argv.size()];
    return files::is_file(filename) ? files::read(filename).value_or("") : "";
}

}  // namespace

const Instruction& Listing::at(int offset) const {
    auto after =
        std::ranges::upper_bound(instructions, static_cast<uint32_t>(std::max(offset, 0)), {}, &Instruction::offset);
    return after == instructions.begin() ? *after : after[-1];
}

Result<const Listing*> Listings::of(Thread& thread, Code& code) {
    if (auto known = listings_.find(&code); known != listings_.end())
        return &known->second;
    std::vector<ListedInstruction> listed = TRY(list_instructions(thread, code));
    std::vector<Effects> effects = TRY(find_live_temporaries(thread, code));
    std::vector<PositionRun> runs = code.position_runs();
    Listing listing{code, in_order_.size(), {}};
    for (ListedInstruction& instruction : listed) {
        auto run = std::ranges::upper_bound(runs, instruction.offset, {}, &PositionRun::end);
        listing.instructions.push_back({instruction.offset, run == runs.end() ? -1 : run->span.line,
                                        instruction.name ? instruction.name : "?",
                                        TRY(operands_of(thread, instruction)), live_at(effects, instruction.offset)});
    }
    return in_order_.emplace_back(&(listings_[&code] = std::move(listing)));
}

const std::vector<std::string>& Listings::source_of(Thread& thread, const Code& code) {
    auto [entry, is_new] = sources_.try_emplace(code.filename->utf8());
    if (is_new) {
        std::string text = read_source(thread, entry->first);
        for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
            end = std::min(text.find('\n', start), text.size());
            entry->second.push_back(text.substr(start, end - start));
        }
    }
    return entry->second;
}

}  // namespace pycore::tracer
