#include <algorithm>

#include "functools.h"

namespace pycore::functools {
namespace {

// __setstate__ can replace any member, so whatever runs Python code holds its own references.
struct Partial : Object {
    static const TypeSpec spec;

    void trace(Tracer& tracer) { tracer(function, arguments, keywords); }

    Owned function;
    Ref<Tuple> arguments;
    Ref<Dict> keywords;
};

Result<Ref<Tuple>> joined(Thread& thread, Values first, Values second) {
    Ref<Tuple> all = TRY(Tuple::with_length(thread, std::ssize(first) + std::ssize(second)));
    std::ranges::copy(second, std::ranges::copy(first, all->items()).out);
    return all;
}

Result<Ref<Dict>> merged_keywords(Thread& thread, const Dict* earlier, Args args) {
    Ref<Dict> all = earlier ? TRY(earlier->copy(thread)) : make<Dict>(thread);
    for (size_t at = 0; at < args.keyword_count(); ++at)
        TRY(all->set(thread, args.keyword_name(at), args.keyword_value(at)));
    return all;
}

Result<Owned> partial_call(Thread& thread, Value self, Args args) {
    TRY(thread.check_stack(" while calling a Python object"));
    const Partial& partial = self.as<Partial>();
    Owned function = partial.function;
    Ref<Tuple> first = partial.arguments;
    Values rest{args.values, args.count + args.keyword_count()};
    Value few[12];
    if (partial.keywords->size == 0 && first->values().size() + rest.size() <= std::size(few)) [[likely]] {
        std::ranges::copy(rest, std::ranges::copy(first->values(), few).out);
        return call_with(thread, function, Args{few, first->values().size() + args.count, args.names});
    }
    Ref<Tuple> positional = TRY(joined(thread, first->values(), args.positional()));
    Ref<Dict> keywords = partial.keywords;
    if (args.names)
        keywords = TRY(merged_keywords(thread, keywords.get(), args));
    return call_spread(thread, function, positional->values(), keywords.get());
}

// A partial of a partial is flattened, unless the inner one has attributes or calls in its own way.
Result<const Partial*> flattenable(Thread& thread, Value function) {
    if (type_of(thread, function).slots.call != partial_call || !function.is<Partial>())
        return nullptr;
    Ref<Dict> attributes = TRY(instance_dict(thread, function));
    return attributes->size == 0 ? &function.as<Partial>() : nullptr;
}

Result<Owned> partial_new(Thread& thread, Type& cls, Args args) {
    if (args.count == 0)
        return thread.raise(Exc::TypeError, "type 'partial' takes at least one argument");
    if (!is_callable(thread, args[0]))
        return thread.raise(Exc::TypeError, "the first argument must be callable");
    const Partial* inner = TRY(flattenable(thread, args[0]));
    Owned function = inner ? inner->function.get() : args[0];
    Ref<Tuple> arguments =
        TRY(joined(thread, inner ? inner->arguments->values() : Values{}, args.positional().subspan(1)));
    Ref<Dict> keywords = TRY(merged_keywords(thread, inner ? inner->keywords.get() : nullptr, args));
    Ref<Partial> partial = make_as<Partial>(thread, cls);
    partial->function = std::move(function);
    partial->arguments = std::move(arguments);
    partial->keywords = std::move(keywords);
    return partial;
}

Result<Owned> partial_get(Thread& thread, Value self, Value instance, Value) {
    if (instance && !instance.is_none())
        TRY(warn(thread, Exc::FutureWarning,
                 "functools.partial will be a method descriptor in future Python versions; "
                 "wrap it in staticmethod() if you want to preserve the old behavior"));
    return self;
}

Result<Ref<Str>> partial_repr(Thread& thread, Value self) {
    ReprGuard guard{thread, self};
    if (guard.is_nested())
        return Str::from(thread, "...");
    const Partial& partial = self.as<Partial>();
    Ref<Type> type = type_of(thread, self);
    Owned function = partial.function;
    Ref<Tuple> arguments = partial.arguments;
    Ref<Dict> keywords = partial.keywords;
    StrBuilder rest{thread};
    for (Value argument : *arguments)
        TRY(rest.append(*TRY(format_str(thread, ", {}", Repr{argument}))));
    for (size_t at = 0; const DictEntry* next = keywords->next(at);) {
        DictEntry entry = *next;
        TRY(rest.append(*TRY(format_str(thread, ", {}={}", StrOf{entry.key}, Repr{entry.value}))));
    }
    Owned module = TRY(get_attr(thread, type, thread.name<"__module__">()));
    Ref<Str> name = type->qualified_name;
    return format_str(thread, "{}.{}({}{})", StrOf{module}, *name, Repr{function}, *TRY(rest.finish()));
}

Result<Owned> partial_reduce(Thread& thread, const Partial& self) {
    Ref<Dict> attributes = TRY(instance_dict(thread, self));
    Ref<Tuple> state =
        pack(thread, self.function, self.arguments, self.keywords, attributes->size > 0 ? Value{attributes} : None);
    return pack(thread, type_of(thread, self), pack(thread, self.function), state);
}

Result<void> partial_setstate(Thread& thread, Partial& self, Value state) {
    auto is_dict_or_none = [](Value value) { return value.is_none() || value.is<Dict>(); };
    Values parts = state.is<Tuple>() ? state.as<Tuple>().values() : Values{};
    if (parts.size() != 4 || !is_callable(thread, parts[0]) || !parts[1].is<Tuple>() || !is_dict_or_none(parts[2]) ||
        !is_dict_or_none(parts[3]))
        return thread.raise(Exc::TypeError, "invalid partial state");
    Ref<Tuple> arguments = TRY(Tuple::from_iterable(thread, parts[1]));
    Ref<Dict> keywords = parts[2].is_exact<Dict>() ? Ref<Dict>{parts[2].as<Dict>()}
                                                   : TRY(merged_keywords(thread, parts[2].as_if<Dict>(), Args{}));
    self.function = parts[0];
    self.arguments = std::move(arguments);
    self.keywords = std::move(keywords);
    return object_set_attr(thread, self, thread.name<"__dict__">(),
                           parts[3].is_none() ? Owned{make<Dict>(thread)} : Owned{parts[3]});
}

constexpr MethodDef methods[] = {
    method<"__new__(cls, /, *args, **kwargs)", partial_new>("Takes a function and the arguments to fix."),
    method<"__reduce__(self, /)", partial_reduce>(reduce_doc),
    method<"__setstate__(self, state, /)", partial_setstate>(setstate_doc),
    generic_class_getitem,
};

constexpr PropertyDef properties[] = {
    field<&Partial::function>("func", "What it calls."),
    field<&Partial::arguments>("args", "The arguments that come before those of a call."),
    field<&Partial::keywords>("keywords", "The keywords that a call starts from."),
};

constinit const TypeSpec Partial::spec{
    .name = "functools.partial",
    .doc = "partial(func, /, *args, **keywords)\n--\n\nA function with some of its arguments already given.",
    .layout = &layout_of<Partial>,
    .flags = Subclassable | HasDict | WeaklyReferenceable,
    .methods = methods,
    .properties = properties,
    .slots =
        [](Slots& slots) {
            slots.call = partial_call;
            slots.repr = partial_repr;
            slots.descriptor_get = partial_get;
            slots.construct = partial_new;
        },
};

}  // namespace

Type& partial_type(Thread& thread) { return thread.type<Partial>(); }

}  // namespace pycore::functools
