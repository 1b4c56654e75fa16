// How an object with no methods of its own for the purpose is pickled and copied.
#include "objects.h"
#include "pycore/semantics.h"

namespace pycore::builtins {
namespace {

struct NewArguments {
    Ref<Tuple> positional;  // Null if the class asks for none.
    Ref<Dict> keywords;
};

// Spares making a bound method only to find that it is object's.
bool plainly_inherits(Thread& thread, Value self, const Str& name) {
    const Type& type = type_of(thread, self);
    return type.slots.get_attr == object_get_attr && type.shape->type->slots.get_attr == type_get_attr &&
           type.lookup(thread, name) && inherits_from_object(thread, type, name) && !own_attribute(self, name);
}

Result<Owned> copyreg_function(Thread& thread, Str& name) {
    Owned module = loaded_modules(thread).get_name(thread.name<"copyreg">());
    if (Value known = module.is<Module>() ? module.as<Module>().globals().get_name(name) : Value{})
        return known;
    return get_attr(thread, TRY(import_module(thread, dialect_name(thread, "copyreg"))), name);
}

Result<Owned> slot_names(Thread& thread, Type& type) {
    Owned names = type.dict->get_name(thread.name<"__slotnames__">());
    bool was_cached = static_cast<bool>(names);
    if (!was_cached)
        names = TRY(call(thread, TRY(copyreg_function(thread, thread.name<"_slotnames">())), type));
    if (names.is_none() || names.is<List>())
        return names;
    if (was_cached)
        return thread.raise(Exc::TypeError, "{}.__slotnames__ should be a list or None, not {}", type, TypeName{names});
    return thread.raise(Exc::TypeError, "copyreg._slotnames didn't return a list or None");
}

// A copy, read so that the object keeps its inline attributes.
Result<Owned> dict_state(Thread& thread, Value self) {
    Ref<Dict> attributes = TRY(copy_attributes(thread, self));
    return attributes->length() == 0 ? Owned{None} : Owned{attributes};
}

// With `must_be_whole`, the state is all that the copy will get, so a layout with members of its own is refused.
Result<Owned> default_state(Thread& thread, Value self, bool must_be_whole) {
    Ref<Type> type = type_of(thread, self);
    if (must_be_whole && type->layout->variable_size && !self.is<Str>())
        return thread.raise(Exc::TypeError, "cannot pickle {} objects", *type);
    Owned state = TRY(dict_state(thread, self));
    Owned names = TRY(slot_names(thread, *type));
    Index name_count = names.is_none() ? 0 : names.as<List>().length();
    if (must_be_whole && (type->layout->size > sizeof(Object) || member_count(*type) > static_cast<size_t>(name_count)))
        return thread.raise(Exc::TypeError, "cannot pickle '{}' object", *type);

    if (name_count == 0)
        return state;
    Ref<Dict> members = make<Dict>(thread);
    for (Index position = 0; position < name_count; ++position) {
        Owned name = names.as<List>()[position];
        if (!name.is<Str>())
            return thread.raise(Exc::TypeError, "attribute name must be string, not '{}'", TypeName{name});
        if (Owned value = TRY(find_attr(thread, self, *intern(thread, name.as<Str>()))))
            TRY(members->set(thread, name, std::move(value)));
        if (names.as<List>().length() != name_count)
            return thread.raise(Exc::RuntimeError, "__slotsname__ changed size during iteration");
    }
    return members->length() == 0 ? state : Owned{pack(thread, state, members)};
}

Result<Owned> state_of(Thread& thread, Value self, bool must_be_whole) {
    Str& name = thread.name<"__getstate__">();
    if (plainly_inherits(thread, self, name))
        return default_state(thread, self, must_be_whole);
    Owned method = TRY(find_attr(thread, self, name));
    if (!method)
        return default_state(thread, self, false);
    const auto* native = method.as_if<NativeFunction>();
    if (native && native->self == self && native->owner.get() == &thread.type(Kind::Object) &&
        native->def->name() == name.bytes())
        return default_state(thread, self, must_be_whole);
    return call(thread, method);
}

Result<NewArguments> split_new_arguments(Thread& thread, Value pair) {
    if (!pair.is<Tuple>())
        return thread.raise(Exc::TypeError, "__getnewargs_ex__ should return a tuple, not '{}'", TypeName{pair});
    const Tuple& parts = pair.as<Tuple>();
    if (parts.length() != 2)
        return thread.raise(Exc::ValueError, "__getnewargs_ex__ should return a tuple of length 2, not {}",
                            parts.length());
    if (!parts[0].is<Tuple>())
        return thread.raise(Exc::TypeError,
                            "first item of the tuple returned by __getnewargs_ex__ must be a tuple, not '{}'",
                            TypeName{parts[0]});
    if (!parts[1].is<Dict>())
        return thread.raise(Exc::TypeError,
                            "second item of the tuple returned by __getnewargs_ex__ must be a dict, not '{}'",
                            TypeName{parts[1]});
    return NewArguments{parts[0].as<Tuple>(), parts[1].as<Dict>()};
}

Result<NewArguments> new_arguments(Thread& thread, Value self) {
    if (Owned method = TRY(find_special(thread, self, thread.name<"__getnewargs_ex__">())))
        return split_new_arguments(thread, TRY(call(thread, method)));
    Owned method = TRY(find_special(thread, self, thread.name<"__getnewargs__">()));
    if (!method)
        return NewArguments{};
    Owned positional = TRY(call(thread, method));
    if (!positional.is<Tuple>())
        return thread.raise(Exc::TypeError, "__getnewargs__ should return a tuple, not '{}'", TypeName{positional});
    return NewArguments{positional.as<Tuple>(), nullptr};
}

// For protocol 2 and later, which can call __new__.
Result<Owned> reduce_with_new(Thread& thread, Value self) {
    Ref<Type> type = type_of(thread, self);
    if (!is_instantiable(*type))
        return thread.raise(Exc::TypeError, "cannot pickle '{}' object", *type);
    NewArguments given = TRY(new_arguments(thread, self));
    bool has_keywords = given.keywords && given.keywords->length() != 0;
    Owned constructor =
        TRY(copyreg_function(thread, has_keywords ? thread.name<"__newobj_ex__">() : thread.name<"__newobj__">()));
    Ref<Tuple> arguments;
    if (has_keywords) {
        arguments = pack(thread, type, given.positional, given.keywords);
    } else if (!given.positional) {
        arguments = pack(thread, type);
    } else {
        std::vector<Value> values{type};
        values.insert(values.end(), given.positional->begin(), given.positional->end());
        arguments = TRY(Tuple::from(thread, values));
    }
    Owned state = TRY(state_of(thread, self, !given.positional && !self.is<List>() && !self.is<Dict>()));
    Owned items = self.is<List>() ? TRY(get_iterator(thread, self)) : Owned{};
    Owned pairs = self.is<Dict>() ? TRY(get_iterator(thread, TRY(call_method(thread, self, "items")))) : Owned{};
    return pack(thread, constructor, arguments, state, items, pairs);
}

Result<Owned> reduce_for(Thread& thread, Value self, int protocol) {
    if (protocol >= 2)
        return reduce_with_new(thread, self);
    return call(thread, TRY(copyreg_function(thread, thread.name<"_reduce_ex">())), self, Value::small_int(protocol));
}

}  // namespace

Result<Owned> object_getstate(Thread& thread, Value self) { return default_state(thread, self, false); }

Result<Owned> object_reduce(Thread& thread, Value self) { return reduce_for(thread, self, 0); }

Result<Owned> object_reduce_ex(Thread& thread, Value self, int protocol) {
    Str& name = thread.name<"__reduce__">();
    if (plainly_inherits(thread, self, name))
        return reduce_for(thread, self, protocol);
    if (Owned reduce = TRY(find_attr(thread, self, name))) {
        Owned of_class = TRY(get_attr(thread, type_of(thread, self), name));
        if (of_class != thread.type(Kind::Object).lookup(thread, name))
            return call(thread, reduce);
    }
    return reduce_for(thread, self, protocol);
}

}  // namespace pycore::builtins
