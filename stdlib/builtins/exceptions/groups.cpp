// BaseExceptionGroup.
#include <algorithm>

#include "exceptions.h"
#include "pycore/frame.h"

namespace pycore::builtins {
namespace {

struct Group : Exception {
    void trace(Tracer& tracer) {
        Exception::trace(tracer);
        tracer(exceptions);
    }
    Owned message;     // A str.
    Owned exceptions;  // A tuple of exceptions, not empty.
};

bool is_group(Thread& thread, Value value) { return has_type(thread, value, thread.type(Exc::BaseExceptionGroup)); }

bool is_sequence(Thread& thread, Value value) {
    const Type& type = type_of(thread, value);
    return type.slots.get_item && !type.has(IsMapping) && !value.is<Dict>();
}

Result<Ref<Exception>> group_new(Thread& thread, Type& cls, Args args) {
    if (args.count != 2)
        return thread.raise(Exc::TypeError, "BaseExceptionGroup.__new__() takes exactly 2 arguments ({} given)",
                            args.count);
    if (!args[0].is<Str>())
        return thread.raise(Exc::TypeError, "BaseExceptionGroup.__new__() argument 1 must be str, not {}",
                            args[0].is_none() ? "None" : type_of(thread, args[0]).display_name);
    if (!is_sequence(thread, args[1]))
        return thread.raise(Exc::TypeError, "second argument (exceptions) must be a sequence");
    Ref<Tuple> exceptions = TRY(Tuple::from_iterable(thread, args[1]));
    if (exceptions->length() == 0)
        return thread.raise(Exc::ValueError, "second argument (exceptions) must be a non-empty sequence");
    bool are_all_ordinary = true;
    for (Index position = 0; position < exceptions->length(); ++position) {
        if (!(*exceptions)[position].is<Exception>())
            return thread.raise(Exc::ValueError, "Item {} of second argument (exceptions) is not an exception",
                                position);
        are_all_ordinary &= has_type(thread, (*exceptions)[position], thread.type(Exc::Exception));
    }

    Type& ordinary_group = thread.type(Exc::ExceptionGroup);
    if (!are_all_ordinary && &cls == &ordinary_group)
        return thread.raise(Exc::TypeError, "Cannot nest BaseExceptions in an ExceptionGroup");
    if (!are_all_ordinary && cls.is_subtype_of(thread.type(Exc::Exception)))
        return thread.raise(Exc::TypeError, "Cannot nest BaseExceptions in '{}'", cls);
    bool narrows = are_all_ordinary && &cls == &thread.type(Exc::BaseExceptionGroup);
    Ref<Exception> group = TRY(exception_new(thread, narrows ? ordinary_group : cls, args));
    static_cast<Group&>(*group).message = args[0];
    static_cast<Group&>(*group).exceptions = std::move(exceptions);
    return group;
}

Result<Ref<Str>> group_str(Thread& thread, Value group) {
    auto& self = group.as<Group>();
    Index count = self.exceptions.as<Tuple>().length();
    return format_str(thread, "{} ({} sub-exception{})", StrOf{self.message}, count, count > 1 ? "s" : "");
}

Result<Owned> derive(Thread& thread, Group& self, Value exceptions) {
    return call(thread, thread.type(Exc::BaseExceptionGroup), self.message, exceptions);
}

// A group like `original`, of some of its exceptions. None if there are none.
Result<Owned> subset_of(Thread& thread, Group& original, List& exceptions) {
    if (exceptions.length() == 0)
        return None;
    Owned derived = TRY(call_method(thread, original, thread.name<"derive">(), exceptions));
    if (!is_group(thread, derived))
        return thread.raise(Exc::TypeError, "derive must return an instance of BaseExceptionGroup");
    auto& group = derived.as<Group>();
    if (original.traceback)
        group.traceback = original.traceback;
    group.context = original.context;
    group.cause = original.cause;
    group.suppress_context = true;
    if (Owned notes = TRY(find_attr(thread, original, thread.name<"__notes__">())); notes && is_sequence(thread, notes))
        TRY(set_attr(thread, group, thread.name<"__notes__">(), TRY(List::from_iterable(thread, notes))));
    return derived;
}

// What split() and subgroup() select by: exception classes, or a predicate.
struct Condition {
    static Result<Condition> from_argument(Thread& thread, Value value, Parameter) {
        if (is_callable(thread, value) && !value.is<Type>())
            return Condition{value, true};
        if (is_exception_class(value) ||
            (value.is_exact<Tuple>() && std::ranges::all_of(value.as<Tuple>(), is_exception_class)))
            return Condition{value, false};
        return thread.raise(Exc::TypeError, "expected an exception type, a tuple of exception types, or a callable "
                                            "(other than a class)");
    }

    Result<bool> holds_for(Thread& thread, Value exception) const {
        if (is_predicate)
            return is_true(thread, TRY(call(thread, value, exception)));
        return exception_matches(thread, exception, value);
    }

    Value value;
    bool is_predicate = false;
};

struct Halves {
    Owned matching = None;
    Owned rest = None;
};

Result<Halves> divide(Thread& thread, Value exception, Condition condition, bool wants_rest) {
    TRY(thread.check_stack(" in exceptiongroup_split_recursive"));
    if (TRY(condition.holds_for(thread, exception)))
        return Halves{.matching = exception};
    if (!is_group(thread, exception))
        return Halves{.rest = wants_rest ? exception : None};
    auto& group = exception.as<Group>();
    Ref<List> matching = make<List>(thread);
    Ref<List> rest = make<List>(thread);
    for (Value member : group.exceptions.as<Tuple>()) {
        Halves halves = TRY(divide(thread, member, condition, wants_rest));
        if (!halves.matching.is_none())
            TRY(matching->append(thread, halves.matching));
        if (!halves.rest.is_none())
            TRY(rest->append(thread, halves.rest));
    }
    Owned matching_group = TRY(subset_of(thread, group, *matching));
    Owned other_group = TRY(subset_of(thread, group, *rest));
    return Halves{std::move(matching_group), std::move(other_group)};
}

Result<Ref<Tuple>> split(Thread& thread, Group& self, Condition condition) {
    Halves halves = TRY(divide(thread, self, condition, true));
    return pack(thread, halves.matching, halves.rest);
}

Result<Owned> subgroup(Thread& thread, Group& self, Condition condition) {
    return TRY(divide(thread, self, condition, false)).matching;
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", group_new>("Makes a group from a message and a sequence of exceptions."),
    plain_exception_methods[0],
    method<"derive(self, exceptions, /)", derive>("Makes a group with the same message and other exceptions."),
    method<"split(self, condition, /)", split>("Gives the subgroup that matches and the subgroup that does not."),
    method<"subgroup(self, condition, /)", subgroup>("Gives the subgroup that matches, or None."),
    generic_class_getitem,
};

constexpr PropertyDef properties[] = {
    field<&Group::message>("message", "The group's message."),
    field<&Group::exceptions>("exceptions", "The exceptions in the group."),
};

constinit const ExceptionClass classes[] = {exception_class<Exc::BaseExceptionGroup>(
    "Several exceptions that are raised together.",
    {&layout_of<Group>, methods, properties, [](Slots& slots) { slots.str = group_str; }})};

}  // namespace

std::span<const ExceptionClass> exception_group_classes() { return classes; }

}  // namespace pycore::builtins
