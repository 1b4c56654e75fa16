// Locals, cells and globals.
#include "recorder.h"

namespace pycore::jit {

bool Recorder::check_local() {
    Input variable = local(instruction_.slot());
    if (variable.seen && fact(variable).tag <= Tag::Immediate && !state_.virtual_object(variable.id))
        guard(NotEqual, variable.id, bits({}), Reason::Type);
    return static_cast<bool>(variable.seen);
}

bool Recorder::load_local() { return check_local() && give(state_.get(instruction_.slot()), {}); }

bool Recorder::clear_local() {
    state_.set(instruction_.slot(), {bits({})});
    return true;
}

bool Recorder::delete_local() { return check_local() && clear_local(); }

bool Recorder::make_cell() {
    word(local(instruction_.slot()));
    Id cell = state_.allocate(*thread_.builtins.shapes[static_cast<size_t>(Kind::Cell)]);
    lir_.initialize(member(cell, &Cell::contents), state_.own(state_.take(instruction_.slot())));
    state_.set(instruction_.slot(), {cell, true});
    return true;
}

bool Recorder::copy_free_vars() {
    const Code& code = *state_.scope().code;
    const Tuple* closure = thread_.frame->function->closure.get();
    if (!closure || closure->length() != code.free_count)
        return false;
    Id function = state_.function();
    Id cells = lir_.is_constant(function) ? 0 : lir_.load(member(function, &Function::closure, Region::Fixed));
    // Hand-made bytecode can give a function any tuple, or none.
    if (cells) {
        guard(NotEqual, cells, 0, Reason::Callee);
        guard(Equal, lir_.load(member(cells, &Tuple::size, Region::Fixed)), closure->length(), Reason::Callee);
    }
    size_t first = code.local_names->length() - code.free_count;
    for (uint32_t position = 0; position < code.free_count; ++position) {
        Id cell =
            cells ? lir_.load({cells, static_cast<int32_t>(sizeof(Tuple) + position * sizeof(Owned)), Region::Fixed})
                  : bits((*closure)[position]);
        state_.anchor(cell, function);
        state_.set(first + position, {cell});
    }
    return true;
}

bool Recorder::load_cell() {
    Input cell = local(instruction_.slot());
    if (!cell.seen.is_exact<Cell>() || !cell.seen.as<Cell>().contents)
        return false;
    Id contents = lir_.load(member(expect_kind(cell), &Cell::contents));
    if (state_.fact(contents).tag <= Tag::Immediate || state_.fact(contents).tag == Tag::Empty)
        guard(NotEqual, contents, bits({}), Reason::Type);
    return give(contents, {});
}

bool Recorder::store_cell() {
    Input cell = local(instruction_.slot());
    if (!cell.seen.is_exact<Cell>())
        return false;
    overwrite(member(expect_kind(cell), &Cell::contents), cell.seen.as<Cell>().contents, input());
    return true;
}

// The frame's globals or builtins, once the trace is sure of them. Null if they are not the usual ones.
Dict* Recorder::known_namespace(bool is_builtins) {
    const Scope& scope = state_.scope();
    Value seen = is_builtins ? thread_.frame->builtins() : Value{thread_.frame->globals()};
    Dict*& usual = is_builtins ? scope.builtins : scope.globals;
    if (!usual && seen.is_exact<Dict>())
        jit_.depend_on(unit_, *(usual = &seen.as<Dict>()));
    if (!usual || seen != Value{*usual})
        return nullptr;
    uint8_t& known = is_builtins ? state_.position.known_builtins : state_.position.known_globals;
    if (!(known >> scope.depth & 1) && !lir_.is_constant(state_.function())) {
        int32_t offset = is_builtins ? offset_of(&Function::builtins) : offset_of(&Function::globals);
        guard(Equal, lir_.load({state_.function(), offset, Region::Fixed}), bits(seen), Reason::Global);
        known |= 1 << scope.depth;
        state_.changed();
    }
    return usual;
}

// For an instruction on globals, or on the names of code that has no others.
Dict* Recorder::known_globals() {
    const Code& code = *state_.scope().code;
    bool uses_names = instruction_.opcode().name.view().ends_with("_NAME");
    if (uses_names && (code.has(Optimized) || thread_.frame->names() != Value{thread_.frame->globals()}))
        return nullptr;
    Dict* globals = known_namespace(false);
    if (globals && uses_names)
        guard(Equal, state_.get(code.local_count - 1), bits(*globals), Reason::Global);
    return globals && jit_.is_settled(*globals, instruction_.name()) ? globals : nullptr;
}

std::optional<Input> Recorder::load_variable(Dict& dict, Str& name) {
    const Owned* place = jit_.is_settled(dict, name) ? jit_.depend_on_name(unit_, dict, name) : nullptr;
    if (!place)
        return {};
    Input value{lir_.load({lir_.address(place), 0, Region::Variable}), *place};
    if (state_.retries > 0 && start_.reason == Reason::Callee)
        jit_.note_variable(dict, name);
    if (options_.folds_globals && jit_.is_constant(dict, name) && !state_.scope().bytecode->assigns_global(name))
        expect_same(value);
    return value;
}

bool Recorder::load_global() {
    Str& name = instruction_.name();
    Dict* holder = known_globals();
    if (holder && !jit_.depend_on_name(unit_, *holder, name))
        holder = known_namespace(true);
    std::optional<Input> value = holder ? load_variable(*holder, name) : std::nullopt;
    return value && give(value->id, {});
}

bool Recorder::store_global() {
    Dict* globals = known_globals();
    if (!globals || !globals->find_name(instruction_.name()))
        return false;
    const Owned* place = jit_.depend_on_name(unit_, *globals, instruction_.name());
    jit_.note_variable(*globals, instruction_.name());
    overwrite({lir_.address(place), 0, Region::Variable}, *place, input());
    return true;
}

}  // namespace pycore::jit
