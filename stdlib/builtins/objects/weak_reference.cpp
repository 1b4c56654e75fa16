// weakref.ref. The core makes these too, so their type cannot wait for _weakref to be imported.
#include "objects.h"
#include "pycore/weak_lists.h"

namespace pycore::builtins {
namespace {

Result<Ref<WeakRef>> reference_new(Thread& thread, Type& cls, Args args) {
    TRY(expect_positional(thread, "__new__", args, 1, 2));
    return create_weak_reference(thread, cls, args[0], args.count == 2 ? args[1] : None);
}

Result<void> reference_init(Thread& thread, Value, Args args) {
    TRY(refuse_keywords(thread, "ref", args));
    return expect_positional(thread, "__init__", args, 1, 2);
}

Result<Owned> construct_reference(Thread& thread, Type& cls, Args args) {
    return args.names ? Result<Owned>{Owned{}} : reference_new(thread, cls, args);
}

Result<Owned> reference_call(Thread& thread, Value self, Args args) {
    if (args.count != 0 || args.names) [[unlikely]] {
        TRY(refuse_keywords(thread, "weakref", args));
        TRY(expect_positional(thread, "weakref", args, 0, 0));
    }
    Value referent = self.as<WeakRef>().get();
    return referent ? referent : None;
}

// The hash outlives the referent, so that a dead reference can still be found in a dict.
Result<Hash> reference_hash(Thread& thread, Value self) {
    WeakRef& reference = self.as<WeakRef>();
    if (reference.cached_hash == -1) {
        Owned referent = reference.get();
        if (!referent)
            return thread.raise(Exc::TypeError, "weak object has gone away");
        TRY(thread.check_stack());
        reference.cached_hash = TRY(hash(thread, referent));
    }
    return reference.cached_hash;
}

Result<Owned> reference_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!is_equality(op) || !has_type(thread, other, thread.type<WeakRef>()))
        return NotImplemented;
    Owned left = self.as<WeakRef>().get();
    Owned right = other.as<WeakRef>().get();
    if (!left || !right)
        return answer_equality(op, self == other);
    return compare(thread, op, left, right);
}

Result<Ref<Str>> reference_repr(Thread& thread, Value self) {
    Owned referent = self.as<WeakRef>().get();
    if (!referent)
        return format_str(thread, "<weakref at {}; dead>", address_of(self));
    Owned name = TRY(find_special(thread, referent, thread.name<"__name__">()));
    return format_str(thread, "<weakref at {}; to '{}' at {}{}>", address_of(self),
                      *TRY(qualified_type_name(thread, type_of(thread, referent))), address_of(referent),
                      name.is<Str>() ? " (" + name.as<Str>().utf8() + ")" : "");
}

constexpr MethodDef reference_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", reference_new>(
        "Makes a weak reference, with a callback if one is given."),
    method<"__init__(self, /, *args, **kwargs)", reference_init>("Checks the arguments, and does no more."),
    generic_class_getitem,
};

constexpr PropertyDef reference_properties[] = {field<&WeakRef::callback>("__callback__")};

}  // namespace

constinit const TypeSpec weak_reference_spec{
    .name = "weakref.ReferenceType",
    .doc = "Refers to an object without keeping it alive. Calling it gives the object, or None.",
    .flags = Subclassable,
    .methods = reference_methods,
    .properties = reference_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = reference_repr;
            slots.hash = reference_hash;
            slots.compare = reference_compare;
            slots.call = reference_call;
            slots.construct = construct_reference;
        },
};

}  // namespace pycore::builtins
