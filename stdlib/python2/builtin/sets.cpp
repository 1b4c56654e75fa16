// set and frozenset, whose operations give an instance of the left operand's class.
#include "builtin.h"

namespace pycore::python2 {
namespace {

constexpr const char* combining_methods[] = {"copy", "difference", "intersection", "symmetric_difference", "union"};

// A copy of Python 3's definition, whose thunk comes first.
struct Combining : MethodDef {
    const MethodDef* original;
};

struct Inherited {
    Slots slots;
    Combining methods[std::size(combining_methods)];
};

Result<Owned> in_class_of(Thread& thread, Value model, Result<Owned> outcome) {
    if (outcome.failed() || !outcome.value().is<Set>() || !type_of(thread, model).has(IsClass))
        return outcome;
    Ref<Set> result = make_as<Set>(thread, type_of(thread, model));
    TRY(result->update(thread, outcome.value()));
    return result;
}

Result<Owned> call_combining(Thread& thread, const Value* bound, const MethodDef& def) {
    const MethodDef& original = *static_cast<const Combining&>(def).original;
    return in_class_of(thread, bound[0], original.thunk(thread, bound, original));
}

template <BinaryOp Op>
Result<Owned> combine(Thread& thread, Value left, Value right) {
    return in_class_of(thread, left, thread.state<Inherited>().slots.binary[Op](thread, left, right));
}

Result<void> compare_sets(Thread& thread, Value, Value other) {
    return thread.raise(Exc::TypeError,
                        other.is<Set>() ? "cannot compare sets using cmp()" : "can only compare to a set");
}
constexpr MethodDef set_methods[] = {method<"__cmp__(self, other, /)", compare_sets>("Raises TypeError.")};
Result<Ref<Str>> set_repr(Thread& thread, Value self) {
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return format_str(thread, "{}(...)", TypeName{self});
    return format_str(thread, "{}({})", TypeName{self}, Repr{TRY(List::from_iterable(thread, self))});
}

void fill_slots(Slots& slots) {
    using enum BinaryOp;
    slots.repr = set_repr;
    slots.set_both(Subtract, combine<Subtract>);
    slots.set_both(And, combine<And>);
    slots.set_both(Or, combine<Or>);
    slots.set_both(Xor, combine<Xor>);
}

constinit const TypeSpec changes{.methods = set_methods, .slots = fill_slots};

}  // namespace

Result<void> install_sets(Thread& thread) {
    auto& inherited = thread.state<Inherited>();
    inherited.slots = thread.type(Kind::Set).slots;
    for (Combining* def = inherited.methods; const char* name : combining_methods) {
        const MethodDef& original = definition_of(thread, thread.type(Kind::Set), name);
        *def = {original, &original};
        def++->thunk = call_combining;
    }
    for (Type* type : {&thread.type(Kind::Set), &thread.type(Kind::FrozenSet)}) {
        for (const Combining& def : inherited.methods)
            TRY(type->define(thread, def.name(), NativeFunction::create_method(thread, def, *type)));
        TRY(amend_type(thread, *type, changes));
    }
    return {};
}

}  // namespace pycore::python2
