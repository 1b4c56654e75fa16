// The descriptors that the core puts in types: members, native properties, slot wrappers and native methods.
#include "objects.h"
#include "pycore/exception_layouts.h"

namespace pycore::builtins {
namespace {

// What they all have.
struct Description {
    Type& owner;
    std::string name;
    const char* doc = nullptr;
};

Description describe(Value self) {
    if (const auto* wrapper = self.as_if<SlotWrapper>())
        return {*wrapper->owner, std::string{wrapper->name()}, wrapper->doc()};
    if (const auto* bound = self.as_if<BoundSlotWrapper>())
        return describe(bound->wrapper);
    if (const auto* property = self.as_if<NativeProperty>())
        return {*property->owner, property->def->name, property->def->doc};
    if (const auto* method = self.as_if<NativeFunction>())
        return {*method->owner, std::string{method->def->name()}, method->def->doc};
    return {*self.as<Member>().owner, self.as<Member>().name->utf8()};
}

[[gnu::cold]] Raised refuse_instance(Thread& thread, Value self, Value instance) {
    Description description = describe(self);
    return thread.raise(Exc::TypeError, "descriptor '{}' for '{}' objects doesn't apply to a '{}' object",
                        description.name, description.owner, TypeName{instance});
}

template <class Descriptor>
Result<void> check_instance(Thread& thread, Value self, Value instance) {
    if (!has_type(thread, instance, *self.as<Descriptor>().owner)) [[unlikely]]
        return refuse_instance(thread, self, instance);
    return {};
}

template <FixedString Noun>
Result<Ref<Str>> descriptor_repr(Thread& thread, Value self) {
    Description description = describe(self);
    return format_str(thread, "<{} '{}' of '{}' objects>", Noun.view(), description.name, description.owner);
}

Result<Ref<Str>> get_qualified_name(Thread& thread, Value self) {
    Description description = describe(self);
    return format_str(thread, "{}.{}", *description.owner.qualified_name, description.name);
}

Result<Owned> get_text_signature(Thread& thread, Value self) {
    if (const auto* bound = self.as_if<BoundSlotWrapper>())
        self = bound->wrapper;
    if (self.is<SlotWrapper>())
        return Str::from(thread, self.as<SlotWrapper>().parameters());
    return text_signature(thread, self.as<NativeFunction>());
}

Result<Owned> descriptor_reduce(Thread& thread, Value self) {
    Description description = describe(self);
    Value source = self.is<BoundSlotWrapper>() ? self.as<BoundSlotWrapper>().self.get() : Value{description.owner};
    return reduce_to_getattr(thread, source, Str::from(thread, description.name));
}

constexpr MethodDef descriptor_methods[] = {
    method<"__reduce__(self, /)", descriptor_reduce>("Gives what pickle needs to find the descriptor again."),
};

// Data descriptors have the first four, and callable ones the first five.
constexpr PropertyDef descriptor_properties[] = {
    property<[](Thread&, Value self) { return describe(self).name; }>("__name__"),
    property<get_qualified_name>("__qualname__"),
    property<[](Thread&, Value self) { return Value{describe(self).owner}; }>("__objclass__"),
    property<[](Thread& thread, Value self) { return doc_or_none(thread, describe(self).doc); }>("__doc__"),
    property<get_text_signature>("__text_signature__"),
    field<&BoundSlotWrapper::self>("__self__"),
};
constexpr auto data_properties = std::span{descriptor_properties}.first<4>();
constexpr auto callable_properties = std::span{descriptor_properties}.first<5>();

// See add_read_only_member().
bool is_read_only(Value member) { return !member.is<Member>(); }

Result<Owned> member_get(Thread& thread, Value self, Value instance, Value) {
    if (!instance)
        return self;
    TRY(check_instance<Member>(thread, self, instance));
    const Member& member = self.as<Member>();
    if (is_read_only(self))
        return reinterpret_cast<Ref<Object>&>(field_at(instance.object(), member.field)).or_none();
    if (Value value = fields_of(instance.object())[member.field])
        return value;
    Ref<Str> type_name = TRY(qualified_type_name(thread, type_of(thread, instance)));
    (void)thread.raise(Exc::AttributeError, "'{}' object has no attribute '{}'", *type_name, *member.name);
    return note_missing_attribute(thread, instance, *member.name);
}

Result<void> member_set(Thread& thread, Value self, Value instance, Value value) {
    TRY(check_instance<Member>(thread, self, instance));
    if (is_read_only(self))
        return thread.raise(Exc::AttributeError, "readonly attribute");
    Owned& field = fields_of(instance.object())[self.as<Member>().field];
    if (!value && !field)
        return thread.raise_with(Exc::AttributeError, self.as<Member>().name);
    field = value;
    return {};
}

Result<Owned> native_property_get(Thread& thread, Value self, Value instance, Value) {
    if (!instance)
        return self;
    TRY(check_instance<NativeProperty>(thread, self, instance));
    return self.as<NativeProperty>().def->get(thread, instance);
}

Result<void> native_property_set(Thread& thread, Value self, Value instance, Value value) {
    TRY(check_instance<NativeProperty>(thread, self, instance));
    const NativeProperty& property = self.as<NativeProperty>();
    if (!property.def->set)
        return thread.raise(Exc::AttributeError, "attribute '{}' of '{}' objects is not writable", property.def->name,
                            *property.owner);
    return property.def->set(thread, instance, value);
}

Result<Owned> slot_wrapper_get(Thread& thread, Value self, Value instance, Value) {
    if (!instance)
        return self;
    TRY(check_instance<SlotWrapper>(thread, self, instance));
    return make<BoundSlotWrapper>(thread, self.as<SlotWrapper>(), instance);
}

Result<Owned> slot_wrapper_call(Thread& thread, Value self, Args args) {
    const SlotWrapper& wrapper = self.as<SlotWrapper>();
    if (args.count == 0)
        return thread.raise(Exc::TypeError, "descriptor '{}' of '{}' object needs an argument", wrapper.name(),
                            *wrapper.owner);
    if (!has_type(thread, args[0], *wrapper.owner)) {
        return thread.raise(Exc::TypeError, "descriptor '{}' requires a '{}' object but received a '{}'",
                            wrapper.name(), *wrapper.owner, TypeName{args[0]});
    }
    return wrapper.call(thread, args[0], args.without_first());
}

void bound_slot_wrapper_slots(Slots& slots) {
    slots.repr = [](Thread& thread, Value self) {
        const auto& bound = self.as<BoundSlotWrapper>();
        return format_str(thread, "<method-wrapper '{}' of {} object at {}>", bound.wrapper->name(),
                          TypeName{bound.self}, address_of(bound.self));
    };
    slots.call = [](Thread& thread, Value self, Args args) {
        const auto& bound = self.as<BoundSlotWrapper>();
        return bound.wrapper->call(thread, bound.self, args);
    };
    slots.hash = [](Thread&, Value self) -> Result<Hash> {
        const auto& bound = self.as<BoundSlotWrapper>();
        return mix_hashes(hash_identity(bound.self), hash_identity(bound.wrapper));
    };
    slots.compare = [](Thread&, Value self, Value other, CompareOp op) -> Result<Owned> {
        const auto& left = self.as<BoundSlotWrapper>();
        const auto* right = other.as_if<BoundSlotWrapper>();
        if (!right || !is_equality(op))
            return NotImplemented;
        return answer_equality(op, left.wrapper.get() == right->wrapper.get() && left.self == right->self);
    };
}

Result<Owned> native_method_get(Thread& thread, Value self, Value instance, Value) {
    if (!instance)
        return self;
    TRY(check_instance<NativeFunction>(thread, self, instance));
    return self.as<NativeFunction>().bound_to(thread, instance);
}

Result<Owned> native_class_method_get(Thread& thread, Value self, Value instance, Value owner) {
    NativeFunction& method = self.as<NativeFunction>();
    Value cls = owner ? owner : type_of(thread, instance);
    if (!cls.is<Type>()) {
        return thread.raise(Exc::TypeError, "descriptor '{}' for type '{}' needs a type, not a '{}' as arg 2",
                            method.def->name(), *method.owner, TypeName{cls});
    }
    if (!cls.as<Type>().is_subtype_of(*method.owner)) {
        return thread.raise(Exc::TypeError, "descriptor '{}' requires a subtype of '{}' but received '{}'",
                            method.def->name(), *method.owner, cls.as<Type>());
    }
    return method.bound_to(thread, cls);
}

}  // namespace

// Caches take a Kind::Member for a writable field, so this one gives up its kind.
Result<void> add_read_only_member(Thread& thread, Type& owner, std::string_view name, size_t offset) {
    Ref<Member> member = make<Member>(thread);
    member->kind = member->exact_kind = Kind::Native;
    member->owner = owner;
    member->name = intern(thread, name);
    member->field = static_cast<uint32_t>(offset);
    return owner.define(thread, *member->name, member);
}

constinit const TypeSpec member_spec{
    .name = "member_descriptor",
    .methods = descriptor_methods,
    .properties = data_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = descriptor_repr<"member">;
            slots.descriptor_get = member_get;
            slots.descriptor_set = member_set;
        },
};

constinit const TypeSpec native_property_spec{
    .name = "getset_descriptor",
    .properties = data_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = descriptor_repr<"attribute">;
            slots.descriptor_get = native_property_get;
            slots.descriptor_set = native_property_set;
        },
};

constinit const TypeSpec slot_wrapper_spec{
    .name = "wrapper_descriptor",
    .flags = BindsLikeFunction,
    .methods = descriptor_methods,
    .properties = callable_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = descriptor_repr<"slot wrapper">;
            slots.call = slot_wrapper_call;
            slots.descriptor_get = slot_wrapper_get;
        },
};

constinit const TypeSpec bound_slot_wrapper_spec{
    .name = "method-wrapper",
    .methods = descriptor_methods,
    .properties = descriptor_properties,
    .slots = bound_slot_wrapper_slots,
};

constinit const TypeSpec native_method_spec{
    .name = "method_descriptor",
    .flags = BindsLikeFunction,
    .methods = descriptor_methods,
    .properties = callable_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = descriptor_repr<"method">;
            slots.call = call_native;
            slots.descriptor_get = native_method_get;
        },
};

constinit const TypeSpec native_class_method_spec{
    .name = "classmethod_descriptor",
    .properties = callable_properties,
    .slots =
        [](Slots& slots) {
            slots.repr = descriptor_repr<"method">;
            slots.call = call_native;
            slots.descriptor_get = native_class_method_get;
        },
};

}  // namespace pycore::builtins
