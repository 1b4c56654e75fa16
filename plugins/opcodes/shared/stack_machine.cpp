// Listings, three handlers that the register set has no use for, and installing a set.
#include "stack_machine.h"

#include <algorithm>

#include "../handlers/handlers.h"
#include "pycore/control_style.h"
#include "pycore/core_intrinsics.h"
#include "pycore/operations.h"

namespace pycore::stack_set {
namespace {

Step run_import_name(Thread& thread, Frame& frame, Value level, Value from_list, Name name) {
    return TRY(import_name(thread, frame, name, from_list, level));
}
Step run_import_from(Thread& thread, Value module, Name name) { return TRY(import_from(thread, module, name)); }
Step build_bounds(Thread& thread, Value start, Value stop) { return Owned{make<Slice>(thread, start, stop, None)}; }

constexpr Opcode stack_opcodes[] = {
    opcode<run_import_name>("IMPORT_NAME", "level, names, name", "Imports a module."),
    opcode<run_import_from>("IMPORT_FROM", "module, name", "Reads a name from a module that is being imported from."),
    opcode<build_bounds>("BUILD_BOUNDS", "start, stop", "Makes a slice with no step."),
};

constexpr const char* comparisons[] = {
    "<", "<=", "==", "!=", ">", ">=", "in", "not in", "is", "is not", "exception match"};

const char* stored_name(Thread& thread, unsigned number) {
    if (const Word* word = word_numbered(number))
        return word->name;
    size_t added = thread.state<Handlers>().first_overlay + number - FirstOverlay;
    return number >= FirstOverlay && added < opcodes(thread).size() ? opcodes(thread)[added]->name.text : nullptr;
}

const char* argument_kind(unsigned number) {
    static constexpr const char* kinds[] = {nullptr, "arg", "const", "name", "local", "free", "jabs", "jrel", "arg"};
    const Word* word = word_numbered(number);
    return number == CompareOperation ? "compare" : word ? kinds[static_cast<size_t>(word->argument)] : "arg";
}

std::string special_text(Thread& thread, const Code& code, unsigned number, size_t argument) {
    if (number == CompareOperation && argument < std::size(comparisons))
        return comparisons[argument];
    if (number == CallIntrinsic && argument < intrinsics(thread).size())
        return intrinsics(thread)[argument].name;
    return encoding.special_text(code, number, argument);
}

Result<void> describe(Thread& thread, const Code& code, ListedInstruction& listed) {
    const Word* word = word_numbered(listed.number);
    auto argument = static_cast<size_t>(listed.argument);
    auto item = [](const Tuple& table, size_t at) { return at < table.values().size() ? table.values()[at] : Value{}; };
    listed.meaning = Value{};
    listed.operands.clear();
    listed.jump_target = -1;
    switch (word ? word->argument : Argument::Count) {
    case Argument::None:
        listed.argument = -1;
        return {};
    case Argument::Constant:
        listed.meaning = item(*code.constants, argument);
        listed.operands = TRY(repr(thread, listed.meaning.or_none()))->utf8();
        return {};
    case Argument::Name:
        listed.meaning = item(*code.names, argument);
        break;
    case Argument::Local:
        listed.meaning = item(*code.local_names, argument);
        break;
    case Argument::Cell:
        if (std::vector<uint32_t> cells = cell_slots(code); argument < cells.size())
            listed.meaning = item(*code.local_names, cells[argument]);
        break;
    case Argument::Absolute:
        listed.jump_target = listed.argument;
        listed.meaning = Value::small_int(listed.jump_target);
        return {};
    case Argument::Relative:
        listed.jump_target = listed.offset + encoding.size_of(listed.number) + listed.argument;
        listed.meaning = Value::small_int(listed.jump_target);
        listed.operands = "to " + std::to_string(listed.jump_target);
        return {};
    default:
        listed.operands = special_text(thread, code, listed.number, argument);
        listed.meaning = Value::small_int(listed.argument);
        if (listed.number == CompareOperation)
            listed.meaning = Str::from(thread, listed.operands);
        return {};
    }
    if (listed.meaning)
        listed.operands = listed.meaning.as<Str>().utf8();
    return {};
}

}  // namespace

Result<void> install_set(Registry& registry, std::span<const Opcode> own_opcodes) {
    Thread& thread = registry.thread;
    TRY(handlers::install(registry));
    for (std::span<const Opcode> group : {std::span<const Opcode>{stack_opcodes}, own_opcodes}) {
        for (const Opcode& opcode : group)
            TRY(add_opcode(thread, opcode));
    }
    Handlers& known = thread.state<Handlers>();
    known.first_overlay = opcodes(thread).size();
    for (const Word& word : encoding.words) {
        int handler = opcode_number(thread, word.handler ? word.handler : word.name);
        assert(handler >= 0);
        known.of_word[word.number] = static_cast<uint16_t>(handler);
        if (word.intrinsic)
            known.intrinsic_of_word[word.number] = find_intrinsic(thread, word.intrinsic);
    }
    static const OpcodeSet opcode_set{.name = encoding.set_name,
                                      .assemble = assemble,
                                      .decode = decode,
                                      .stored_name = stored_name,
                                      .describe = describe,
                                      .argument_kind = argument_kind,
                                      .numbers_cells_by_name = true};
    registry.offer(textbook_control_flow, &opcode_set);
    return registry.add(opcode_set);
}

std::vector<uint32_t> cell_slots(std::span<const ir::Local> locals) {
    std::vector<uint32_t> slots;
    auto add_all = [&](LocalKind kind) {
        for (uint32_t slot = 0; slot < locals.size(); ++slot) {
            if (locals[slot].kind & kind)
                slots.push_back(slot);
        }
    };
    add_all(CellLocal);
    std::ranges::sort(slots, [&](uint32_t left, uint32_t right) {
        int order = locals[left].name->compare(*locals[right].name);
        return order != 0 ? order < 0 : left < right;
    });
    add_all(FreeLocal);
    return slots;
}

std::vector<uint32_t> cell_slots(const Code& code) {
    std::vector<ir::Local> locals;
    for (Value name : *code.local_names)
        locals.push_back({name.as<Str>(), code.local_kind(locals.size())});
    return cell_slots(locals);
}

}  // namespace pycore::stack_set
