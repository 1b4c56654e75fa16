// Bound methods, and native functions both free and bound.
#include "objects.h"

namespace pycore::builtins {
namespace {

Result<Owned> method_new(Thread& thread, Type&, Value function, Value instance) {
    if (!is_callable(thread, function))
        return thread.raise(Exc::TypeError, "first argument must be callable");
    if (instance.is_none())
        return thread.raise(Exc::TypeError, "instance must not be None");
    return make<BoundMethod>(thread, function, instance);
}

// Methods of methods can be nested to any depth.
Result<Value> function_of(Thread& thread, Value method) {
    TRY(thread.check_stack());
    return method.as<BoundMethod>().function.get();
}

// Whatever the method's own type lacks is read from the function.
Result<Owned> method_get_attr(Thread& thread, Value self, Str& name) {
    Type& type = type_of(thread, self);
    if (Value attribute = type.lookup(thread, name))
        return bind_descriptor(thread, attribute, self, type);
    return get_attr(thread, TRY(function_of(thread, self)), name);
}

Result<Ref<Str>> method_repr(Thread& thread, Value self) {
    const auto& method = self.as<BoundMethod>();
    Owned name = TRY(find_attr(thread, method.function, thread.name<"__qualname__">()));
    if (!name)
        name = TRY(find_attr(thread, method.function, thread.name<"__name__">()));
    if (!name.is<Str>())
        name = thread.name<"?">();
    return format_str(thread, "<bound method {} of {}>", name.as<Str>(), Repr{method.self});
}

Result<Hash> method_hash(Thread& thread, Value self) {
    return mix_hashes(hash_identity(self.as<BoundMethod>().self), TRY(hash(thread, TRY(function_of(thread, self)))));
}

Result<Owned> method_compare(Thread& thread, Value self, Value other, CompareOp op) {
    const auto* right = other.as_if<BoundMethod>();
    if (!right || !is_equality(op))
        return NotImplemented;
    bool has_same_function = TRY(same_or_equal(thread, TRY(function_of(thread, self)), right->function));
    return answer_equality(op, has_same_function && self.as<BoundMethod>().self == right->self);
}

Result<Owned> method_reduce(Thread& thread, BoundMethod& self) {
    return reduce_to_getattr(thread, self.self, TRY(get_attr(thread, self.function, thread.name<"__name__">())));
}

Result<Owned> get_method_doc(Thread& thread, Value self) {
    return get_attr(thread, TRY(function_of(thread, self)), thread.name<"__doc__">());
}

constexpr MethodDef method_methods[] = {
    method<"__new__(cls, function, instance, /)", method_new>("Binds a callable to its first argument."),
    method<"__reduce__(self, /)", method_reduce>("Gives what pickle needs to find the method again."),
};

constexpr PropertyDef method_properties[] = {
    read_only(field<&BoundMethod::function>("__func__", "The callable behind the method.")),
    read_only(field<&BoundMethod::self>("__self__", "The object that the method is bound to.")),
    property<get_method_doc>("__doc__"),
};

// The object or class that it is a method of. Empty for a module's function.
Value receiver_of(const NativeFunction& function) {
    if (function.owner)
        return function.self ? function.self.get() : Value{function.owner};
    return function.self.is<Module>() || function.self.is_none() ? Value{} : function.self.get();
}

Result<Ref<Str>> native_repr(Thread& thread, Value self) {
    const auto& function = self.as<NativeFunction>();
    Value receiver = receiver_of(function);
    if (!receiver)
        return format_str(thread, "<built-in function {}>", function.def->name());
    return format_str(thread, "<built-in method {} of {} object at {}>", function.def->name(), TypeName{receiver},
                      address_of(receiver));
}

Result<Hash> native_hash(Thread&, Value self) {
    const auto& function = self.as<NativeFunction>();
    return mix_hashes(hash_identity(function.self.or_none()),
                      static_cast<Hash>(reinterpret_cast<uintptr_t>(function.def->thunk) >> 4));
}

Result<Owned> native_compare(Thread&, Value self, Value other, CompareOp op) {
    if (!other.has_kind(Kind::NativeFunction) || !is_equality(op))
        return NotImplemented;
    const auto& left = self.as<NativeFunction>();
    const auto& right = other.as<NativeFunction>();
    return answer_equality(op, left.def == right.def && left.self == right.self);
}

Result<Ref<Str>> get_native_qualified_name(Thread& thread, NativeFunction& self) {
    Value receiver = receiver_of(self);
    if (!receiver)
        return Str::from(thread, self.def->name());
    Owned cls = receiver.is<Type>() ? receiver : type_of(thread, receiver);
    Owned prefix = TRY(get_attr(thread, cls, thread.name<"__qualname__">()));
    if (!prefix.is<Str>())
        return thread.raise(Exc::TypeError, "<method>.__class__.__qualname__ is not a unicode object");
    return format_str(thread, "{}.{}", prefix.as<Str>(), self.def->name());
}

Result<Owned> native_reduce(Thread& thread, NativeFunction& self) {
    Ref<Str> name = Str::from(thread, self.def->name());
    Value receiver = receiver_of(self);
    return receiver ? reduce_to_getattr(thread, receiver, name) : Owned{name};
}

constexpr MethodDef native_methods[] = {
    method<"__reduce__(self, /)", native_reduce>("Gives what pickle needs to find the function again."),
};

constexpr PropertyDef native_properties[] = {
    property<[](Thread&, NativeFunction& self) { return self.def->name(); }>("__name__"),
    property<get_native_qualified_name>("__qualname__"),
    property<[](Thread& thread, NativeFunction& self) { return doc_or_none(thread, self.def->doc); }>("__doc__"),
    property<text_signature>("__text_signature__"),
    field<&NativeFunction::self>("__self__"),
    writable_field<&NativeFunction::module_name>("__module__"),
};

}  // namespace

constinit const TypeSpec bound_method_spec{
    .name = "method",
    .doc = "A callable bound to its first argument.",
    .flags = WeaklyReferenceable,
    .methods = method_methods,
    .properties = method_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = method_repr;
            slots.hash = method_hash;
            slots.compare = method_compare;
            slots.call = call_bound_method;
            slots.get_attr = method_get_attr;
            slots.descriptor_get = [](Thread&, Value self, Value, Value) -> Result<Owned> { return self; };
        },
};

constinit const TypeSpec native_function_spec{
    .name = "builtin_function_or_method",
    .flags = WeaklyReferenceable,
    .methods = native_methods,
    .properties = native_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = native_repr;
            slots.hash = native_hash;
            slots.compare = native_compare;
            slots.call = call_native;
        },
};

}  // namespace pycore::builtins
