// The _opcode module: what `opcode` and `dis` need to know of the active opcode set.
#include "pycore/api.h"
#include "pycore/dispatch.h"

namespace pycore {
namespace {

const char* list_for(OperandKind kind) {
    switch (kind) {
    case OperandKind::Constant:
        return "const";
    case OperandKind::Name:
        return "name";
    case OperandKind::Target:
        return "jabs";
    case OperandKind::Comparison:
        return "compare";
    default:
        return nullptr;
    }
}

Result<Ref<List>> argument_kinds(Thread& thread, unsigned number, const char* name) {
    Ref<List> kinds = make<List>(thread);
    auto add = [&](const char* kind) { return kind ? kinds->append(thread, Str::from(thread, kind)) : Result<void>{}; };
    if (auto argument_kind = active_opcodes(thread)->argument_kind) {
        TRY(add(argument_kind(number)));
    } else if (int declared = opcode_number(thread, name); declared >= 0) {
        const InstructionLayout& layout = opcodes(thread)[declared]->layout;
        for (OperandKind kind : std::span{layout.kinds, layout.count})
            TRY(add(list_for(kind)));
    }
    return kinds;
}

Result<Ref<List>> list_opcodes(Thread& thread) {
    Ref<List> found = make<List>(thread);
    for (unsigned number = 0; number < Thread::max_opcodes; ++number) {
        if (const char* name = active_opcodes(thread)->stored_name(thread, number))
            TRY(found->append(thread, pack(thread, number, name, TRY(argument_kinds(thread, number, name)))));
    }
    return found;
}

Result<Ref<List>> declarations(Thread& thread) {
    Ref<List> found = make<List>(thread);
    uint16_t number = 0;
    for (const Opcode* opcode : opcodes(thread)) {
        Ref<List> forms = make<List>(thread);
        for (const Opcode* form : forms_of(thread, number++))
            TRY(forms->append(thread, Str::from(thread, form->name.view())));
        TRY(found->append(thread, pack(thread, opcode->name.view(),
                                       Value::boolean(opcode->layout.kinds[0] == OperandKind::Result),
                                       opcode->operand_names, opcode->doc, forms)));
    }
    return found;
}

Result<Ref<List>> instructions(Thread& thread, Code& code) {
    auto optional = [](int64_t number) { return number < 0 ? None : Value::small_int(number); };
    Ref<List> listing = make<List>(thread);
    for (const ListedInstruction& each : TRY(list_instructions(thread, code))) {
        TRY(listing->append(thread,
                            pack(thread, each.offset, each.number, each.name ? each.name : "?", optional(each.argument),
                                 each.meaning, each.operands, optional(each.jump_target))));
    }
    return listing;
}

Result<Ref<List>> handlers(Thread& thread, Code& code) {
    Ref<List> ranges = make<List>(thread);
    for (const HandlerRange& range : code.handler_ranges())
        TRY(ranges->append(thread, pack(thread, range.start, range.end, range.target, range.depth)));
    return ranges;
}

Result<Ref<List>> lines(Thread& thread, Code& code) {
    Ref<List> starts = make<List>(thread);
    for (const PositionRun& run : code.position_runs()) {
        if (run.end > run.start && run.span.line > 0)
            TRY(starts->append(thread, pack(thread, run.start, run.span.line)));
    }
    return starts;
}

constexpr MethodDef functions[] = {
    method<"lines(code, /)", lines>("Gives the offset and line of each run of instructions that has a line."),
    method<"opcodes()", list_opcodes>("Gives each stored opcode's number, name and kinds of argument."),
    method<"declarations()", declarations>(
        "Gives each running opcode's name, whether it has a result, its operands, its meaning and its forms."),
    method<"instructions(code, /)", instructions>(
        "Gives each instruction's offset, opcode, name, argument, its meaning, text and jump target."),
    method<"handlers(code, /)", handlers>("Gives each exception handler's start, end, target and depth."),
};

constexpr ModuleSpec module_spec{
    .name = "_opcode",
    .doc = "The active opcode set, and listings of its code.",
    .functions = functions,
    .initialize = [](Thread& thread, Module& module) -> Result<void> {
        // Specialised forms never show in listings.
        TRY(module.add(thread, "ENABLE_SPECIALIZATION", False));
        TRY(module.add(thread, "is_wordcode", Value::boolean(active_opcodes(thread)->argument_kind != nullptr)));
        return module.add(thread, "set_name", Str::from(thread, active_opcodes(thread)->name));
    }};

}  // namespace
}  // namespace pycore

PYCORE_MODULE(pycore::module_spec)
