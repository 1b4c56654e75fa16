// types.UnionType
#include "generics.h"

namespace pycore::builtins {
namespace {

bool can_join(Thread& thread, Value value) {
    const Type& type = type_of(thread, value);
    return value.is_none() || value.is<Type>() || value.is<GenericAlias>() || value.is<Union>() ||
           (!type.has(IsClass) && type.display_name == "typing.TypeAliasType");
}

Result<bool> has_member(Thread& thread, const List& members, Value candidate) {
    for (Value member : members.values()) {
        if (member == candidate || (member.is<GenericAlias>() && candidate.is<GenericAlias>() &&
                                    TRY(same_or_equal(thread, candidate, member))))
            return true;
    }
    return false;
}

Result<Ref<Set>> member_set(Thread& thread, Value self) {
    return Set::from_iterable(thread, Kind::FrozenSet, self.as<Union>().arguments);
}

Result<Ref<Str>> union_repr(Thread& thread, Value self) {
    StrBuilder text{thread};
    for (Value member : *self.as<Union>().arguments) {
        TRY(text.append(text.length() ? " | " : ""));
        TRY(member == thread.type(Kind::None) ? text.append("None") : append_type(thread, text, member));
    }
    return text.finish();
}

Result<Owned> union_compare(Thread& thread, Value self, Value other, CompareOp op) {
    if (!other.is<Union>() || (op != CompareOp::Equal && op != CompareOp::NotEqual))
        return NotImplemented;
    return compare(thread, op, TRY(member_set(thread, self)), TRY(member_set(thread, other)));
}

Result<Owned> union_get_item(Thread& thread, Value self, Value key) {
    Ref<Tuple> members = TRY(self.as<Union>().substitute(thread, key));
    Owned joined;
    for (Value member : *members)
        joined = joined ? TRY(binary(thread, BinaryOp::Or, joined, member)) : Owned{member};
    return joined ? joined : Owned{self};
}

Result<Owned> union_get_attr(Thread& thread, Value self, Str& name) {
    return name.equals("__module__") ? get_attr(thread, type_of(thread, self), name)
                                     : object_get_attr(thread, self, name);
}

Result<Ref<Tuple>> get_parameters(Thread& thread, Union& self) { return self.type_parameters(thread); }
Value get_arguments(Thread&, Union& self) { return self.arguments; }

Result<bool> has_instance(Thread& thread, Union& self, Value instance) {
    return is_instance(thread, instance, self.arguments);
}

Result<bool> has_subclass(Thread& thread, Union& self, Value derived) {
    return is_subclass(thread, derived, self.arguments);
}

constexpr MethodDef methods[] = {
    method<"__instancecheck__(self, instance, /)", has_instance>("Tells whether it is an instance of any member."),
    method<"__subclasscheck__(self, subclass, /)", has_subclass>("Tells whether it derives from any member."),
};

constexpr PropertyDef properties[] = {
    property<get_arguments>("__args__"),
    property<get_parameters>("__parameters__", "The type variables among the members."),
};

}  // namespace

constinit const TypeSpec Union::spec{.name = "types.UnionType",
                                     .doc = "A choice of types, such as int | str.",
                                     .layout = &layout_of<Union>,
                                     .flags = IsMapping,
                                     .methods = methods,
                                     .properties = properties,
                                     .slots = [](Slots& slots) {
                                         slots.repr = union_repr;
                                         slots.hash = [](Thread& thread, Value self) -> Result<Hash> {
                                             return hash(thread, TRY(member_set(thread, self)));
                                         };
                                         slots.compare = union_compare;
                                         slots.get_attr = union_get_attr;
                                         slots.get_item = union_get_item;
                                         slots.set_both(BinaryOp::Or, new_union);
                                     }};

Result<Owned> new_union(Thread& thread, Value left, Value right) {
    if (!can_join(thread, left) || !can_join(thread, right))
        return NotImplemented;
    Ref<List> members = make<List>(thread);
    for (Value side : {left, right}) {
        Value single = side.is_none() ? thread.type(Kind::None) : side;
        for (Value member : side.is<Union>() ? side.as<Union>().arguments->values() : Values{&single, 1}) {
            if (!TRY(has_member(thread, *members, member)))
                TRY(members->append(thread, member));
        }
    }
    if (members->length() == 1)
        return (*members)[0];
    Ref<Union> joined = make<Union>(thread);
    joined->arguments = TRY(Tuple::from(thread, members->values()));
    return joined;
}

}  // namespace pycore::builtins
