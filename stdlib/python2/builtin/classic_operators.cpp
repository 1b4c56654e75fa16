// The slots of classic instances. Each finds its special method as it would any attribute, so one may come from the
// instance itself or from __getattr__, and every classic class has every slot.
#include "builtin.h"

namespace pycore::python2 {
namespace {

template <FixedString Name>
Result<InstanceMethod> find(Thread& thread, Value self) {
    return InstanceMethod::find(thread, self, thread.name<Name>());
}

// Raises AttributeError if there is none.
template <class... Arguments>
Result<Owned> call_named(Thread& thread, Value self, Str& name, const Arguments&... arguments) {
    if (type_of(thread, self).slots.get_attr != object_get_attr)
        return InstanceMethod{TRY(get_attr(thread, self, name)), {}}(thread, arguments...);
    InstanceMethod method = TRY(InstanceMethod::find(thread, self, name));
    return method ? method(thread, arguments...) : raise_attribute_error(thread, self, name);
}

template <FixedString Name>
Result<Owned> call_plain(Thread& thread, Value self) {
    return call_named(thread, self, thread.name<Name>());
}

Result<Ref<Str>> checked_text(Thread& thread, const char* name, Owned text) {
    if (!text.is<Str>())
        return thread.raise(Exc::TypeError, "{} returned non-string (type {})", name, TypeName{text});
    return std::move(text).cast<Str>();
}

Result<Ref<Str>> instance_repr(Thread& thread, Value self) {
    if (InstanceMethod method = TRY(find<"__repr__">(thread, self)))
        return coerce_to_str(thread, TRY(checked_text(thread, "__repr__", TRY(method(thread)))));
    return format_str(thread, "<{} instance at {}>", *TRY(classic_name(thread, type_of(thread, self), "?.")),
                      address_of(self));
}

Result<Ref<Str>> instance_str(Thread& thread, Value self) {
    InstanceMethod method = TRY(find<"__str__">(thread, self));
    return method ? checked_text(thread, "__str__", TRY(method(thread))) : instance_repr(thread, self);
}

Result<Hash> instance_hash(Thread& thread, Value self) {
    InstanceMethod method = TRY(find<"__hash__">(thread, self));
    if (!method) {
        if (TRY(find<"__eq__">(thread, self)) || TRY(find<"__cmp__">(thread, self)))
            return thread.raise(Exc::TypeError, "unhashable instance");
        return hash_identity(self);
    }
    Owned number = TRY(method(thread));
    if (!is_int(number))
        return thread.raise(Exc::TypeError, "__hash__() should return an int");
    if (int64_t exact = 0; int_fits(number, exact))
        return exact == -1 ? -2 : exact;
    return hash_int(number);
}

Result<Owned> instance_compare(Thread& thread, Value self, Value other, CompareOp op) {
    InstanceMethod method = TRY(InstanceMethod::find(thread, self, compare_method_name(thread, op)));
    return method ? method(thread, other) : NotImplemented;
}

Result<Index> checked_count(Thread& thread, const char* name, Value count) {
    if (!is_int(count))
        return thread.raise(Exc::TypeError, "{} should return an int", name);
    if (int_sign(count) < 0)
        return thread.raise(Exc::ValueError, "{} should return >= 0", name);
    return to_index(thread, count);
}

Result<bool> instance_truth(Thread& thread, Value self) {
    InstanceMethod method = TRY(find<"__nonzero__">(thread, self));
    if (!method)
        method = TRY(find<"__len__">(thread, self));
    return !method || TRY(checked_count(thread, "__nonzero__", TRY(method(thread)))) > 0;
}

Result<Owned> instance_call(Thread& thread, Value self, Args args) {
    if (InstanceMethod method = TRY(find<"__call__">(thread, self)))
        return method.call_with(thread, args);
    return thread.raise(Exc::AttributeError, "{} instance has no __call__ method", *type_of(thread, self).name);
}

Result<void> instance_set_item(Thread& thread, Value self, Value key, Value value) {
    TRY(value ? call_named(thread, self, thread.name<"__setitem__">(), key, value)
              : call_named(thread, self, thread.name<"__delitem__">(), key));
    return {};
}

Result<Owned> instance_iter(Thread& thread, Value self) {
    if (InstanceMethod method = TRY(find<"__iter__">(thread, self))) {
        Owned iterator = TRY(method(thread));
        if (!type_of(thread, iterator).slots.next)
            return thread.raise(Exc::TypeError, "__iter__ returned non-iterator of type '{}'", TypeName{iterator});
        return iterator;
    }
    if (!TRY(find<"__getitem__">(thread, self)))
        return thread.raise(Exc::TypeError, "iteration over non-sequence");
    return iterate_by_index(thread, self);
}

Result<bool> instance_contains(Thread& thread, Value self, Value wanted) {
    if (InstanceMethod method = TRY(find<"__contains__">(thread, self)))
        return is_true(thread, TRY(method(thread, wanted)));
    return contains_by_iterating(thread, self, wanted);
}

Result<Owned> instance_next(Thread& thread, Value self) {
    InstanceMethod method = TRY(find<"next">(thread, self));
    return method ? method(thread) : thread.raise(Exc::TypeError, "instance has no next() method");
}

Result<Owned> instance_index(Thread& thread, Value self) {
    InstanceMethod method = TRY(find<"__index__">(thread, self));
    return method ? method(thread) : thread.raise(Exc::TypeError, "object cannot be interpreted as an index");
}

enum class Turn : uint8_t { Left, Right, InPlace };

// One operand's turn. If its __coerce__ gives something other than an instance, the operation starts again with that.
Result<Owned> take_turn(Thread& thread, BinaryOp op, Turn turn, Owned self, Owned other) {
    if (TRY(coerce_by_method(thread, self, other)) && !is_classic_instance(self)) {
        TRY(thread.check_stack(" after coercion"));
        if (turn == Turn::Right)
            return binary(thread, op, other, self);
        return (turn == Turn::Left ? binary : in_place)(thread, op, self, other);
    }
    auto name_of = turn == Turn::Left    ? binary_method_name
                   : turn == Turn::Right ? reflected_method_name
                                         : in_place_method_name;
    InstanceMethod method = TRY(InstanceMethod::find(thread, self, name_of(thread, op)));
    return method ? method(thread, other) : NotImplemented;
}

template <BinaryOp Op, Turn Whose>
Result<Owned> operate(Thread& thread, Value left, Value right) {
    return Whose == Turn::Right ? take_turn(thread, Op, Whose, right, left) : take_turn(thread, Op, Whose, left, right);
}

template <size_t... Ops>
void fill_operators(Slots& slots, std::index_sequence<Ops...>) {
    slots.binary = {{operate<BinaryOp{Ops}, Turn::Left>...}};
    slots.reflected = {{operate<BinaryOp{Ops}, Turn::Right>...}};
    slots.in_place = {{operate<BinaryOp{Ops}, Turn::InPlace>...}};
    slots.in_place[BinaryOp::DivMod] = nullptr;
}

Result<Owned> instance_power_modulo(Thread& thread, Value base, Value exponent, Value modulus) {
    if (!is_classic_instance(base))
        return NotImplemented;
    return call_named(thread, base, thread.name<"__pow__">(), exponent, modulus);
}

}  // namespace

Result<InstanceMethod> InstanceMethod::find(Thread& thread, Value self, Str& name) {
    const Type& type = type_of(thread, self);
    if (type.slots.get_attr == object_get_attr && !own_attribute(self, name)) {
        if (Value attribute = type.lookup(thread, name); !attribute || attribute.is<Function>())
            return InstanceMethod{attribute, self};
    }
    return InstanceMethod{TRY(find_attr(thread, self, name)), {}};
}

Result<Owned> InstanceMethod::call_with(Thread& thread, Args args) const {
    TRY(thread.check_stack(" while calling a Python object"));
    return self ? call_with_self(thread, callee, self, args) : pycore::call_with(thread, callee, args);
}

bool intercepts(Thread& thread, Value instance, const Str& name) {
    const Type& type = type_of(thread, instance);
    return type.slots.get_attr != object_get_attr || type.lookup(thread, thread.name<"__coerce__">()) ||
           own_attribute(instance, name);
}

void fill_instance_slots(Slots& slots) {
    slots.repr = instance_repr;
    slots.str = instance_str;
    slots.hash = instance_hash;
    slots.compare = instance_compare;
    slots.truth = instance_truth;
    slots.call = instance_call;
    slots.length = [](Thread& thread, Value self) -> Result<Index> {
        return checked_count(thread, "__len__()", TRY(call_plain<"__len__">(thread, self)));
    };
    slots.get_item = [](Thread& thread, Value self, Value key) {
        return call_named(thread, self, thread.name<"__getitem__">(), key);
    };
    slots.set_item = instance_set_item;
    slots.contains = instance_contains;
    slots.iter = instance_iter;
    slots.next = instance_next;
    fill_operators(slots, std::make_index_sequence<static_cast<size_t>(BinaryOp::Count)>{});
    slots.power_modulo = instance_power_modulo;
    slots.unary = {{call_plain<"__neg__">, call_plain<"__pos__">, call_plain<"__invert__">, call_plain<"__abs__">}};
    slots.to_index = instance_index;
    slots.to_int = int_of;
    slots.to_float = call_plain<"__float__">;
}

}  // namespace pycore::python2
