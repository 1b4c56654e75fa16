// isinstance() and issubclass(). Anything with a tuple of __bases__ counts as a class.
#include "pycore/class_checks.h"

#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/operations.h"
#include "pycore/sequence.h"

namespace pycore {
namespace {

Result<Ref<Tuple>> claimed_bases(Thread& thread, Value cls) {
    Owned bases = TRY(find_attr(thread, cls, thread.name<"__bases__">()));
    return bases.is<Tuple>() ? std::move(bases).cast<Tuple>() : nullptr;
}

Result<void> require_class(Thread& thread, Value cls, const char* complaint) {
    if (!TRY(claimed_bases(thread, cls)))
        return thread.raise(Exc::TypeError, complaint);
    return {};
}

Result<bool> claims_descent(Thread& thread, Value derived, Value cls) {
    TRY(thread.check_stack(" in __issubclass__"));
    if (derived == cls)
        return true;
    Ref<Tuple> bases = TRY(claimed_bases(thread, derived));
    for (Value base : bases ? bases->values() : Values{}) {
        if (TRY(claims_descent(thread, base, cls)))
            return true;
    }
    return false;
}

}  // namespace

bool reports_real_class(Thread& thread, const Type& type) {
    if (type.has(HasOwnModel))
        return true;
    if (!type.has(IsClass))
        return type.instance_kind != Kind::Native && type.instance_kind != Kind::WeakRef &&
               type.instance_kind != Kind::Super;
    Str& name = thread.name<"__class__">();
    return type.slots.get_attr == object_get_attr &&
           type.lookup(thread, name) == thread.type(Kind::Object).lookup(thread, name);
}

namespace {

using Check = Result<bool> (*)(Thread&, Value, Value);

// Spreads a check over a tuple, or leaves it to the metaclass's hook.
Result<bool> check_by_hook(Thread& thread, Value subject, Value classes, Str& hook, const char* where, Check whole,
                           Check by_default) {
    TRY(thread.check_stack(where));
    if (classes.is<Tuple>()) {
        for (Value cls : classes.as<Tuple>()) {
            if (TRY(whole(thread, subject, cls)))
                return true;
        }
        return false;
    }
    if (Owned method = type_of(thread, classes).lookup(thread, hook))
        return is_true(thread, TRY(call_unbound(thread, method, classes, Args{&subject, 1})));
    return by_default(thread, classes, subject);
}

}  // namespace

Result<bool> default_instance_check(Thread& thread, Value cls, Value instance) {
    if (cls.is<Type>()) {
        const Type& actual = type_of(thread, instance);
        if (actual.is_subtype_of(cls.as<Type>()) || cls == thread.type(Kind::Object))
            return true;
        if (reports_real_class(thread, actual))
            return false;
        Owned claimed = TRY(find_attr(thread, instance, thread.name<"__class__">()));
        return claimed.is<Type>() && claimed.as<Type>().is_subtype_of(cls.as<Type>());
    }
    TRY(require_class(thread, cls, "isinstance() arg 2 must be a type, a tuple of types, or a union"));
    Owned claimed = TRY(find_attr(thread, instance, thread.name<"__class__">()));
    return claimed ? claims_descent(thread, claimed, cls) : false;
}

Result<bool> default_subclass_check(Thread& thread, Value cls, Value derived) {
    if (cls.is<Type>() && derived.is<Type>())
        return derived.as<Type>().is_subtype_of(cls.as<Type>());
    TRY(require_class(thread, derived, "issubclass() arg 1 must be a class"));
    TRY(require_class(thread, cls, "issubclass() arg 2 must be a class, a tuple of classes, or a union"));
    return claims_descent(thread, derived, cls);
}

Result<bool> is_instance(Thread& thread, Value value, Value class_or_tuple) {
    if (Value{type_of(thread, value)} == class_or_tuple)
        return true;
    if (class_or_tuple.is_exact<Type>())
        return default_instance_check(thread, class_or_tuple, value);
    return check_by_hook(thread, value, class_or_tuple, thread.name<"__instancecheck__">(), " in __instancecheck__",
                         is_instance, default_instance_check);
}

Result<bool> is_subclass(Thread& thread, Value derived, Value class_or_tuple) {
    if (class_or_tuple.is_exact<Type>())
        return default_subclass_check(thread, class_or_tuple, derived);
    return check_by_hook(thread, derived, class_or_tuple, thread.name<"__subclasscheck__">(), " in __subclasscheck__",
                         is_subclass, default_subclass_check);
}

}  // namespace pycore
