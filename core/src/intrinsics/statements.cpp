// Intrinsics for imports, namespaces, displays and `with`.
#include "intrinsics/functions.h"

namespace pycore {
namespace {

Result<Value> namespace_of(Thread& thread, Frame& frame) {
    if (frame.code->has(Optimized))
        return thread.raise(Exc::SystemError, "no locals found");
    return frame.names();
}

Result<Ref<Str>> name_operand(Thread& thread, Value operand) {
    return intern(thread, *TRY(operand_as<Str>(thread, operand)));
}

Result<Owned> manager_method(Thread& thread, Value manager, Str& name, const char* kind, const char* detail) {
    if (Owned method = TRY(find_special(thread, manager, name)))
        return method;
    return thread.raise(Exc::TypeError, "'{}' object does not support the {}context manager protocol{}",
                        TypeName{manager}, kind, detail);
}

}  // namespace

PYCORE_INTRINSIC(ImportName) {
    return import_name(thread, frame, *TRY(name_operand(thread, operands[2])), operands[1], operands[0]);
}

PYCORE_INTRINSIC(ImportFrom) { return import_from(thread, operands[0], *TRY(name_operand(thread, operands[1]))); }

PYCORE_INTRINSIC(ImportStar) {
    TRY(import_star(thread, operands[0], TRY(namespace_of(thread, frame))));
    return None;
}

PYCORE_INTRINSIC(PrintExpression) {
    Owned hook = sys_namespace(thread).get_name(thread.name<"displayhook">());
    if (!hook)
        return thread.raise(Exc::RuntimeError, "lost sys.displayhook");
    return call(thread, hook, operands[0]);
}

PYCORE_INTRINSIC(ListToTuple) { return Tuple::from(thread, TRY(operand_as<List>(thread, operands[0]))->values()); }

// CPython builds a constant set twice, the second time in the order of the first, and programs can see the result.
Result<Owned> freeze_set(Thread& thread, Value items) {
    Ref<Set> first = TRY(Set::from_iterable(thread, Kind::FrozenSet, items));
    Ref<Tuple> reordered = TRY(Tuple::from_iterable(thread, first));
    return Set::from_iterable(thread, Kind::FrozenSet, reordered);
}

PYCORE_INTRINSIC(FreezeSet) { return freeze_set(thread, operands[0]); }

PYCORE_INTRINSIC(Namespace) { return namespace_of(thread, frame); }

PYCORE_INTRINSIC(FromDictOrGlobals) {
    Ref<Str> name = TRY(name_operand(thread, operands[1]));
    for (Value mapping : {operands[0], Value{frame.globals()}, frame.builtins()}) {
        if (Owned found = TRY(find_item(thread, mapping, name)))
            return found;
    }
    return raise_name_error(thread, *name);
}

PYCORE_INTRINSIC(SetUpAnnotations) {
    Value names = TRY(namespace_of(thread, frame));
    Str& key = thread.name<"__annotations__">();
    if (!TRY(find_item(thread, names, key)))
        TRY(set_item(thread, names, key, make<Dict>(thread)));
    return None;
}

PYCORE_INTRINSIC(BuildClass) {
    if (Owned builder = TRY(find_item(thread, frame.builtins(), thread.name<"__build_class__">())))
        return builder;
    return thread.raise(Exc::NameError, "__build_class__ not found");
}

PYCORE_INTRINSIC(AssertionError) { return thread.type(Exc::AssertionError); }

PYCORE_INTRINSIC(EnterMethod) { return manager_method(thread, operands[0], thread.name<"__enter__">(), "", ""); }

PYCORE_INTRINSIC(ExitMethod) {
    return manager_method(thread, operands[0], thread.name<"__exit__">(), "", " (missed __exit__ method)");
}

PYCORE_INTRINSIC(AsyncEnterMethod) {
    return manager_method(thread, operands[0], thread.name<"__aenter__">(), "asynchronous ", "");
}

PYCORE_INTRINSIC(AsyncExitMethod) {
    return manager_method(thread, operands[0], thread.name<"__aexit__">(), "asynchronous ",
                          " (missed __aexit__ method)");
}

PYCORE_INTRINSIC(TypeOf) { return type_of(thread, operands[0]); }

PYCORE_INTRINSIC(TracebackOf) { return TRY(operand_as<Exception>(thread, operands[0]))->traceback.or_none(); }

}  // namespace pycore
