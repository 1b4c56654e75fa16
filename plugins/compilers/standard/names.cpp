// Reading, writing and deleting variables.
#include <algorithm>

#include "lowering.h"

namespace pycore::compiler {

void Lowering::declare_locals() {
    if (unit_scope_.is_function_like())
        code_.unit().locals.reserve(unit_scope_.symbols.size());
    for (Str* name : unit_scope_.parameters)
        slot_of(*unit_scope_.find(*name));
    for (const Symbol* symbol : unit_scope_.symbols) {
        if (symbol->binding == Binding::Cell)
            slot_of(*symbol);
    }
    if (unit_scope_.needs_class_cell)
        class_cell_slot_ = code_.add_local(thread_.name<"__class__">(), CellLocal);
    if (unit_scope_.needs_class_dict)
        class_dict_slot_ = code_.add_local(thread_.name<"__classdict__">(), CellLocal);
    first_free_slot_ = static_cast<uint32_t>(code_.unit().locals.size());
    for (Str* name : unit_scope_.free_names)
        code_.add_local(*name, FreeLocal);
}

uint32_t Lowering::slot_of(const Symbol& symbol) {
    auto [entry, is_new] = slots_.try_emplace(&symbol);
    if (is_new) {
        bool is_cell = symbol.binding == Binding::Cell;
        uint8_t kind = (is_cell ? CellLocal : 0) | (!is_cell || symbol.has(IsParameter) ? PlainLocal : 0);
        entry->second = code_.add_local(*symbol.name, kind);
    }
    return entry->second;
}

uint32_t Lowering::free_slot(Str& name) const {
    const std::vector<Str*>& names = unit_scope_.free_names;
    return first_free_slot_ + static_cast<uint32_t>(std::ranges::lower_bound(names, &name, precedes) - names.begin());
}

// The slot of the cell that a function defined here captures.
uint32_t Lowering::closure_slot(Str& name) {
    for (const Scope* scope = scope_;; scope = scope->parent) {
        if (const Symbol* symbol = scope->find(name); symbol && symbol->binding == Binding::Cell)
            return slot_of(*symbol);
        if (scope == &unit_scope_)
            break;
    }
    if (unit_scope_.kind == ScopeKind::Class && name.equals("__class__"))
        return class_cell_slot_;
    if (unit_scope_.kind == ScopeKind::Class && name.equals("__classdict__"))
        return class_dict_slot_;
    return free_slot(name);
}

// Gives the variables of an inlined comprehension slots that nothing else is using.
std::vector<uint32_t> Lowering::open_hidden_locals(Span span, const Scope& scope) {
    std::vector<uint32_t> opened;
    for (const Symbol* symbol : scope.symbols) {
        bool is_cell = symbol->binding == Binding::Cell;
        if (!is_cell && symbol->binding != Binding::Local)
            continue;
        uint8_t kind = PlainLocal | HiddenLocal | (is_cell ? CellLocal : 0);
        auto idle = std::ranges::find_if(idle_hidden_slots_, [&](uint32_t slot) {
            const ir::Local& local = code_.unit().locals[slot];
            return local.name.get() == symbol->name && local.kind == kind;
        });
        if (idle == idle_hidden_slots_.end()) {
            opened.push_back(code_.add_local(*symbol->name, kind));
        } else {
            opened.push_back(*idle);
            idle_hidden_slots_.erase(idle);
        }
        slots_[symbol] = opened.back();
        if (is_cell)
            code_.emit(span, Op::MakeCell, opened.back());
    }
    return opened;
}

Lowering::Variable Lowering::locate(Str& mangled) {
    using Place = Variable::Place;
    const Symbol* symbol = scope_->find(mangled);
    Binding binding = symbol ? symbol->binding : Binding::Local;
    if (binding == Binding::ExplicitGlobal)
        return {Place::Global};
    if (binding == Binding::ImplicitGlobal) {
        // A comprehension in a class cannot see the class's names.
        bool is_global = unit_scope_.kind == ScopeKind::Module
                             ? unit_scope_.binding_of(mangled) == Binding::ExplicitGlobal
                             : scope_->is_function_like();
        return {.place = is_global ? Place::Global : Place::Namespace, .is_implicit = true};
    }
    for (const Scope* scope = scope_; scope->is_function_like(); scope = scope->parent) {
        symbol = scope->find(mangled);
        if (symbol && symbol->binding != Binding::Free)
            return {symbol->binding == Binding::Cell ? Place::Cell : Place::Local, slot_of(*symbol)};
        if (scope == &unit_scope_)
            break;
    }
    return binding == Binding::Free ? Variable{Place::Cell, free_slot(mangled)} : Variable{Place::Namespace};
}

Result<void> Lowering::load_name(Span span, Str& name) {
    if (&name == &thread_.name<"__debug__">()) {
        code_.constant(span, Value::boolean(optimize_ == 0));
        return {};
    }
    Str& mangled = mangle(name);
    Variable variable = locate(mangled);
    auto load_class_dict = [&] { code_.emit(span, Op::LoadCell, free_slot(thread_.name<"__classdict__">())); };
    switch (variable.place) {
    case Variable::Place::Local:
        code_.emit(span, Op::LoadLocal, variable.slot);
        break;
    case Variable::Place::Namespace:
        code_.emit_with(span, Op::LoadName, mangled);
        break;
    case Variable::Place::Cell: {
        bool is_in_class = scope_->kind == ScopeKind::Class && rules().classes_describe_themselves;
        if (is_in_class)
            code_.intrinsic(span, CoreIntrinsic::Namespace);
        else if (scope_->sees_class)
            load_class_dict();
        code_.emit(span, is_in_class || scope_->sees_class ? Op::LoadFromDictOrCell : Op::LoadCell, variable.slot);
        break;
    }
    case Variable::Place::Global:
        if (variable.is_implicit && scope_->is_open && scope_->is_function_like()) {
            code_.constant(span, mangled);
            return named_intrinsic(span, rules().open_scopes->load_name, 1);
        }
        if (variable.is_implicit && scope_->sees_class) {
            load_class_dict();
            code_.constant(span, mangled);
            code_.intrinsic(span, CoreIntrinsic::FromDictOrGlobals);
        } else {
            code_.emit_with(span, Op::LoadGlobal, mangled);
        }
    }
    return {};
}

Result<void> Lowering::check_assignable(Span span, const Str& name) const {
    if (&name == &thread_.name<"__debug__">())
        return error(span, "cannot assign to __debug__");
    return {};
}

// `ops` has one for each Place.
void Lowering::access(Span span, Str& name, const std::array<Op, 4>& ops) {
    Str& mangled = mangle(name);
    Variable variable = locate(mangled);
    Op op = ops[static_cast<size_t>(variable.place)];
    if (ir::names_local(op))
        code_.emit(span, op, variable.slot);
    else
        code_.emit_with(span, op, mangled);
}

Result<void> Lowering::store_name(Span span, Str& name) {
    TRY(check_assignable(span, name));
    access(span, name, {Op::StoreLocal, Op::StoreCell, Op::StoreGlobal, Op::StoreName});
    return {};
}

Result<void> Lowering::delete_name(Span span, Str& name) {
    if (&name == &thread_.name<"__debug__">())
        return error(span, "cannot delete __debug__");
    if (!rules().may_delete_cells && locate(mangle(name)).place == Variable::Place::Cell)
        return error(span, "can not delete variable '{}' referenced in nested scope", name);
    access(span, name, {Op::DeleteLocal, Op::DeleteCell, Op::DeleteGlobal, Op::DeleteName});
    return {};
}

// At the end of `except ... as name`, whose body may have deleted the name already.
Result<void> Lowering::unbind_name(Span span, Str* name) {
    if (!name || rules().lasting_exceptions)
        return {};
    if (Variable variable = locate(mangle(*name)); variable.place == Variable::Place::Local) {
        code_.emit(span, Op::ClearLocal, variable.slot);
        return {};
    }
    code_.constant(span, None);
    TRY(store_name(span, *name));
    return delete_name(span, *name);
}

}  // namespace pycore::compiler
