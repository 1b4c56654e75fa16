// The stack opcode set: the textbook stack machine, with CPython 3.8's names and numbers.
#include "../handlers/handlers.h"
#include "pycore/control_style.h"
#include "pycore/intrinsics.h"
#include "pycore/operations.h"
#include "wordcode.h"

namespace pycore::stack_set {
namespace {

// The three opcodes that the shared ones lack.
Step run_import_name(Thread& thread, Frame& frame, Value level, Value from_list, Name name) {
    return TRY(import_name(thread, frame, name, from_list, level));
}
Step run_import_from(Thread& thread, Value module, Name name) { return TRY(import_from(thread, module, name)); }
Step build_bounds(Thread& thread, Value start, Value stop) { return Owned{make<Slice>(thread, start, stop, None)}; }

constexpr Opcode own_opcodes[] = {
    opcode<run_import_name>("IMPORT_NAME", "level, names, name", "Imports a module."),
    opcode<run_import_from>("IMPORT_FROM", "module, name", "Reads a name from a module that is being imported from."),
    opcode<build_bounds>("BUILD_BOUNDS", "start, stop", "Makes a slice with no step."),
};

constexpr const char* comparisons[] = {"<", "<=", "==", "!=", ">", ">=", "in", "not in", "is", "is not"};
constexpr const char* conversion_names[] = {"", "str", "repr", "ascii"};
constexpr const char* function_parts[] = {"defaults", "kwdefaults", "annotations", "closure"};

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
    std::string text;
    auto add = [&](const char* part) { text += (text.empty() ? "" : ", ") + std::string{part}; };
    if (number == CompareOperation && argument < std::size(comparisons))
        return comparisons[argument];
    if (number == CallIntrinsic && argument < intrinsics(thread).size())
        return intrinsics(thread)[argument].name;
    if ((number == LoadSuperAttr || number == LoadSuperMethod) && argument / 2 < code.names->values().size())
        return code.names->values()[argument / 2].as<Str>().utf8();
    if (number == FormatValue) {
        add(conversion_names[argument % has_format_spec]);
        if (argument & has_format_spec)
            add("with format");
    }
    for (size_t bit = 0; number == MakeFunction && bit < std::size(function_parts); ++bit) {
        if (argument >> bit & 1)
            add(function_parts[bit]);
    }
    return text;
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
        listed.jump_target = listed.offset + 2 + listed.argument;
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

constexpr OpcodeSet opcode_set{.name = set_name,
                               .assemble = assemble,
                               .decode = decode,
                               .stored_name = stored_name,
                               .describe = describe,
                               .argument_kind = argument_kind,
                               .numbers_cells_by_name = true};

Result<void> install(Registry& registry) {
    Thread& thread = registry.thread;
    TRY(handlers::install(registry));
    for (const Opcode& own : own_opcodes)
        TRY(add_opcode(thread, own));
    Handlers& known = thread.state<Handlers>();
    known.first_overlay = opcodes(thread).size();
    for (unsigned number = 0; number < FirstOverlay; ++number) {
        if (const Word* word = word_numbered(number)) {
            int handler = opcode_number(thread, word->handler ? word->handler : word->name);
            assert(handler >= 0);
            known.of_word[number] = static_cast<uint16_t>(handler);
        }
    }
    registry.offer(textbook_control_flow, &opcode_set);
    return registry.add(opcode_set);
}

}  // namespace

PYCORE_PLUGIN(.name = set_name, .summary = "Two-byte wordcode for a stack machine, as in CPython 3.8.",
              .settings = handlers::settings, .install = install)

}  // namespace pycore::stack_set
