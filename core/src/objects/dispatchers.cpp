// The slots of classes. Each finds a special method on the type, calls it, and checks what it gives.
#include "objects/class_buffers.h"
#include "objects/special_methods.h"
#include "pycore/attributes.h"
#include "pycore/call.h"
#include "pycore/classes.h"
#include "pycore/continuations.h"
#include "pycore/exception_layouts.h"
#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/semantics.h"
#include "pycore/str.h"

namespace pycore {
namespace {

Owned special_method(Thread& thread, Value self, const Str& name) { return type_of(thread, self).lookup(thread, name); }

// The caller owns the method.
template <class... Arguments>
Result<Owned> call_found(Thread& thread, Value method, Value self, const Arguments&... arguments) {
    TRY(thread.check_stack(" while calling a Python object"));
    const Value values[] = {self, Value(arguments)...};
    Args args{values, std::size(values)};
    if (method.is_exact<Function>()) [[likely]]
        return call_function(thread, method, args);
    return call_unbound(thread, method, self, args.without_first());
}

// The method can be absent when a slot has two, such as __setitem__ and __delitem__.
template <class... Arguments>
Result<Owned> call_special(Thread& thread, Value self, Str& name, const Arguments&... arguments) {
    Owned method = special_method(thread, self, name);
    if (!method) [[unlikely]]
        return thread.raise_with(Exc::AttributeError, name);
    return call_found(thread, method, self, arguments...);
}

Result<Owned> call_operator(Thread& thread, Value self, Str& name, Value other) {
    Owned method = special_method(thread, self, name);
    return method ? call_found(thread, method, self, other) : Result<Owned>{NotImplemented};
}

template <FixedString Name>
Result<Owned> dispatch_plain(Thread& thread, Value self) {
    return call_special(thread, self, thread.name<Name>());
}

template <FixedString Name>
Result<Ref<Str>> dispatch_text(Thread& thread, Value self) {
    Owned text = TRY(dispatch_plain<Name>(thread, self));
    if (!text.is<Str>())
        return thread.raise(Exc::TypeError, "{} returned non-string (type {})", Name.view(), TypeName{text});
    return std::move(text).cast<Str>();
}

Result<Hash> dispatch_hash(Thread& thread, Value self) {
    Owned method = special_method(thread, self, thread.name<"__hash__">());
    if (!method || method.is_none())
        return unhashable(thread, self);
    Owned number = TRY(call_found(thread, method, self));
    if (!is_int(number))
        return thread.raise(Exc::TypeError, "__hash__ method should return an integer");
    // Whatever hash() can give is kept, so that `return hash(x)` makes the two hash alike.
    if (int64_t exact = 0; int_fits(number, exact))
        return exact == -1 ? -2 : exact;
    return hash_int(number);
}

Result<Owned> dispatch_compare(Thread& thread, Value self, Value other, CompareOp op) {
    return call_operator(thread, self, compare_method_name(thread, op), other);
}

Result<bool> dispatch_truth(Thread& thread, Value self) {
    return checked_truth(thread, TRY(dispatch_plain<"__bool__">(thread, self)));
}

Result<Owned> dispatch_call(Thread& thread, Value self, Args args) {
    Owned method = special_method(thread, self, thread.name<"__call__">());
    if (!method)
        return thread.raise(Exc::TypeError, "'{}' object is not callable", TypeName{self});
    TRY(thread.check_stack(" while calling a Python object"));
    return call_unbound(thread, method, self, args);
}

Result<Owned> dispatch_get_attr(Thread& thread, Value self, Str& name) {
    Owned fallback = special_method(thread, self, thread.name<"__getattr__">());
    Owned method = special_method(thread, self, thread.name<"__getattribute__">());
    Result<Owned> found = method ? call_found(thread, method, self, name) : raise_attribute_error(thread, self, name);
    if (found.failed() && fallback && thread.catch_exception(Exc::AttributeError))
        found = call_found(thread, fallback, self, name);
    if (found.failed())
        return note_missing_attribute(thread, self, name);
    return found;
}

template <FixedString Set, FixedString Delete>
Result<void> dispatch_setter(Thread& thread, Value self, Value key, Value value) {
    if (value)
        TRY(call_special(thread, self, thread.name<Set>(), key, value));
    else
        TRY(call_special(thread, self, thread.name<Delete>(), key));
    return {};
}

Result<void> dispatch_set_attr(Thread& thread, Value self, Str& name, Value value) {
    return dispatch_setter<"__setattr__", "__delattr__">(thread, self, name, value);
}

// __get__ is called unbound: binding it would take a __get__.
Result<Owned> dispatch_descriptor_get(Thread& thread, Value self, Value instance, Value owner) {
    Owned method = special_method(thread, self, thread.name<"__get__">());
    if (!method)
        return self;
    TRY(thread.check_stack(" while calling a Python object"));
    return call(thread, method, self, instance ? instance : None, owner ? owner : None);
}

Result<Index> dispatch_length(Thread& thread, Value self) {
    return checked_length(thread, TRY(dispatch_plain<"__len__">(thread, self)));
}

Result<Owned> dispatch_get_item(Thread& thread, Value self, Value key) {
    return call_special(thread, self, thread.name<"__getitem__">(), key);
}

Result<bool> dispatch_contains(Thread& thread, Value self, Value item) {
    Owned method = special_method(thread, self, thread.name<"__contains__">());
    if (!method || method.is_none())
        return thread.raise(Exc::TypeError, "'{}' object is not a container", TypeName{self});
    return is_true(thread, TRY(call_found(thread, method, self, item)));
}

Result<Owned> dispatch_iter(Thread& thread, Value self) {
    Owned method = special_method(thread, self, thread.name<"__iter__">());
    if (!method || method.is_none())
        return thread.raise(Exc::TypeError, "'{}' object is not iterable", TypeName{self});
    return call_found(thread, method, self);
}

template <BinaryOp Op>
Result<Owned> dispatch_binary(Thread& thread, Value left, Value right) {
    return call_operator(thread, left, binary_method_name(thread, Op), right);
}

template <BinaryOp Op>
Result<Owned> dispatch_reflected(Thread& thread, Value left, Value right) {
    return call_operator(thread, right, reflected_method_name(thread, Op), left);
}

template <BinaryOp Op>
Result<Owned> dispatch_in_place(Thread& thread, Value left, Value right) {
    return call_operator(thread, left, in_place_method_name(thread, Op), right);
}

// Three-argument pow() never tries __rpow__.
Result<Owned> dispatch_power_modulo(Thread& thread, Value base, Value exponent, Value modulus) {
    if (type_of(thread, base).slots.power_modulo != dispatch_power_modulo)
        return NotImplemented;
    return call_special(thread, base, binary_method_name(thread, BinaryOp::Power), exponent, modulus);
}

// The report names the method, not the object.
Result<void> dispatch_finalize(Thread& thread, Value self) {
    Owned method = special_method(thread, self, thread.name<"__del__">());
    if (!method || call_found(thread, method, self).ok())
        return {};
    if (method.is<Function>() && !semantics(thread).class_gives_plain_function)
        method = make<BoundMethod>(thread, method, self);
    report_unraisable(thread, method);
    return {};
}

template <size_t... Ops>
constexpr void fill_operators(Slots& slots, std::index_sequence<Ops...>) {
    ((slots.binary.entries[Ops] = dispatch_binary<BinaryOp{Ops}>), ...);
    ((slots.reflected.entries[Ops] = dispatch_reflected<BinaryOp{Ops}>), ...);
    ((slots.in_place.entries[Ops] = dispatch_in_place<BinaryOp{Ops}>), ...);
}

constexpr Slots dispatchers = [] {
    Slots slots;
    slots.repr = dispatch_text<"__repr__">;
    slots.str = dispatch_text<"__str__">;
    slots.hash = dispatch_hash;
    slots.compare = dispatch_compare;
    slots.truth = dispatch_truth;
    slots.call = dispatch_call;
    slots.get_attr = dispatch_get_attr;
    slots.set_attr = dispatch_set_attr;
    slots.descriptor_get = dispatch_descriptor_get;
    slots.descriptor_set = dispatch_setter<"__set__", "__delete__">;
    slots.length = dispatch_length;
    slots.get_item = dispatch_get_item;
    slots.set_item = dispatch_setter<"__setitem__", "__delitem__">;
    slots.contains = dispatch_contains;
    slots.iter = dispatch_iter;
    slots.next = [](Thread& thread, Value self) { return call_special(thread, self, next_method_name(thread)); };
    slots.await = dispatch_plain<"__await__">;
    slots.async_iter = dispatch_plain<"__aiter__">;
    slots.async_next = dispatch_plain<"__anext__">;
    fill_operators(slots, std::make_index_sequence<static_cast<size_t>(BinaryOp::Count)>{});
    slots.power_modulo = dispatch_power_modulo;
    slots.unary = {{dispatch_plain<"__neg__">, dispatch_plain<"__pos__">, dispatch_plain<"__invert__">,
                    dispatch_plain<"__abs__">}};
    slots.to_index = dispatch_plain<"__index__">;
    slots.to_int = dispatch_plain<"__int__">;
    slots.to_float = dispatch_plain<"__float__">;
    slots.get_buffer = get_buffer_of_class;
    slots.release_buffer = release_buffer_of_class;
    slots.finalize = dispatch_finalize;
    return slots;
}();

}  // namespace

const Slots& dispatching_slots() { return dispatchers; }

Result<bool> checked_truth(Thread& thread, Value result) {
    if (!result.is_bool())
        return thread.raise(Exc::TypeError, "__bool__ should return bool, returned {}", TypeName{result});
    return result.as_bool();
}

Result<Index> checked_length(Thread& thread, Value result) {
    Owned count = TRY(to_exact_int(thread, result));
    if (int_sign(count) < 0)
        return thread.raise(Exc::ValueError, "__len__() should return >= 0");
    return to_index(thread, count);
}

}  // namespace pycore
