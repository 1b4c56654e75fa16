// Finds out whether an operation comes down to calling a Python function. If not, it is simply done.
#include "pycore/attributes.h"
#include "pycore/binary_steps.h"
#include "pycore/classes.h"
#include "pycore/continuations.h"
#include "pycore/dict.h"
#include "pycore/frame_stack.h"
#include "pycore/number.h"
#include "pycore/operations.h"
#include "pycore/semantics.h"

namespace pycore {
namespace {

Function* python_method(Thread& thread, const Type& type, const Str& name) {
    return type.has(IsClass) ? type.lookup(thread, name).as_if<Function>() : nullptr;
}

// The same for a special method of one instance.
Function* python_method_of(Thread& thread, Value self, const Str& name) {
    const Type& type = type_of(thread, self);
    Function* method = python_method(thread, type, name);
    return method && type.has(HasOwnModel) && semantics(thread).intercepts(thread, self, name) ? nullptr : method;
}

template <class... Arguments>
PYCORE_INLINE Result<Frame*> push_method(Thread& thread, Function& method, Value self, Arguments... arguments) {
    if (is_plain_call(thread, method, 1 + sizeof...(arguments))) [[likely]]
        return &push_plain_call(thread, method, self, arguments...);
    const Value values[] = {arguments..., Value{}};
    return push_call(thread, method, self, Args{values, sizeof...(arguments)});
}

Effect enter_discarding(Result<Frame*> pushed) {
    Frame& frame = *TRY(pushed);
    frame.on_return = OnReturn::Discard;
    return Effect::enter(frame);
}

// Completes a push that follows push_continuation().
Step enter_continuing(Thread& thread, Result<Frame*> pushed) {
    if (pushed.failed()) {
        thread.stack_top -= sizeof(Continuation);
        Continuation abandoned = std::move(*reinterpret_cast<Continuation*>(thread.stack_top));
        return Raised{};
    }
    pushed.value()->on_return = OnReturn::Continue;
    return Step::enter(pushed);
}

// A subclass on the right may have the first turn.
bool left_goes_first(Thread& thread, const Type& left, Value right) {
    const Type& type = type_of(thread, right);
    return &type == &left || !type.is_subtype_of(left) || left.has(HasOwnModel);
}

Property* property_of(Thread& thread, const Type& type, const Str& name) {
    Value attribute = type.lookup(thread, name);
    return attribute.is_exact<Property>() ? &attribute.as<Property>() : nullptr;
}

bool is_python_free(Value value) { return !value.is_object() || !value.object().shape->owns_type; }

}  // namespace

Result<Owned> resume_construction(Thread& thread, Continuation& continuation, Owned result) {
    if (!result.is_none())
        return thread.raise(Exc::TypeError, "__init__() should return None, not '{}'", TypeName{result});
    return std::move(continuation.first);
}

Result<Owned> resume_binary(Thread& thread, Continuation& continuation, Owned result) {
    if (!result.is_not_implemented())
        return result;
    return binary_after_left(thread, static_cast<BinaryOp>(continuation.detail & 0xff), continuation.first,
                             continuation.second, continuation.detail > 0xff);
}

Result<Owned> resume_in_place(Thread& thread, Continuation& continuation, Owned result) {
    if (!result.is_not_implemented())
        return result;
    return in_place_after_left(thread, static_cast<BinaryOp>(continuation.detail & 0xff), continuation.first,
                               continuation.second);
}

Result<Owned> resume_reflected(Thread& thread, Continuation& continuation, Owned result) {
    if (!result.is_not_implemented())
        return result;
    return binary_after_both(thread, static_cast<BinaryOp>(continuation.detail & 0xff), continuation.second,
                             continuation.first, continuation.detail > 0xff);
}

Result<Owned> resume_length(Thread& thread, Continuation&, Owned result) {
    return make_int(thread, TRY(checked_length(thread, result)));
}

Result<Owned> resume_membership(Thread& thread, Continuation& continuation, Owned result) {
    return Value::boolean(TRY(is_true(thread, result)) != (continuation.detail != 0));
}

Result<Owned> resume_truth(Thread& thread, Continuation& continuation, Owned result) {
    bool truth =
        continuation.detail & IsLength ? TRY(checked_length(thread, result)) != 0 : TRY(checked_truth(thread, result));
    return Value::boolean(truth == ((continuation.detail & JumpsIfTrue) != 0));
}

Result<Owned> resume_compare(Thread& thread, Continuation& continuation, Owned result) {
    if (!result.is_not_implemented())
        return result;
    return compare_after_left(thread, static_cast<CompareOp>(continuation.detail), continuation.first,
                              continuation.second);
}

Function* plain_initializer(Thread& thread, Type& type) {
    if (type.instance_kind != Kind::Object || type.has(IsAbstract) || type.shape->type->slots.call != call_type)
        return nullptr;
    Function* initializer = python_method(thread, type, thread.name<"__init__">());
    if (!initializer || type.has(HasOwnModel))
        return initializer;
    return inherits_from_object(thread, type, thread.name<"__new__">()) ? initializer : nullptr;
}

Step resolve_call(Thread& thread, Value callee, Args args) {
    if (auto* function = callee.as_if<Function>())
        return Step::enter(push_call(thread, *function, {}, args));
    if (auto* method = callee.as_if<BoundMethod>(); method && method->function.is<Function>())
        return Step::enter(push_call(thread, method->function.as<Function>(), method->self, args));
    if (auto unwrap = callee.is<BoundMethod>() ? semantics(thread).unwrap_method : nullptr) {
        if (Function* function = unwrap(thread, callee, args))
            return Step::enter(push_call(thread, *function, {}, args));
    }
    if (auto* type = callee.as_if<Type>()) {
        if (Function* initializer = plain_initializer(thread, *type)) {
            Object& instance = allocate(thread, *type->instance_shape);
            push_continuation(thread, resume_construction, Owned::adopt(instance));
            return enter_continuing(thread, push_call(thread, *initializer, instance, args));
        }
    } else if (Function* call = python_method_of(thread, callee, thread.name<"__call__">())) {
        return Step::enter(push_call(thread, *call, callee, args));
    }
    return call_with(thread, callee, args);
}

Step resolve_attr(Thread& thread, Value object, Str& name) {
    Type& type = type_of(thread, object);
    if (type.has(IsClass) && type.slots.get_attr == object_get_attr) {
        if (Property* property = property_of(thread, type, name); property && property->getter.is<Function>())
            return Step::enter(push_method(thread, property->getter.as<Function>(), object));
    }
    return get_attr(thread, object, name);
}

Effect resolve_set_attr(Thread& thread, Value object, Str& name, Value value) {
    Type& type = type_of(thread, object);
    if (type.has(IsClass) && type.slots.set_attr == object_set_attr) {
        if (Property* property = property_of(thread, type, name); property && property->setter.is<Function>())
            return enter_discarding(push_method(thread, property->setter.as<Function>(), object, value));
    }
    return set_attr(thread, object, name, value);
}

Step resolve_get_item(Thread& thread, Value container, Value key) {
    if (Function* method = python_method_of(thread, container, thread.name<"__getitem__">()))
        return Step::enter(push_method(thread, *method, container, key));
    return get_item(thread, container, key);
}

Effect resolve_set_item(Thread& thread, Value container, Value key, Value value) {
    if (Function* method = python_method_of(thread, container, thread.name<"__setitem__">()))
        return enter_discarding(push_method(thread, *method, container, key, value));
    return set_item(thread, container, key, value);
}

Step resolve_binary(Thread& thread, BinaryOp op, bool is_in_place, Value left, Value right) {
    if (!is_python_free(left)) {
        const Type& type = *left.object().shape->type;
        if (is_in_place && (type.slots.in_place[op] || type.slots.concat_in_place || type.slots.repeat_in_place)) {
            if (Function* method = python_method_of(thread, left, in_place_method_name(thread, op))) {
                push_continuation(thread, resume_in_place, left, right, static_cast<uint64_t>(op));
                return enter_continuing(thread, push_method(thread, *method, left, right));
            }
        } else if (Function* method = python_method_of(thread, left, binary_method_name(thread, op));
                   method && left_goes_first(thread, type, right)) {
            push_continuation(thread, resume_binary, left, right,
                              static_cast<uint64_t>(op) | uint64_t{is_in_place} << 8);
            return enter_continuing(thread, push_method(thread, *method, left, right));
        }
    }
    return is_in_place ? in_place(thread, op, left, right) : binary(thread, op, left, right);
}

Step resolve_compare(Thread& thread, CompareOp op, Value left, Value right) {
    if (!is_python_free(left)) {
        const Type& type = *left.object().shape->type;
        Function* method = python_method_of(thread, left, compare_method_name(thread, op));
        if (method && left_goes_first(thread, type, right)) {
            push_continuation(thread, resume_compare, left, right, static_cast<uint64_t>(op));
            return enter_continuing(thread, push_method(thread, *method, left, right));
        }
    }
    return compare(thread, op, left, right);
}

Result<FoundMethod> find_method(Thread& thread, Value object, Str& name) {
    Type& type = type_of(thread, object);
    if (type.slots.get_attr == object_get_attr || type.slots.get_attr == object_get_attr_with_fallback) {
        Value attribute = type.lookup(thread, name);
        if (attribute.is_object() && type_of(thread, attribute).has(BindsLikeFunction) && !own_attribute(object, name))
            return FoundMethod{attribute, true};
    }
    return FoundMethod{TRY(get_attr(thread, object, name)), false};
}

Result<FoundMethod> find_super_attr(Thread& thread, Value super, Value type, Value self, Str& name, bool is_explicit,
                                    bool as_method) {
    bool is_builtin = super == Value{thread.type(Kind::Super)} && type.is<Type>();
    if (is_builtin && !type.as<Type>().has(HasOwnModel) && &name != &thread.name<"__class__">()) {
        bool is_for_class = self.is<Type>() && self.as<Type>().is_subtype_of(type.as<Type>());
        Type& searched = is_for_class ? self.as<Type>() : type_of(thread, self);
        if (Value attribute = self.is_none() ? Value{} : lookup_after(searched, type.as<Type>(), name)) {
            if (as_method && !is_for_class && type_of(thread, attribute).has(BindsLikeFunction))
                return FoundMethod{attribute, true};
            return FoundMethod{TRY(bind_descriptor(thread, attribute, is_for_class ? Value{} : self, searched)), false};
        }
    }
    Owned proxy = TRY(is_builtin || is_explicit ? call(thread, super, type, self) : call(thread, super));
    return FoundMethod{TRY(get_attr(thread, proxy, name)), false};
}

}  // namespace pycore
