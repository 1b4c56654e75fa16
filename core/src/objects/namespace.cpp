// types.SimpleNamespace. It lies in the core because sys and time make these without importing anything.
#include "pycore/attributes.h"
#include "pycore/bind.h"
#include "pycore/call.h"
#include "pycore/classes.h"
#include "pycore/constructors.h"
#include "pycore/dict.h"

namespace pycore {
namespace {

struct Namespace : Object {
    static const TypeSpec spec;
};

Result<void> add_keywords(Thread& thread, Value self, Args args) {
    Ref<Dict> dict = TRY(instance_dict(thread, self));
    for (size_t position = 0; position < args.keyword_count(); ++position)
        TRY(dict->set(thread, args.keyword_name(position), args.keyword_value(position)));
    return {};
}

Result<void> namespace_init(Thread& thread, Namespace& self, Args args) {
    if (args.count > 1)
        return thread.raise(Exc::TypeError, "{} expected at most 1 argument, got {}", *self.shape->type->name,
                            args.count);
    if (args.count == 1) {
        Ref<Dict> given = make<Dict>(thread);
        TRY(given->update(thread, args[0]));
        for (size_t at = 0; DictEntry* entry = given->next(at);) {
            if (!entry->key.is<Str>())
                return thread.raise(Exc::TypeError, "keywords must be strings");
        }
        TRY(TRY(instance_dict(thread, self))->merge(thread, given));
    }
    return add_keywords(thread, self, args);
}

Result<Ref<Str>> namespace_repr(Thread& thread, Value self) {
    const Type& type = type_of(thread, self);
    std::string name = &type == &namespace_type(thread) ? "namespace" : type.display_name;
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return format_str(thread, "{}(...)", name);
    Ref<Dict> entries = TRY(TRY(instance_dict(thread, self))->copy(thread));
    StrBuilder text{thread};
    for (size_t at = 0; DictEntry* entry = entries->next(at);) {
        if (!entry->key.is<Str>() || entry->key.as<Str>().length() == 0)
            continue;
        TRY(text.append(*TRY(
            format_str(thread, "{}{}={}", text.length() == 0 ? "" : ", ", entry->key.as<Str>(), Repr{entry->value}))));
    }
    return format_str(thread, "{}({})", name, *TRY(text.finish()));
}

Result<Owned> namespace_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Namespace>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
        return NotImplemented;
    return compare(thread, op, TRY(instance_dict(thread, self)), TRY(instance_dict(thread, other)));
}

Result<Ref<Tuple>> namespace_reduce(Thread& thread, Namespace& self) {
    return pack(thread, *self.shape->type, Tuple::empty(thread), TRY(instance_dict(thread, self)));
}

Result<Owned> namespace_replace(Thread& thread, Namespace& self, Args changes) {
    Ref<Type> type = *self.shape->type;
    Owned copy = TRY(call(thread, type));
    if (!copy.is<Namespace>())
        return thread.raise(Exc::TypeError, "expect types.SimpleNamespace type, but {}() returned '{}' object", *type,
                            TypeName{copy});
    TRY(TRY(instance_dict(thread, copy))->merge(thread, TRY(instance_dict(thread, self))));
    TRY(add_keywords(thread, copy, changes));
    return copy;
}

constexpr MethodDef namespace_methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", new_empty<Namespace>>("Makes an empty namespace."),
    method<"__init__(self, /, *args, **kwargs)", namespace_init>("Sets attributes from a mapping and from keywords."),
    method<"__reduce__(self, /)", namespace_reduce>("Gives what pickle needs to rebuild the namespace."),
    method<"__replace__(self, /, **changes)", namespace_replace>("Gives a copy with some attributes changed."),
};

constinit const TypeSpec Namespace::spec{
    .name = "types.SimpleNamespace",
    .doc = "An object that is nothing but its attributes.",
    .layout = &layout_of<Namespace>,
    .flags = Subclassable | HasDict,
    .methods = namespace_methods,
    .slots =
        [](Slots& slots) {
            slots.repr = namespace_repr;
            slots.compare = namespace_compare;
        },
};

}  // namespace

Owned make_namespace(Thread& thread) { return make<Namespace>(thread); }
Type& namespace_type(Thread& thread) { return thread.type<Namespace>(); }

}  // namespace pycore
