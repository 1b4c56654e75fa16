#include "getters.h"

#include "pycore/api.h"
#include "pycore/constructors.h"
#include "pycore/iterating.h"

namespace pycore::operators {
namespace {

// Each of the three keeps the arguments that made it, as a call passes them.
struct Getter : Object {
    void trace(Tracer& tracer) { tracer(arguments, keyword_names, attribute_paths); }
    Args given() const {
        return {arguments->begin(), arguments->values().size() - (keyword_names ? keyword_names->size : 0),
                keyword_names.get()};
    }

    Ref<Tuple> arguments;
    Ref<Tuple> keyword_names;
    Ref<Tuple> attribute_paths;  // For attrgetter: a tuple of interned names for each argument.
};

Result<Ref<Getter>> make_getter(Thread& thread, Type& type, Args args) {
    Ref<Tuple> arguments = TRY(Tuple::from(thread, {args.values, args.count + args.keyword_count()}));
    Ref<Getter> getter = make_as<Getter>(thread, type);
    getter->arguments = std::move(arguments);
    if (args.names)
        getter->keyword_names = *args.names;
    return getter;
}

// Making an itemgetter or an attrgetter takes one argument or more, and calling any getter takes just one.
PYCORE_INLINE Result<void> check_arguments(Thread& thread, const char* name, Args args, bool is_call) {
    if (!args.names && (is_call ? args.count == 1 : args.count > 0)) [[likely]]
        return thread.check_stack();
    TRY(refuse_keywords(thread, name, args));
    return expect_positional(thread, name, args, 1, 1);
}

// The one result for a single selector, and otherwise a tuple.
template <class Fetch>
PYCORE_INLINE Result<Owned> fetch_each(Thread& thread, const Tuple& selectors, Fetch fetch) {
    if (selectors.size == 1)
        return fetch(selectors[0]);
    Ref<Tuple> results = TRY(Tuple::with_length(thread, selectors.size));
    for (Index at = 0; at < selectors.size; ++at)
        results->items()[at] = TRY(fetch(selectors[at]));
    return results;
}

Result<Owned> itemgetter_new(Thread& thread, Type& type, Args args) {
    TRY(check_arguments(thread, "itemgetter", args, false));
    return make_getter(thread, type, args);
}

Result<Owned> itemgetter_call(Thread& thread, Value self, Args args) {
    TRY(check_arguments(thread, "itemgetter", args, true));
    Value source = args[0];
    return fetch_each(thread, *self.as<Getter>().arguments, [&](Value key) -> Result<Owned> {
        if (key.is_small_int() && source.is_exact<Tuple>() &&
            static_cast<size_t>(key.as_small_int()) < source.as<Tuple>().values().size())
            return source.as<Tuple>()[key.as_small_int()];
        return get_item(thread, source, key);
    });
}

Result<Ref<Tuple>> split_path(Thread& thread, const Str& path) {
    Ref<List> names = make<List>(thread);
    for (Index start = 0, at = 0; at <= path.size; ++at) {
        if (at == path.size || path[at] == '.')
            TRY(names->append(thread, intern(thread, *TRY(path.substring(thread, std::exchange(start, at + 1), at)))));
    }
    return Tuple::from(thread, names->values());
}

Result<Owned> attrgetter_new(Thread& thread, Type& type, Args args) {
    TRY(check_arguments(thread, "attrgetter", args, false));
    Ref<Getter> getter = TRY(make_getter(thread, type, args));
    getter->attribute_paths = TRY(Tuple::from(thread, args.positional()));
    for (Owned& path : std::span{getter->attribute_paths->items(), args.count}) {
        if (!path.is<Str>())
            return thread.raise(Exc::TypeError, "attribute name must be a string");
        path = TRY(split_path(thread, path.as<Str>()));
    }
    return getter;
}

Result<Owned> attrgetter_call(Thread& thread, Value self, Args args) {
    TRY(check_arguments(thread, "attrgetter", args, true));
    return fetch_each(thread, *self.as<Getter>().attribute_paths, [&](Value path) -> Result<Owned> {
        Owned object = args[0];
        for (Value name : path.as<Tuple>())
            object = TRY(get_attr(thread, object, name.as<Str>()));
        return object;
    });
}

Result<Owned> methodcaller_new(Thread& thread, Type& type, Args args) {
    if (args.count == 0)
        return thread.raise(Exc::TypeError, "methodcaller needs at least one argument, the method name");
    if (!args[0].is<Str>())
        return thread.raise(Exc::TypeError, "method name must be a string");
    Ref<Getter> getter = TRY(make_getter(thread, type, args));
    getter->arguments->items()[0] = intern(thread, args[0].as<Str>());
    return getter;
}

Result<Owned> methodcaller_call(Thread& thread, Value self, Args args) {
    TRY(check_arguments(thread, "methodcaller", args, true));
    Args given = self.as<Getter>().given();
    return call_method_with(thread, args[0], given[0].as<Str>(), given.without_first());
}

Result<Ref<Str>> getter_repr(Thread& thread, Value self) {
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return format_str(thread, "{}(...)", TypeName{self});
    Args given = self.as<Getter>().given();
    StrBuilder text{thread};
    for (size_t at = 0; at < given.count + given.keyword_count(); ++at) {
        TRY(text.append(at > 0 ? ", " : ""));
        if (at >= given.count) {
            TRY(text.append(given.keyword_name(at - given.count)));
            TRY(text.append(U'='));
        }
        TRY(text.append_repr(given[at]));
    }
    return format_str(thread, "{}({})", TypeName{self}, *TRY(text.finish()));
}

Result<Owned> getter_reduce(Thread& thread, Value self) {
    Args given = self.as<Getter>().given();
    if (!given.names)
        return pack(thread, type_of(thread, self), self.as<Getter>().arguments);
    // A pickle can pass only positional arguments, so a partial carries the keywords.
    Owned partial = TRY(import_attr(thread, "functools", "partial"));
    const Value leading[] = {type_of(thread, self), given[0]};
    Owned maker = TRY(call_spread(thread, partial, leading, TRY(keywords_to_dict(thread, given)).get()));
    return pack(thread, maker, TRY(Tuple::from(thread, given.positional().subspan(1))));
}

const char* getter_signature(Thread&, Value) { return "(obj, /)"; }

template <auto Create>
constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", Create>("Makes the function."),
    method<"__reduce__(self, /)", getter_reduce>(reduce_doc),
};
constexpr PropertyDef properties[] = {property<getter_signature>("__text_signature__")};

template <auto Create, auto Call>
consteval TypeSpec getter_spec(const char* name, const char* doc) {
    return {.name = name,
            .doc = doc,
            .layout = &layout_of<Getter>,
            .methods = methods<Create>,
            .properties = properties,
            .slots = [](Slots& slots) {
                slots.repr = getter_repr;
                slots.call = Call;
                slots.construct = Create;
            }};
}

constinit const TypeSpec specs[] = {
    getter_spec<itemgetter_new, itemgetter_call>(
        "operator.itemgetter",
        "itemgetter(item, /, *items)\n--\n\nA function that gives obj[item], or a tuple of several."),
    getter_spec<attrgetter_new, attrgetter_call>("operator.attrgetter",
                                                 "attrgetter(attr, /, *attrs)\n--\n\nA function that gives an "
                                                 "attribute, or a tuple of several. Names may have dots."),
    getter_spec<methodcaller_new, methodcaller_call>(
        "operator.methodcaller",
        "methodcaller(name, /, *args, **kwargs)\n--\n\nA function that gives obj.name(*args, **kwargs)."),
};

}  // namespace

Result<void> add_getters(Thread& thread, Module& module) {
    for (const TypeSpec& spec : specs)
        TRY(module.add_type(thread, thread.type(spec)));
    return {};
}

}  // namespace pycore::operators
