// Matches a call's arguments to a native function's parameters. A call that fits allocates nothing, unless its keywords
// must be divided between named parameters and **kwargs.
#include "calls/binder.h"

#include "pycore/classes.h"
#include "pycore/dict.h"

namespace pycore {
namespace {

PYCORE_INLINE Result<Owned> invoke(Thread& thread, const MethodDef& def, const Value* bound) {
    Result<Owned> result = def.thunk(thread, bound, def);
    assert((result.ok() || thread.exception) && "a native function failed without raising");
    return result;
}

// How a thunk receives *args and **kwargs.
Value as_value(const Args& rest) { return Value::from_bits(reinterpret_cast<uint64_t>(&rest)); }

// The position of the parameter that a keyword names, or `absent`.
size_t find_parameter(const Signature& signature, ParameterTable table, const Str& keyword) {
    for (size_t position = signature.positional_only; position < signature.count; ++position) {
        const Str& name = table.name_of(position);
        if (position != signature.rest_position &&
            (&name == &keyword || (!keyword.is_interned() && name.equals(keyword))))
            return position;
    }
    return Signature::absent;
}

Result<Owned> invoke_with_spare_keywords(Thread& thread, NativeFunction& function, ParameterTable table, Value* bound,
                                         Args args, Args rest, size_t spare_count) {
    const Signature& signature = function.def->signature;
    std::vector<Value> values{rest.begin(), rest.end()};
    Ref<Tuple> names = TRY(Tuple::with_length(thread, static_cast<Index>(spare_count)));
    for (size_t keyword = 0; keyword < args.keyword_count(); ++keyword) {
        if (find_parameter(signature, table, args.keyword_name(keyword)) == Signature::absent) {
            names->items()[values.size() - rest.count] = args.keyword_name(keyword);
            values.push_back(args.keyword_value(keyword));
        }
    }
    Args spare{values.data(), rest.count, names.get()};
    bound[signature.rest_position] = as_value(spare);
    return invoke(thread, *function.def, bound);
}

// `self` is empty if the function takes none.
Result<Owned> bind(Thread& thread, NativeFunction& function, Value self, Args args) {
    const MethodDef& def = *function.def;
    const Signature& signature = def.signature;
    union Uninitialized {
        Uninitialized() {}
        Value values[Signature::max_parameters];
    } storage;
    Value* bound = storage.values;

    bound[0] = self;
    size_t first = self ? 1 : 0;
    size_t taken = std::min<size_t>(args.count, signature.positional - first);
    if (taken < args.count && !signature.takes_rest) [[unlikely]]
        return reject_arguments(thread, function, args);
#pragma clang loop unroll(disable) vectorize(disable)
    for (size_t position = 0; position < taken; ++position)
        bound[first + position] = args[position];
    size_t filled = first + taken;
    if (filled == signature.count && !args.names)
        return invoke(thread, def, bound);

    Args rest{args.values + taken, args.count - taken};
    bool has_only_rest_left = filled == signature.rest_position && filled + 1 == signature.count;
    if (has_only_rest_left && (!args.names || (signature.takes_keywords && filled == signature.positional_only))) {
        rest.names = args.names;
        bound[filled] = as_value(rest);
        return invoke(thread, def, bound);
    }

    ParameterTable table = TRY(ParameterTable::of(thread, function));
    uint64_t given = 0;
    if (signature.rest_position != Signature::absent) {
        bound[signature.rest_position] = as_value(rest);
        given = uint64_t{1} << signature.rest_position;
    }
    size_t keyword_count = args.names ? args.names->length() : 0;
    size_t spare_count = 0;
    for (size_t keyword = 0; keyword < keyword_count; ++keyword) {
        size_t position = find_parameter(signature, table, args.keyword_name(keyword));
        if (position == Signature::absent && signature.takes_keywords) {
            ++spare_count;
        } else if (position == Signature::absent || position < filled) [[unlikely]] {
            return reject_arguments(thread, function, args);
        } else {
            bound[position] = args.keyword_value(keyword);
            given |= uint64_t{1} << position;
        }
    }
    for (size_t position = filled; position < signature.count; ++position) {
        if (given >> position & 1)
            continue;
        Value fallback = table.default_of(position);
        if (fallback == ParameterTable::required) [[unlikely]]
            return reject_arguments(thread, function, args);
        bound[position] = fallback == ParameterTable::unset ? Value{} : fallback;
    }
    if (spare_count == keyword_count)
        rest.names = args.names;
    else if (spare_count > 0)
        return invoke_with_spare_keywords(thread, function, table, bound, args, rest, spare_count);
    return invoke(thread, def, bound);
}

// Whether all that follows the first `count` parameters is *args.
PYCORE_INLINE bool has_rest_after(const Signature& signature, size_t count) {
    return signature.takes_rest && signature.rest_position == count && signature.count == count + 1;
}

PYCORE_INLINE Result<Owned> bind_with_self(Thread& thread, NativeFunction& function, Value self, Args args) {
    if (args.names || !self || !has_rest_after(function.def->signature, 1))
        return bind(thread, function, self, args);
    const Value bound[] = {self, as_value(args)};
    return invoke(thread, *function.def, bound);
}

// Whether `constructor` sets up the whole layout of `type`: no native type between the two has a layout or a __new__
// of its own.
bool constructs_safely(Thread& thread, const NativeFunction& constructor, const Type& type) {
    for (const Type* link = &type; link != constructor.owner.get(); link = link->base.get()) {
        if (!link->base)
            return false;
        if (link->has(IsClass))
            continue;
        if (Value own = link->dict->get_name(thread.name<"__new__">()))
            return own.is<NativeFunction>() && own.as<NativeFunction>().def->thunk == constructor.def->thunk;
        if (link->layout != link->base->layout || link->instance_kind != link->base->instance_kind)
            return false;
    }
    return true;
}

Result<void> check_class_to_make(Thread& thread, const NativeFunction& constructor, Args args) {
    const Type& owner = *constructor.owner;
    if (args.count == 0)
        return thread.raise(Exc::TypeError, "{}.__new__(): not enough arguments", owner);
    Type* type = args[0].as_if<Type>();
    if (!type)
        return thread.raise(Exc::TypeError, "{}.__new__(X): X is not a type object ({})", owner, TypeName{args[0]});
    if (!type->is_subtype_of(owner))
        return thread.raise(Exc::TypeError, "{}.__new__({}): {} is not a subtype of {}", owner, *type, *type, owner);
    if (constructs_safely(thread, constructor, *type))
        return {};
    if (!is_instantiable(*type))
        return thread.raise(Exc::TypeError, "cannot create '{}' instances", *type);
    return thread.raise(Exc::TypeError, "{}.__new__({}) is not safe, use {}.__new__()", owner, *type,
                        native_ancestor(*type));
}

Result<void> check_receiver(Thread& thread, const NativeFunction& method, Value self) {
    // An instance of another object model has no object in its MRO.
    if (has_type(thread, self, *method.owner) || method.owner.get() == &thread.type(Kind::Object)) [[likely]]
        return {};
    if (method.def->name() == "__init__")
        return thread.raise(Exc::TypeError, "descriptor '__init__' requires a '{}' object but received a '{}'",
                            *method.owner, TypeName{self});
    return thread.raise(Exc::TypeError, "descriptor '{}' for '{}' objects doesn't apply to a '{}' object",
                        method.def->name(), *method.owner, TypeName{self});
}

Result<void> check_receiving_class(Thread& thread, const NativeFunction& method, Value cls) {
    if (!cls.is<Type>())
        return thread.raise(Exc::TypeError, "descriptor '{}' for type '{}' needs a type, not a '{}' as arg 2",
                            method.def->name(), *method.owner, TypeName{cls});
    if (!cls.as<Type>().is_subtype_of(*method.owner))
        return thread.raise(Exc::TypeError, "descriptor '{}' requires a subtype of '{}' but received '{}'",
                            method.def->name(), *method.owner, cls.as<Type>());
    return {};
}

Raised missing_receiver(Thread& thread, const NativeFunction& method) {
    if (method.kind == Kind::NativeMethod && method.def->name() != "__init__")
        return thread.raise(Exc::TypeError, "unbound method {}.{}() needs an argument", *method.owner->qualified_name,
                            method.def->name());
    return thread.raise(Exc::TypeError, "descriptor '{}' of '{}' object needs an argument", method.def->name(),
                        *method.owner);
}

}  // namespace

Result<Owned> bind_and_call(Thread& thread, NativeFunction& function, Args args) {
    const MethodDef& def = *function.def;
    if (!args.names && def.takes_exactly(args.count))
        return invoke(thread, def, args.values);
    if (!args.names && has_rest_after(def.signature, 0)) {
        Value rest = as_value(args);
        return invoke(thread, def, &rest);
    }
    if (def.signature.has_self && args.count > 0)
        return bind(thread, function, args[0], args.without_first());
    return bind(thread, function, {}, args);
}

Result<Owned> call_native_method(Thread& thread, NativeFunction& method, Value self, Args args) {
    TRY(check_receiver(thread, method, self));
    return bind(thread, method, self, args);
}

Result<Owned> call_native(Thread& thread, Value callee, Args args) {
    auto& function = callee.as<NativeFunction>();
    if (function.kind == Kind::NativeFunction) {
        if (function.passes_self)
            return bind_with_self(thread, function, function.self, args);
        bool is_new = function.owner && function.def->signature.has_self;
        if (is_new && (args.count == 0 || args[0] != function.owner))
            TRY(check_class_to_make(thread, function, args));
    } else if (args.count == 0) [[unlikely]] {
        return missing_receiver(thread, function);
    } else if (function.kind == Kind::NativeMethod) {
        TRY(check_receiver(thread, function, args[0]));
    } else {
        TRY(check_receiving_class(thread, function, args[0]));
    }
    return bind_and_call(thread, function, args);
}

}  // namespace pycore
