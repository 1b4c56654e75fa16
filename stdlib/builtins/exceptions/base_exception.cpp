// BaseException.
#include <algorithm>

#include "exceptions.h"
#include "pycore/frame.h"
#include "pycore/iterating.h"

namespace pycore::builtins {
namespace {

Result<Ref<Str>> exception_repr(Thread& thread, Value exception) {
    Ref<Tuple> args = exception.as<Exception>().args;
    Ref<Str> name = type_of(thread, exception).name;
    if (args && args->length() == 1)
        return format_str(thread, "{}({})", *name, Repr{(*args)[0]});
    return format_str(thread, "{}{}", *name, Repr{args ? args : Tuple::empty(thread)});
}

Result<void> set_args(Thread& thread, Exception& self, Value items) {
    if (!items)
        return thread.raise(Exc::TypeError, "args may not be deleted");
    self.args = TRY(Tuple::from_iterable(thread, items));
    return {};
}

Result<void> set_traceback(Thread& thread, Exception& self, Value traceback) {
    if (!traceback)
        return thread.raise(Exc::TypeError, "__traceback__ may not be deleted");
    if (!traceback.is_none() && !traceback.is<Traceback>())
        return thread.raise(Exc::TypeError, "__traceback__ must be a traceback or None");
    self.traceback = traceback.is_none() ? nullptr : Ref{traceback.as<Traceback>()};
    return {};
}

Result<Ref<Exception>> linked_exception(Thread& thread, const char* link, Value value) {
    if (!value)
        return thread.raise(Exc::TypeError, "__{}__ may not be deleted", link);
    if (value.is_none())
        return nullptr;
    if (!value.is<Exception>())
        return thread.raise(Exc::TypeError, "exception {} must be None or derive from BaseException", link);
    return value.as<Exception>();
}

Result<void> set_context(Thread& thread, Exception& self, Value context) {
    self.context = TRY(linked_exception(thread, "context", context));
    return {};
}

Result<void> set_cause(Thread& thread, Exception& self, Value cause) {
    self.cause = TRY(linked_exception(thread, "cause", cause));
    self.suppress_context = true;
    return {};
}

Result<void> set_suppress_context(Thread& thread, Exception& self, Value suppress) {
    if (!suppress)
        return thread.raise(Exc::TypeError, "can't delete numeric/char attribute");
    if (!suppress.is_bool())
        return thread.raise(Exc::TypeError, "attribute value type must be bool");
    self.suppress_context = suppress.as_bool();
    return {};
}

Result<Owned> with_traceback(Thread& thread, Exception& self, Value traceback) {
    TRY(set_traceback(thread, self, traceback));
    return self;
}

Result<void> add_note(Thread& thread, Exception& self, Value note) {
    if (!note.is<Str>())
        return thread.raise(Exc::TypeError, "note must be a str, not '{}'", TypeName{note});
    Owned notes = TRY(find_attr(thread, self, thread.name<"__notes__">()));
    if (!notes) {
        notes = make<List>(thread);
        TRY(set_attr(thread, self, thread.name<"__notes__">(), notes));
    } else if (!notes.is<List>()) {
        return thread.raise(Exc::TypeError, "Cannot add note: __notes__ is not a list");
    }
    return notes.as<List>().append(thread, note);
}

Result<Ref<Tuple>> reduce(Thread& thread, Exception& self) { return reduce_exception(thread, self, self.args); }

Result<void> set_state(Thread& thread, Exception& self, Value state) {
    if (state.is_none())
        return {};
    if (!state.is<Dict>())
        return thread.raise(Exc::TypeError, "state is not a dictionary");
    for (size_t at = 0; const DictEntry* entry = state.as<Dict>().next(at);) {
        if (!entry->key.is<Str>())
            return thread.raise(Exc::TypeError, "attribute name must be string, not '{}'", TypeName{entry->key});
        TRY(set_attr(thread, self, *intern(thread, entry->key.as<Str>()), Owned{entry->value}));
    }
    return {};
}

constexpr MethodDef methods[] = {
    exception_new_method,
    plain_exception_methods[0],
    method<"with_traceback(self, traceback, /)", with_traceback>("Sets __traceback__, and gives the exception."),
    method<"add_note(self, note, /)", add_note>("Adds a note, which tracebacks show after the message."),
    method<"__reduce__(self, /)", reduce>(reduce_doc),
    method<"__setstate__(self, state, /)", set_state>(setstate_doc),
};

template <auto Member, auto Setter>
consteval PropertyDef checked_field(const char* name, const char* doc = nullptr) {
    return {name, doc, binding::get_field<Member>, binding::set_property<Setter>};
}

constexpr PropertyDef properties[] = {
    checked_field<&Exception::args, set_args>("args"),
    checked_field<&Exception::traceback, set_traceback>("__traceback__"),
    checked_field<&Exception::context, set_context>("__context__", "What was being handled when this was raised."),
    checked_field<&Exception::cause, set_cause>("__cause__", "What `raise ... from` named."),
    checked_field<&Exception::suppress_context, set_suppress_context>("__suppress_context__"),
};

}  // namespace

Result<Ref<Exception>> exception_new(Thread& thread, Type& cls, Args args) {
    Ref<Exception> exception = make_as<Exception>(thread, cls);
    for (size_t offset = sizeof(Exception); offset < cls.layout->size; offset += sizeof(Owned))
        new (&field_at(*exception, offset)) Owned;
    exception->args = TRY(Tuple::from(thread, args.positional()));
    return exception;
}

Result<void> exception_init(Thread& thread, Exception& self, Args args) {
    if (args.names)
        return thread.raise(Exc::TypeError, "{}() takes no keyword arguments", TypeName{self});
    if (!self.args || !std::ranges::equal(self.args->values(), args.positional()))
        self.args = TRY(Tuple::from(thread, args.positional()));
    return {};
}

Result<Owned> construct_exception(Thread& thread, Type& cls, Args args) {
    if (args.names)
        return Owned{};
    return exception_new(thread, cls, args);
}

Result<Ref<Str>> exception_str(Thread& thread, Value self) {
    Ref<Tuple> args = self.as<Exception>().args;
    if (!args || args->length() == 0)
        return *thread.builtins.empty_str;
    return to_str(thread, args->length() == 1 ? (*args)[0] : Value{args});
}

Result<Ref<Tuple>> reduce_exception(Thread& thread, Exception& self, Value args,
                                    std::initializer_list<NamedValue> extras) {
    Ref<Dict> state = TRY(instance_dict(thread, self));
    if (extras.size() > 0)
        state = TRY(state->copy(thread));
    for (auto [name, value] : extras) {
        if (value)
            TRY(state->set_name(thread, name, value));
    }
    Type& cls = type_of(thread, self);
    return state->length() > 0 ? pack(thread, cls, args, state) : pack(thread, cls, args);
}

constinit const TypeSpec base_exception_spec{.name = "BaseException",
                                             .doc = "The base of every exception class.",
                                             .layout = &layout_of<Exception>,
                                             .flags = Subclassable | HasDict,
                                             .methods = methods,
                                             .properties = properties,
                                             .slots = [](Slots& slots) {
                                                 slots.repr = exception_repr;
                                                 slots.str = exception_str;
                                                 slots.construct = construct_exception;
                                             }};

}  // namespace pycore::builtins
