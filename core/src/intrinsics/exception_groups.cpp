// Intrinsics for `except*`.
#include "intrinsics/functions.h"

namespace pycore {
namespace {

bool is_group(Thread& thread, Value value) { return has_type(thread, value, thread.type(Exc::BaseExceptionGroup)); }

Result<void> check_catchable(Thread& thread, Value classes) {
    Values each = classes.is<Tuple>() ? classes.as<Tuple>().values() : Values{&classes, 1};
    for (Value candidate : each) {
        if (!is_exception_class(candidate))
            return thread.raise(Exc::TypeError,
                                "catching classes that do not inherit from BaseException is not allowed");
    }
    for (Value candidate : each) {
        if (TRY(is_subclass(thread, candidate, thread.type(Exc::BaseExceptionGroup))))
            return thread.raise(Exc::TypeError,
                                "catching ExceptionGroup with except* is not allowed. Use except instead.");
    }
    return {};
}

Result<Owned> make_group(Thread& thread, Value exceptions) {
    return call(thread, thread.type(Exc::BaseExceptionGroup), *thread.builtins.empty_str, exceptions);
}

Result<Ref<Tuple>> split(Thread& thread, Value exception, Value classes) {
    if (exception.is_none())
        return pack(thread, None, None);
    if (exception_matches(thread, exception, classes)) {
        if (is_group(thread, exception))
            return pack(thread, exception, None);
        return pack(thread, TRY(make_group(thread, pack(thread, exception))), None);
    }
    if (!is_group(thread, exception))
        return pack(thread, None, exception);
    Owned halves = TRY(call_method(thread, exception, "split", classes));
    if (!halves.is_exact<Tuple>())
        return thread.raise(Exc::TypeError, "{}.split must return a tuple, not {}", TypeName{exception},
                            TypeName{halves});
    const Tuple& pair = halves.as<Tuple>();
    if (pair.length() < 2)
        return thread.raise(Exc::TypeError, "{}.split must return a 2-tuple, got tuple of size {}", TypeName{exception},
                            pair.length());
    return pack(thread, pair[0], pair[1]);
}

// A part that split() made, and that was left over or raised again by a bare `raise`, keeps these as they were.
bool is_part_of(const Exception& part, const Exception& whole) {
    return part.traceback.get() == whole.traceback.get() && part.cause.get() == whole.cause.get() &&
           part.context.get() == whole.context.get();
}

Result<Owned> group_member(Thread& thread, Value group, Str& name) {
    Type& base = thread.type(Exc::BaseExceptionGroup);
    return bind_descriptor(thread, base.lookup(thread, name), group, base);
}

Result<void> collect_leaves(Thread& thread, Value exception, Set& identities) {
    TRY(thread.check_stack(" in collect_exception_group_leaf_ids"));
    if (!is_group(thread, exception))
        return identities.add(thread, make_int(thread, exception.bits()));
    Owned members = TRY(group_member(thread, exception, thread.name<"exceptions">()));
    for (Value member : *TRY(operand_as<Tuple>(thread, members)))
        TRY(collect_leaves(thread, member, identities));
    return {};
}

Result<bool> is_kept(Thread& thread, const Set& identities, Value exception) {
    return identities.contains(thread, make_int(thread, exception.bits()));
}
constexpr MethodDef is_kept_def = method<"is_kept(self, exception, /)", is_kept>("Tells whether a leaf is kept.");

}  // namespace

PYCORE_INTRINSIC(SplitGroup) {
    TRY(check_catchable(thread, operands[1]));
    Ref<Tuple> halves = TRY(split(thread, operands[0], operands[1]));
    if ((*halves)[0].is<Exception>())
        thread.handled->exception = (*halves)[0];
    return halves;
}

PYCORE_INTRINSIC(MergeRaised) {
    const Exception& original = *TRY(operand_as<Exception>(thread, operands[0]));
    Ref<Tuple> outcomes = TRY(Tuple::from(thread, TRY(operand_as<List>(thread, operands[1]))->values()));
    if (outcomes->length() == 0)
        return None;
    // At most one clause can have run for an exception that is not a group.
    if (!is_group(thread, original))
        return (*outcomes)[0];

    Ref<List> raised = make<List>(thread);
    Ref<Set> unhandled = make<Set>(thread);
    for (Value outcome : *outcomes) {
        if (!outcome.is<Exception>())
            continue;
        if (is_part_of(outcome.as<Exception>(), original))
            TRY(collect_leaves(thread, outcome, *unhandled));
        else
            TRY(raised->append(thread, outcome));
    }
    Owned subgroup = TRY(group_member(thread, original, thread.name<"subgroup">()));
    Owned remainder = TRY(call(thread, subgroup, NativeFunction::create(thread, is_kept_def, unhandled)));
    if (!remainder.is_none())
        TRY(raised->append(thread, remainder));
    if (raised->length() > 1)
        return make_group(thread, raised);
    return raised->length() == 1 ? (*raised)[0] : None;
}

}  // namespace pycore
