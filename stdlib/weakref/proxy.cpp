// Weak proxies, which pass every operation on to their referent.
#include "proxy.h"

#include "pycore/api.h"
#include "pycore/classes.h"
#include "pycore/weakref.h"

namespace pycore::weakref {
namespace {

bool is_proxy(Value value) {
    return value.is_object() &&
           (has_native_base(value.object(), proxy_spec) || has_native_base(value.object(), callable_proxy_spec));
}

// The referent of a proxy, and any other value as it is.
Result<Owned> unwrap(Thread& thread, Value value) {
    if (!is_proxy(value))
        return value;
    TRY(thread.check_stack());
    if (Value referent = value.as<WeakRef>().get())
        return referent;
    return thread.raise(Exc::ReferenceError, "weakly-referenced object no longer exists");
}

// Applies an operation of the core to the referent.
template <auto Operation, class... Rest>
auto forward(Thread& thread, Value self, Rest... rest) -> decltype(Operation(thread, self, rest...)) {
    return Operation(thread, TRY(unwrap(thread, self)), rest...);
}

template <auto Operation, BinaryOp Op>
Result<Owned> forward_binary(Thread& thread, Value left, Value right) {
    Owned first = TRY(unwrap(thread, left));
    return Operation(thread, Op, first, TRY(unwrap(thread, right)));
}

template <UnaryOp Op>
Result<Owned> forward_unary(Thread& thread, Value self) {
    return unary(thread, Op, TRY(unwrap(thread, self)));
}

template <Kind Target>
Result<Owned> forward_conversion(Thread& thread, Value self) {
    return call(thread, thread.type(Target), TRY(unwrap(thread, self)));
}

template <FixedString Name>
Result<Owned> forward_method(Thread& thread, Value self) {
    return call_method(thread, TRY(unwrap(thread, self)), thread.name<Name>());
}

Result<Ref<Str>> proxy_repr(Thread& thread, Value self) {
    Owned referent = self.as<WeakRef>().get();
    if (!referent)
        return format_str(thread, "<weakproxy at {}; dead>", address_of(self));
    return format_str(thread, "<weakproxy at {}; to '{}' at {}>", address_of(self),
                      *TRY(qualified_type_name(thread, type_of(thread, referent))), address_of(referent));
}

Result<Owned> proxy_next(Thread& thread, Value self) {
    Owned referent = TRY(unwrap(thread, self));
    auto next = type_of(thread, referent).slots.next;
    if (!next)
        return thread.raise(Exc::TypeError, "Weakref proxy referenced a non-iterator '{}' object", TypeName{referent});
    return next(thread, referent);
}

Result<Owned> proxy_compare(Thread& thread, Value self, Value other, CompareOp op) {
    Owned left = TRY(unwrap(thread, self));
    return compare(thread, op, left, TRY(unwrap(thread, other)));
}

Result<Owned> proxy_power(Thread& thread, Value base, Value exponent, Value modulus) {
    Owned first = TRY(unwrap(thread, base));
    Owned second = TRY(unwrap(thread, exponent));
    return power(thread, first, second, TRY(unwrap(thread, modulus)));
}

template <size_t... Ops>
void fill_operators(Slots& slots, std::index_sequence<Ops...>) {
    (slots.set_both(BinaryOp{Ops}, forward_binary<binary, BinaryOp{Ops}>), ...);
    ((slots.in_place[BinaryOp{Ops}] = forward_binary<in_place, BinaryOp{Ops}>), ...);
    slots.in_place[BinaryOp::DivMod] = nullptr;
}

void proxy_slots(Slots& slots) {
    slots.repr = proxy_repr;
    slots.str = forward<to_str>;
    slots.compare = proxy_compare;
    slots.truth = forward<is_true>;
    slots.get_attr = [](Thread& thread, Value self, Str& name) -> Result<Owned> {
        return get_attr(thread, TRY(unwrap(thread, self)), name);
    };
    slots.set_attr = [](Thread& thread, Value self, Str& name, Value value) -> Result<void> {
        return set_attr(thread, TRY(unwrap(thread, self)), name, value);
    };
    slots.length = forward<length>;
    slots.get_item = forward<get_item, Value>;
    slots.set_item = forward<set_item, Value, Value>;
    slots.contains = forward<contains, Value>;
    slots.iter = forward<get_iterator>;
    slots.next = proxy_next;
    fill_operators(slots, std::make_index_sequence<static_cast<size_t>(BinaryOp::Count)>{});
    slots.power_modulo = proxy_power;
    slots.unary = {{forward_unary<UnaryOp::Negative>, forward_unary<UnaryOp::Positive>, forward_unary<UnaryOp::Invert>,
                    forward_unary<UnaryOp::Absolute>}};
    slots.to_index = forward<to_exact_int>;
    slots.to_int = forward_conversion<Kind::Int>;
    slots.to_float = forward_conversion<Kind::Float>;
}

constexpr MethodDef proxy_methods[] = {
    method<"__bytes__(self, /)", forward_method<"__bytes__">>("Gives the referent as bytes."),
    method<"__reversed__(self, /)", forward_method<"__reversed__">>("Iterates over the referent backwards."),
};

}  // namespace

constinit const TypeSpec proxy_spec{
    .name = "weakref.ProxyType",
    .doc = "Stands in for an object without keeping it alive.",
    .layout = &layout_of<WeakRef>,
    .methods = proxy_methods,
    .slots = proxy_slots,
};

constinit const TypeSpec callable_proxy_spec{
    .name = "weakref.CallableProxyType",
    .doc = "Stands in for a callable without keeping it alive.",
    .layout = &layout_of<WeakRef>,
    .slots =
        [](Slots& slots) {
            proxy_slots(slots);
            slots.call = forward<call_with, Args>;
        },
};

}  // namespace pycore::weakref
