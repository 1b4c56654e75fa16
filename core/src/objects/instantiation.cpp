// Calling a type.
#include "objects/type_details.h"
#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/classes.h"
#include "pycore/constructors.h"
#include "pycore/dict.h"
#include "pycore/native.h"
#include "pycore/operations.h"
#include "pycore/sequence.h"

namespace pycore {
namespace {

// The native type that is responsible for constructing the layout of this one's instances.
const Type& constructing_type(const Type& type) {
    const Type* native = &type;
    while (native->base && !native->details->has_native_new && native->layout == native->base->layout &&
           native->instance_kind == native->base->instance_kind)
        native = native->base.get();
    return *native;
}

[[gnu::cold]] Raised refuse_abstract(Thread& thread, Type& type) {
    Ref<List> names = TRY(List::from_iterable(thread, TRY(get_attr(thread, type, "__abstractmethods__"))));
    TRY(names->sort(thread));
    Ref<Str> listed = TRY(join(thread, *Str::from(thread, "', '"), names->values()));
    return thread.raise(Exc::TypeError,
                        "Can't instantiate abstract class {} without an implementation for abstract method{} '{}'",
                        type, names->length() > 1 ? "s" : "", *listed);
}

Result<Owned> call_new(Thread& thread, Type& type, Args args) {
    Str& name = thread.name<"__new__">();
    Owned constructor = type.lookup(thread, name);
    const auto* native = constructor.has_kind(Kind::NativeFunction) ? &constructor.as<NativeFunction>() : nullptr;
    if (native && native->owner.get() == &type && type.instance_kind != Kind::Object && !type.has(IsClass) &&
        type.details->has_native_new)
        return call_with_self(thread, constructor, type, args);
    bool is_objects = native && native->owner.get() == &thread.type(Kind::Object) && native->def->name() == "__new__";
    if (is_objects && type.instance_kind == Kind::Object)
        return create_plain_object(thread, type, args.count != 0 || args.names);
    if (!constructor || (native && !is_instantiable(type)))
        return thread.raise(Exc::TypeError, "cannot create '{}' instances", type);
    if (native && native->owner && native->def->name() == "__new__" && type.is_subtype_of(*native->owner)) {
        // Of the constructors in the MRO, only that of the base which gives the layout can build it.
        if (const Type& responsible = constructing_type(type); &responsible != native->owner.get())
            constructor = responsible.dict->get_name(name);
    } else if (type.shape->type == &thread.type<Type>()) {
        constructor = TRY(bind_descriptor(thread, constructor, {}, type));
    } else {
        constructor = TRY(get_attr(thread, type, name));
    }
    return call_with_self(thread, constructor, type, args);
}

// Most exception classes add nothing to the making of an instance. Empty if this one does.
Result<Owned> construct_as_ancestor(Thread& thread, Type& type, Args args) {
    const Type& ancestor = native_ancestor(type);
    if (!ancestor.slots.construct || overrides(thread, type, ancestor, thread.name<"__init__">()) ||
        overrides(thread, type, ancestor, thread.name<"__new__">()))
        return Owned{};
    return ancestor.slots.construct(thread, type, args);
}

}  // namespace

Result<bool> is_abstract(Thread& thread, Value value) {
    Owned mark = value ? TRY(find_attr(thread, value, thread.name<"__isabstractmethod__">())) : Owned{};
    return mark && TRY(is_true(thread, mark));
}

bool is_instantiable(const Type& type) { return constructing_type(type).details->has_native_new; }

Result<Owned> create_plain_object(Thread& thread, Type& type, bool has_arguments) {
    if (has_arguments) {
        if (!inherits_from_object(thread, type, thread.name<"__new__">()))
            return thread.raise(Exc::TypeError,
                                "object.__new__() takes exactly one argument (the type to instantiate)");
        if (inherits_from_object(thread, type, thread.name<"__init__">()))
            return thread.raise(Exc::TypeError, "{}() takes no arguments", type);
    }
    if (type.has(IsAbstract)) [[unlikely]]
        return refuse_abstract(thread, type);
    return Owned::adopt(allocate(thread, *type.instance_shape));
}

Result<Owned> call_type(Thread& thread, Value callee, Args args) {
    Type& type = callee.as<Type>();
    if (type.slots.construct) {
        Result<Owned> made = type.slots.construct(thread, type, args);
        if (made.failed() || made.value())
            return made;
    }
    if (type.instance_kind == Kind::Exception && type.has(IsClass)) {
        if (Owned made = TRY(construct_as_ancestor(thread, type, args)))
            return made;
    } else if (&type == &thread.type(Kind::Object) && args.count == 0 && !args.names) {
        return create_plain_object(thread, type, false);
    }
    TRY(thread.check_stack(" while calling a Python object"));
    Owned instance = TRY(call_new(thread, type, args));
    if (!has_type(thread, instance, type))
        return instance;
    Str& name = thread.name<"__init__">();
    Owned initializer = type_of(thread, instance).lookup(thread, name);
    // object.__init__ would only repeat the check of the arguments.
    if (!initializer || initializer == thread.type(Kind::Object).lookup(thread, name))
        return instance;
    Owned result = TRY(call_unbound(thread, initializer, instance, args));
    if (!result.is_none())
        return thread.raise(Exc::TypeError, "__init__() should return None, not '{}'", TypeName{result});
    return instance;
}

}  // namespace pycore
